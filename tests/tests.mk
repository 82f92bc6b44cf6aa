# Every tests/<folder>/test_*.c is a cmocka program.
#
#   make test            all that needs no server; the behaviour suite has the shortcuts on, and with ALL=1 off too
#   make test-duckdb     the behaviour suite and the job generator with DuckDB as the warehouse
#   make test-servers    extracts from throw-away PostgreSQL, MariaDB and MinIO, and the behaviour suite on PostgreSQL
#   make test-trino      the cases in tests/trino/cases.txt on a throw-away Trino cluster; with ALL=1, every case
#   make test-browser    the report in headless Chromium
#   make test-sanitize   the same with the shortcuts off, under ASan and UBSan, built in a folder of its own
#   make test-threads    the property tests and some others under ThreadSanitizer; with ALL=1, the behaviour suite
#   make lint            clang-format, clang-tidy, shellcheck, and the table of folders
#   make format          rewrites the C files as clang-format wants them
#
# tests/support/case.h lists the environment variables that pick cases and the warehouse.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
# pkg-config is asked when a Makefile is read, so whatever follows an install needs a make of its own.
IN_PARALLEL := --no-print-directory --keep-going --output-sync=target -j$(JOBS)

# Cases are quicker in memory, where there is room and programs may run.
TMPDIR ?= $(shell [ "$$(df -Pk /dev/shm 2>/dev/null | awk 'NR == 2 { print $$4 }')" -gt 4000000 ] 2>/dev/null && \
    ! grep -q ' /dev/shm .*noexec' /proc/mounts && echo /dev/shm || echo /tmp)
# Ends a test command with the count of its cases, and why any were skipped.
TALLIED := env TMPDIR=$(TMPDIR) tests/tallied.sh
# Lets the cases of the migration write a warehouse with the first release.
WITH_FORMAT_1 := STARLOAD_FORMAT_1=$$(scripts/build-format-1.sh $(BUILD)/format-1) && export STARLOAD_FORMAT_1 &&
# Makes DuckDB the warehouse of the commands that follow.
ON_DUCKDB := STARLOAD_LIBDUCKDB=$$(scripts/find-duckdb.sh) && \
    export STARLOAD_LIBDUCKDB STARLOAD_WAREHOUSE=duckdb STARLOAD_LOG_MARK=.duckdb &&

TEST_SOURCES := $(filter-out tests/bench/%,$(wildcard tests/*/test_*.c tests/*/*/test_*.c))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

BEHAVIOUR_FOLDERS := warehouse staging dims facts etl
SERVER_TESTS := $(filter $(BUILD)/tests/servers/%,$(TEST_PROGRAMS))
BEHAVIOUR_TESTS := $(filter $(foreach folder,$(BEHAVIOUR_FOLDERS),$(BUILD)/tests/$(folder)/%),\
    $(filter-out $(BUILD)/tests/etl/init/% %/test_schedule %/test_one_path,$(TEST_PROGRAMS)))
CLUSTER_TESTS := $(filter $(BUILD)/tests/trino/test_cluster%,$(TEST_PROGRAMS))
BROWSER_TESTS := $(filter $(BUILD)/tests/browser/%,$(TEST_PROGRAMS))
PLAIN_TESTS := $(filter-out $(BROWSER_TESTS) $(SERVER_TESTS) $(CLUSTER_TESTS) $(BEHAVIOUR_TESTS),$(TEST_PROGRAMS))

# PROGRAM.on and PROGRAM.off run it with the shortcuts forced; PROGRAM.default leaves the choice to the loader.
# No shortcut has a part in reading a source or a command line, so those tests run once.
READING_TESTS := $(addprefix $(BUILD)/tests/,etl/% warehouse/state/% staging/formats/% \
    $(addprefix staging/,typing/test_inferred% typing/test_column_types sources/test_queries sources/test_capture))
BEHAVIOUR_RUNS := $(BEHAVIOUR_TESTS:=.on) $(addsuffix .off,$(filter-out $(READING_TESTS),$(BEHAVIOUR_TESTS)))
LOCAL_RUNS := $(PLAIN_TESTS:=.default) $(BEHAVIOUR_RUNS)
# To stay quick, a pass has one setting, and repeats only the broadest tests with the other.
BROADEST := $(addprefix $(BUILD)/tests/,dims/type2/test_random_snapshots dims/type2/test_type_2 facts/aggregates/test_aggregates)
PASS_ON := $(BEHAVIOUR_TESTS:=.on) $(BROADEST:=.off)
PASS_OFF := $(filter %.off,$(BEHAVIOUR_RUNS)) $(addsuffix .on,$(BROADEST) $(filter $(READING_TESTS),$(BEHAVIOUR_TESTS)))
SERVER_RUNS := $(SERVER_TESTS:=.on)
CLUSTER_RUNS := $(CLUSTER_TESTS:=.default)

C_FILES := $(wildcard $(foreach folder,$(FOLDERS) tests,$(folder)/*.[ch] $(folder)/*/*.[ch]) tests/*/*/*.[ch])
SHELL_FILES := .ci/run $(wildcard scripts/*.sh packaging/*.sh tests/*.sh tests/*/*.sh examples/*.sh examples/*/*.sh)
TIDY_RUNS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))

