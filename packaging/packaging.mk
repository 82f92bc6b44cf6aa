#   make install, make uninstall   under PREFIX (default /usr/local), and DESTDIR before that
#   make deb, make dist            a Debian package and a source archive, in the build folder
#   make test-install              installs from the package, the archive and a clone, and runs the sample with each
PREFIX ?= /usr/local
SHARE = $(DESTDIR)$(PREFIX)/share
DISTRIBUTED := .ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md $(FOLDERS) docs examples packaging \
    scripts tests

.PHONY: install uninstall deb dist test-install

install: all
	install -D -m 755 $(BUILD)/starload "$(DESTDIR)$(PREFIX)/bin/starload"
	install -D -m 644 packaging/starload.1 "$(SHARE)/man/man1/starload.1"
	install -D -m 644 packaging/completion.sh "$(SHARE)/bash-completion/completions/starload"
	install -D -m 644 config/job.xsd "$(SHARE)/starload/job.xsd"
	install -D -m 644 -t "$(SHARE)/doc/starload" CHANGELOG.md LICENSE docs/*.md

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/starload" "$(SHARE)/man/man1/starload.1" "$(SHARE)/bash-completion/completions/starload"
	rm -rf "$(SHARE)/starload" "$(SHARE)/doc/starload"

deb:
	@scripts/install-packages.sh deb
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory --silent -j$(JOBS) install DESTDIR=$(abspath $(BUILD))/deb/root PREFIX=/usr
	@packaging/build-deb.sh $(BUILD) $(VERSION)

dist:
	@mkdir -p $(BUILD)
	@tar --create --gzip --file $(BUILD)/starload-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	    --transform 's,^,starload-$(VERSION)/,' $(DISTRIBUTED)
	@echo $(BUILD)/starload-$(VERSION).tar.gz

test-install: deb dist
	@tests/installs.sh $(BUILD) $(VERSION)
