# `make bench` runs every benchmark, one after another; BENCH="peers feed" picks some. common.sh lists the variables.
BENCH ?= peers shuffled cliffs growth odbc feed gates chains past moves files formats duckdb postgres trino

.PHONY: bench
bench:
	@scripts/install-packages.sh bench
	@$(MAKE) --no-print-directory --silent -j$(JOBS) all
	@status=0; for name in $(BENCH); do echo "== $$name"; \
	    case $$name in shuffled) set -- peers.sh shuffle ;; *) set -- $$name.sh ;; esac; \
	    STARLOAD=$(abspath $(BUILD)/starload) tests/bench/$$* || status=1; done; exit $$status