SANITIZE_FLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-duckdb test-browser test-servers test-trino test-sanitize test-threads lint format
.PHONY: test-programs local-runs behaviour-runs sanitized-runs thread-runs server-runs trino-runs lint-runs lint-format lint-shell
.PHONY: lint-folders $(LOCAL_RUNS) $(SERVER_RUNS) $(CLUSTER_RUNS) $(TIDY_RUNS)

# One job more, as the tests of time-outs and retries mostly wait.
test:
	@scripts/install-packages.sh test
	@$(TALLIED) $(MAKE) $(IN_PARALLEL) -j$$(($(JOBS) + 1)) local-runs

test-duckdb:
	@scripts/install-packages.sh test
	@$(ON_DUCKDB) $(TALLIED) $(MAKE) $(IN_PARALLEL) -j$$(($(JOBS) + 1)) behaviour-runs

test-servers:
	@scripts/install-packages.sh servers
	@$(MAKE) $(IN_PARALLEL) test-programs
	@$(WITH_FORMAT_1) $(TALLIED) tests/with-servers.sh sh -c 'tests/with-minio.sh $(MAKE) $(IN_PARALLEL) server-runs && \
	    echo "With PostgreSQL as the warehouse:" && \
	    STARLOAD_WAREHOUSE=$$STARLOAD_TEST_POSTGRES_URL $(MAKE) $(IN_PARALLEL) behaviour-runs'

test-trino:
	@scripts/install-packages.sh trino
	@$(MAKE) $(IN_PARALLEL) test-programs
	@$(WITH_FORMAT_1) $(TALLIED) $(if $(ALL),,tests/trino/with-cases.sh) tests/with-trino.sh $(MAKE) $(IN_PARALLEL) trino-runs

test-browser:
	@scripts/install-packages.sh browser
	@$(TALLIED) $(MAKE) $(IN_PARALLEL) $(BROWSER_TESTS:=.default)

test-sanitize:
	@scripts/install-packages.sh test
	@G_SLICE=always-malloc ASAN_OPTIONS=verify_asan_link_order=0 UBSAN_OPTIONS=print_stacktrace=1 \
	    $(TALLIED) $(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_FLAGS)' sanitized-runs

test-threads:
	@scripts/install-packages.sh test
	@G_SLICE=always-malloc setarch -R \
	    $(TALLIED) $(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' thread-runs

lint:
	@scripts/install-packages.sh lint
	@$(MAKE) $(IN_PARALLEL) lint-runs

format:
	@clang-format -i $(C_FILES)

local-runs: $(PLAIN_TESTS:=.default) $(if $(ALL),$(BEHAVIOUR_RUNS),$(PASS_ON))
test-programs: $(TEST_PROGRAMS) $(BUILD)/starload
behaviour-runs: $(PASS_ON) $(addsuffix .default,$(filter $(BUILD)/tests/jobs/%,$(TEST_PROGRAMS)))
sanitized-runs: $(PLAIN_TESTS:=.default) $(PASS_OFF)
thread-runs: $(if $(ALL),$(BEHAVIOUR_RUNS),$(addprefix $(BUILD)/tests/,dims/type2/test_random_snapshots.on \
    dims/type2/test_random_feeds.off facts/test_grain.on staging/typing/test_bad_rows.on staging/sources/test_queries.on \
    staging/typing/test_computed.on facts/test_large_loads.on staging/sources/test_sql_source.on \
    facts/aggregates/test_aggregates.on staging/test_large_snapshots.on))
server-runs: $(SERVER_RUNS) $(BUILD)/tests/warehouse/writes/test_migration.on
trino-runs: $(CLUSTER_RUNS) $(BEHAVIOUR_RUNS)
lint-runs: lint-format lint-shell lint-folders $(TIDY_RUNS)

$(TEST_PROGRAMS:=.o) $(SUPPORT_OBJECTS): override CFLAGS += -O0

$(TEST_PROGRAMS): %: %.o $(SUPPORT_OBJECTS) $(BUILD)/libstarload.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

RUN_TEST = STARLOAD=$(abspath $(BUILD)/starload) tests/run-program.sh $* $(subst .,,$(suffix $@))

$(PLAIN_TESTS:=.default) $(BROWSER_TESTS:=.default) $(CLUSTER_RUNS): %.default: % $(BUILD)/starload
	@$(RUN_TEST)

$(filter %.on,$(LOCAL_RUNS) $(SERVER_RUNS)): %.on: % $(BUILD)/starload
	@$(RUN_TEST)

$(filter %.off,$(LOCAL_RUNS) $(SERVER_RUNS)): %.off: % $(BUILD)/starload
	@$(RUN_TEST)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

lint-folders: $(BUILD)/starload
	@scripts/check-folders.sh $(BUILD)

# Without carets, clang does not print a count of the warnings that it hid in system headers.
$(TIDY_RUNS): tidy/%: | $(EMBEDDED)
	@clang-tidy --quiet $* -- $(COMPILE_FLAGS) -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=30000

-include $(TEST_PROGRAMS:=.d) $(SUPPORT_OBJECTS:.o=.d)
include tests/faults/faults.mk tests/jobs/jobs.mk
include tests/fuzz/fuzz.mk tests/coverage.mk
