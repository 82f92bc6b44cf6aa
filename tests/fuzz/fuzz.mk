# `make fuzz` runs each tests/fuzz/fuzz_*.c under libFuzzer, ASan and UBSan for FUZZ_SECONDS; FUZZ_TARGETS picks some.
# What a target has learned, its log, and any input that broke it stay in build/fuzz/tests/fuzz/. To see a fault again,
# give the target that input as its argument.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_PROGRAMS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/fuzz_%)

.PHONY: fuzz fuzz-runs $(FUZZ_PROGRAMS:=.run)

fuzz:
	@scripts/install-packages.sh fuzz
	@$(MAKE) $(IN_PARALLEL) BUILD=$(BUILD)/fuzz CC=clang WERROR= \
	    CFLAGS='$(SANITIZE_FLAGS) -fsanitize=fuzzer-no-link' fuzz-runs

fuzz-runs: $(FUZZ_PROGRAMS:=.run)

$(FUZZ_PROGRAMS): %: %.o $(BUILD)/libstarload.a
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(FUZZ_PROGRAMS:=.run): %.run: %
	@mkdir -p $*.corpus
	@G_SLICE=always-malloc G_DEBUG=fatal-warnings $* $*.corpus -dict=tests/fuzz/words.dict -max_len=2048 -timeout=25 \
	    -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$*. 2>$*.log || { tail -n 40 $*.log; exit 1; }
	@echo "  ok    $(notdir $*): $$(tail -n 1 $*.log)"

-include $(FUZZ_PROGRAMS:=.d)
