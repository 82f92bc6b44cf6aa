# Tests that plant faults. `make test` runs those that need no server, with one point of each sweep.
#
#   make test-faults            the sweeps on SQLite, DuckDB and a throw-away PostgreSQL, at every STRIDE-th call
#   make test-faults STRIDE=1   at every call
#   make test-faults-trino      the points around the commit and the recovery, on a throw-away Trino cluster
STRIDE ?= 41
FAULTS := $(BUILD)/tests/faults
FAULT_TESTS := $(filter $(FAULTS)/%,$(TEST_PROGRAMS))
FAULT_OBJECTS := $(addprefix $(FAULTS)/,fault.o nights.o points.o store.o upkeep.o)
# The longest start first.
SWEEP_RUNS := sweep-postgres sweep-duckdb sweep-on sweep-off

.PHONY: sweeps test-faults test-faults-trino $(SWEEP_RUNS)

# usage: $(call sweep,PROGRAM,SHORTCUTS,STRIDE)
sweep = STARLOAD_FAULT_STRIDE=$3 STARLOAD=$(abspath $(BUILD)/starload) tests/run-program.sh $(FAULTS)/$1 $2 && \
    sed -n "s/^swept/      /p" $(FAULTS)/$1.$2$${STARLOAD_LOG_MARK:-}.log

test-faults:
	@scripts/install-packages.sh servers
	@$(MAKE) $(IN_PARALLEL) $(FAULT_TESTS) $(BUILD)/starload
	@$(WITH_FORMAT_1) $(TALLIED) $(MAKE) $(IN_PARALLEL) -j3 sweeps

sweeps: $(SWEEP_RUNS)
	@cat $(FAULTS)/test_sweep.*.log $(FAULTS)/test_first_night.*.log $(FAULTS)/test_upkeep.*.log \
	    $(FAULTS)/test_moves.*.log | \
	    awk '/^swept/ { tried += $$2; all += $$4 } END { print "Swept", tried, "of", all, "fault points." }'

test-faults-trino:
	@scripts/install-packages.sh trino
	@$(MAKE) $(IN_PARALLEL) $(FAULTS)/test_trino_sweep $(BUILD)/starload
	@$(WITH_FORMAT_1) $(TALLIED) tests/with-trino.sh sh -c '$(call sweep,test_trino_sweep,default,1)'

sweep-on sweep-off: sweep-%:
	@$(call sweep,test_sweep,$*,$(STRIDE)) && $(call sweep,test_first_night,$*,$(STRIDE)) \
	    $(if $(filter on,$*),&& $(call sweep,test_upkeep,$*,$(STRIDE)),&& $(call sweep,test_moves,$*,$(STRIDE)))

# The restart ends every session of the server, so nothing runs beside it.
sweep-postgres:
	@echo "With PostgreSQL as the warehouse:"
	@tests/with-servers.sh sh -c 'export STARLOAD_WAREHOUSE=$$STARLOAD_TEST_POSTGRES_URL; \
	    $(call sweep,test_sweep,default,$(STRIDE)) && \
	    (export STARLOAD_LOG_MARK=.postgres; $(call sweep,test_sweep,on,$(STRIDE))) && \
	    $(call sweep,test_first_night,default,$(STRIDE)) && \
	    $(call sweep,test_upkeep,default,$(STRIDE)) && $(call sweep,test_moves,default,$(STRIDE)) && \
	    $(call sweep,test_restart,default,1)'

# A point takes several times as long there.
DUCKDB_STRIDE ?= $(if $(filter 1,$(STRIDE)),1,$$((3 * $(STRIDE))))
sweep-duckdb: $(FAULTS)/wrapped_duckdb.so
	@echo "With DuckDB as the warehouse:"
	@$(ON_DUCKDB) $(foreach program,test_sweep test_first_night test_upkeep test_moves,\
	    $(call sweep,$(program),on,$(DUCKDB_STRIDE)) &&) true

$(FAULTS)/wrapped_duckdb.so: tests/faults/wrapped_duckdb.c tests/faults/shim.h drivers/duckdb.h
	@mkdir -p $(@D)
	@library=$$(scripts/find-duckdb.sh) && $(CC) $(COMPILE_FLAGS) -g -shared -fPIC -o $@ $< \
	    -Wl,--no-as-needed "$$library" -Wl,-rpath,"$$(dirname "$$library")" -ldl

$(FAULT_TESTS): $(FAULT_OBJECTS) | $(FAULTS)/shim.so
$(FAULT_OBJECTS): override CFLAGS += -O0

# Without CFLAGS: a library that is loaded before a sanitizer's own cannot use it.
$(FAULTS)/shim.so: $(wildcard tests/faults/shim*.[ch])
	@mkdir -p $(@D)
	@$(CC) $(COMPILE_FLAGS) -g -shared -fPIC -o $@ $(filter %.c,$^) -lsqlite3 -lpq -ldl

$(FAULTS)/test_sql_server: | $(FAULTS)/strict_driver.so

$(FAULTS)/strict_driver.so: $(wildcard tests/faults/strict_*.[ch])
	@mkdir -p $(@D)
	@$(CC) $(COMPILE_FLAGS) -g -shared -fPIC -o $@ $(filter %.c,$^) -lsqlite3 -lglib-2.0

-include $(FAULT_OBJECTS:.o=.d)
