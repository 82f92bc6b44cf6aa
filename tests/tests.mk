# Every tests/<folder>/test_*.c is a cmocka program.
#
#   make test            all that needs no server; the behaviour suite runs with the shortcuts on and off
#   make test-servers    extracts from throw-away PostgreSQL and MariaDB servers
#   make test-sanitize   `make test` under ASan and UBSan, built in a folder of its own
#   make lint            clang-format, clang-tidy and shellcheck
#   make format          rewrites the C files as clang-format wants them
#
# tests/support/case.h lists the environment variables that pick cases and the warehouse.
JOBS ?= $(shell nproc 2>/dev/null || echo 2)
# pkg-config is asked when a Makefile is read, so whatever follows an install needs a make of its own.
IN_PARALLEL := --no-print-directory --keep-going --output-sync=target -j$(JOBS)

TEST_SOURCES := $(filter-out tests/bench/%,$(wildcard tests/*/test_*.c))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%)
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))

SERVER_TESTS := $(filter $(BUILD)/tests/servers/%,$(TEST_PROGRAMS))
BEHAVIOUR_TESTS := $(filter $(foreach folder,staging dims facts etl,$(BUILD)/tests/$(folder)/%),$(TEST_PROGRAMS))
PLAIN_TESTS := $(filter-out $(SERVER_TESTS) $(BEHAVIOUR_TESTS),$(TEST_PROGRAMS))

# PROGRAM.on and PROGRAM.off run it with the shortcuts forced; PROGRAM.default leaves the choice to the loader.
LOCAL_RUNS := $(PLAIN_TESTS:=.default) $(BEHAVIOUR_TESTS:=.on) $(BEHAVIOUR_TESTS:=.off)
SERVER_RUNS := $(SERVER_TESTS:=.on) $(SERVER_TESTS:=.off)

C_FILES := $(wildcard $(FOLDERS:=/*.[ch]) tests/*/*.[ch] examples/*.[ch] examples/*/*.[ch])
SHELL_FILES := .ci/run $(wildcard scripts/*.sh tests/*.sh tests/*/*.sh examples/*.sh examples/*/*.sh)
TIDY_RUNS := $(addprefix tidy/,$(filter %.c,$(C_FILES)))

SANITIZE_FLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-servers test-sanitize lint format
.PHONY: local-runs server-programs server-runs lint-runs lint-format lint-shell $(LOCAL_RUNS) $(SERVER_RUNS) $(TIDY_RUNS)

test:
	@scripts/install-packages.sh test
	@$(MAKE) $(IN_PARALLEL) local-runs

test-servers:
	@scripts/install-packages.sh servers
	@$(MAKE) $(IN_PARALLEL) server-programs
	@tests/with-servers.sh $(MAKE) $(IN_PARALLEL) server-runs

test-sanitize:
	@G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1 \
	    $(MAKE) --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE_FLAGS)' test

lint:
	@scripts/install-packages.sh lint
	@$(MAKE) $(IN_PARALLEL) lint-runs

format:
	@clang-format -i $(C_FILES)

local-runs: $(LOCAL_RUNS)
server-programs: $(SERVER_TESTS) $(BUILD)/starload
server-runs: $(SERVER_RUNS)
lint-runs: lint-format lint-shell $(TIDY_RUNS)

$(TEST_PROGRAMS): %: %.o $(SUPPORT_OBJECTS) $(BUILD)/libstarload.a
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

RUN_TEST = STARLOAD=$(abspath $(BUILD)/starload) tests/run-program.sh $* $(subst .,,$(suffix $@))

$(PLAIN_TESTS:=.default): %.default: % $(BUILD)/starload
	@$(RUN_TEST)

$(filter %.on,$(LOCAL_RUNS) $(SERVER_RUNS)): %.on: % $(BUILD)/starload
	@$(RUN_TEST)

$(filter %.off,$(LOCAL_RUNS) $(SERVER_RUNS)): %.off: % $(BUILD)/starload
	@$(RUN_TEST)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

# Without carets, clang does not print a count of the warnings that it hid in system headers.
$(TIDY_RUNS): tidy/%: | $(EMBEDDED)
	@clang-tidy --quiet $* -- $(COMPILE_FLAGS) -fno-caret-diagnostics

-include $(TEST_PROGRAMS:=.d) $(SUPPORT_OBJECTS:.o=.d)
