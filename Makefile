# `make` builds build/starload and installs nothing. `make test` and `make demo` install what they lack.
VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g
PACKAGES := glib-2.0 libxml-2.0 sqlite3 odbc yajl zlib libxxhash libpq libcurl libarchive
FOLDERS := core drivers config warehouse staging dims facts etl

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
INCLUDES := -I. -I$(BUILD) $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
COMPILE_FLAGS := -std=c11 -D_GNU_SOURCE -DSTARLOAD_VERSION='"$(VERSION)"' $(INCLUDES) $(WARNINGS) $(CPPFLAGS)
LIBRARIES := $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm -ldl -pthread

SOURCES := $(wildcard $(FOLDERS:=/*.c) $(FOLDERS:=/*/*.c))
LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out etl/main.c,$(SOURCES)))
# Files that the program carries inside itself.
EMBEDDED := $(patsubst %,$(BUILD)/%.inc,config/job.xsd etl/report/report.css etl/init/sample/steps.xml $(wildcard etl/init/sample/data/*))

.PHONY: all clean have-libraries
all: $(BUILD)/starload

$(BUILD)/starload: $(BUILD)/etl/main.o $(BUILD)/libstarload.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/libstarload.a: $(LIBRARY_OBJECTS)
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/%.o: %.c | $(EMBEDDED) have-libraries
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(EMBEDDED): $(BUILD)/%.inc: %
	@mkdir -p $(@D)
	@od -An -v -tx1 $< | sed 's/[0-9a-f][0-9a-f]/0x&,/g' > $@

have-libraries:
	@pkg-config --print-errors --exists $(PACKAGES) || { echo "Run scripts/install-packages.sh build first." >&2; exit 1; }

clean:
	rm -rf $(BUILD)

-include $(SOURCES:%.c=$(BUILD)/%.d)
-include tests/tests.mk tests/bench/bench.mk examples/examples.mk packaging/packaging.mk
