# `make coverage` runs `make test` on a build that counts, and prints the share of lines run in each folder.
# With SERVERS=1 it adds `make test-servers`. The lines that did not run are listed in build/coverage/lines.txt.
# The tests of Parquet count only where libduckdb is found.
COUNTED := $(BUILD)/coverage

.PHONY: coverage

coverage:
	@scripts/install-packages.sh coverage
	@mkdir -p $(COUNTED) && find $(COUNTED) -name '*.gcda' -delete
	@$(MAKE) --no-print-directory BUILD=$(COUNTED) CFLAGS='-O0 --coverage -fprofile-update=atomic' \
	    test $(if $(SERVERS),test-servers)
	@gcovr --root . $(FOLDERS:%=--filter %/) --txt $(COUNTED)/lines.txt --csv $(COUNTED)/lines.csv \
	    $(FOLDERS:%=$(COUNTED)/%)
	@awk -F '[/,]' 'NR > 1 { lines[$$1] += $$3; run[$$1] += $$4 } \
	    END { for (f in lines) printf "%-10s %5.1f%% of %d lines\n", f, 100 * run[f] / lines[f], lines[f] }' \
	    $(COUNTED)/lines.csv | sort
