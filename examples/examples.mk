# An example is a folder with a demo.sh and a job.xml. Each expected/TABLE.csv in it is a table as demo.sh leaves it.
#
#   make demo            plays the bicycle shop; EXAMPLE=FOLDER picks another
#   make test-examples   plays them all and compares their tables, then follows the pages in CHECKED_PAGES
EXAMPLE ?= bicycle-shop
EXAMPLES := $(patsubst examples/%/demo.sh,%,$(wildcard examples/*/demo.sh))
CHECKED_PAGES := docs/tutorial.md docs/recipes.md docs/modelling.md docs/gates.md docs/migrating.md docs/changing.md docs/repairing.md

.PHONY: demo test-examples example-program

demo: example-program
	@examples/play.sh $(BUILD) $(EXAMPLE)

test-examples: example-program
	@scripts/install-packages.sh examples
	@examples/check.sh $(BUILD) $(EXAMPLES)
	@examples/check-docs.sh $(BUILD) $(CHECKED_PAGES)

# pkg-config is asked when a Makefile is read, so the build after the install needs a make of its own.
example-program:
	@scripts/install-packages.sh demo
	@$(MAKE) --no-print-directory --silent -j$(JOBS) all
