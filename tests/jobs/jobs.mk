# The job generator. `make test`, `make test-duckdb` and `make test-servers` each play a few seeds.
#
#   make test-jobs                       1,000 jobs, on SQLite and on a throw-away PostgreSQL
#   make test-jobs FIRST=2001 SEEDS=50   those from that seed on
#   make test-jobs ON=duckdb             with DuckDB in the place of PostgreSQL
FIRST ?= 1
SEEDS ?= 1000
GENERATORS := $(addprefix $(BUILD)/tests/jobs/,test_generated_jobs test_moved_jobs)
CHAIN_GENERATOR := $(BUILD)/tests/jobs/test_chained_jobs
GENERATOR_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/jobs/test_%,$(wildcard tests/jobs/*.c)))
SEEDS_AT_ONCE := 25
SEED_RUNS := $(addprefix seeds-,$(shell seq $(FIRST) $(SEEDS_AT_ONCE) $$(($(FIRST) + $(SEEDS) - 1))))

.PHONY: test-jobs $(SEED_RUNS)

test-jobs:
	@scripts/install-packages.sh servers
	@$(MAKE) $(IN_PARALLEL) $(GENERATORS) $(CHAIN_GENERATOR) $(BUILD)/starload
	@STARLOAD_LIBDUCKDB=$$(scripts/find-duckdb.sh) && export STARLOAD_LIBDUCKDB && \
	    $(TALLIED) tests/with-servers.sh sh -c 'STARLOAD_WAREHOUSE=$(or $(ON),$$STARLOAD_TEST_POSTGRES_URL) $(MAKE) $(IN_PARALLEL) $(SEED_RUNS)'

$(SEED_RUNS): seeds-%:
	@last=$$(($* + $(SEEDS_AT_ONCE) < $(FIRST) + $(SEEDS) ? $* + $(SEEDS_AT_ONCE) - 1 : $(FIRST) + $(SEEDS) - 1)); \
	    export STARLOAD_SEEDS=$*-$$last STARLOAD=$(abspath $(BUILD)/starload); \
	    for program in $(GENERATORS) $(CHAIN_GENERATOR); do tests/run-program.sh $$program default || exit 1; done; \
	    env -u STARLOAD_WAREHOUSE tests/run-program.sh $(CHAIN_GENERATOR) default

# revisions.c has a case of its own.
$(GENERATORS): $(filter-out %/revisions.o $(BUILD)/tests/jobs/chain_%,$(GENERATOR_OBJECTS))
$(CHAIN_GENERATOR): $(filter %/seeds.o $(BUILD)/tests/jobs/chain_%,$(GENERATOR_OBJECTS))
$(firstword $(GENERATORS)): $(BUILD)/tests/jobs/revisions.o
$(GENERATOR_OBJECTS): override CFLAGS += -O0

-include $(GENERATOR_OBJECTS:.o=.d)
