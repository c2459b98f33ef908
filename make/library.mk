# libxengine, installing, and the source tarball.

VERSION := 1.1.0
SONAME  := libxengine.so.1
PREFIX  ?= /usr/local
BINDIR  ?= $(PREFIX)/bin
LIBDIR  ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

# harness/include/ declares the public functions and harness/library/ defines them. A part that the library offers
# adds its workloads and variants to LIBRARY_CATALOG, as patterns, and what it links to XENGINE_LDLIBS. The library
# embeds the sources that its own files and those name, and in turn the ones that they name.
LIBRARY_CATALOG += harness/workloads/xengine.c variants/xengine/%
LIBRARY_FOLDERS := $(addprefix harness/,base signal device space catalog plan workloads store library) kernels reference variants
XENGINE_LDLIBS += -fopenmp -pthread -lsqlite3 -lcjson -lcrypto -ldl -lm
PUBLIC_HEADERS := $(wildcard harness/include/*.h)
PUBLIC_OBJECTS := $(filter $(BUILD)/objects/harness/library/%,$(OBJECTS))
LINKED_OBJECTS := $(filter $(addprefix $(BUILD)/objects/,$(LIBRARY_FOLDERS:=/%)) %/version.o,$(OBJECTS))
LIBRARIES      := $(addprefix $(BUILD)/,libxengine.a libxengine.so)
TARBALL        := $(BUILD)/harness-$(VERSION).tar.gz

# The variants in variants/library/ time the public calls, so their sources include the library's.
EMBEDDED += $(wildcard harness/library/* harness/plan/resident.[ch])

.PHONY: libraries install uninstall dist

ifeq ($(EXTRA_DIRECTORIES),)
all: libraries
endif
libraries: $(LIBRARIES) ## build libxengine, static and shared

# The library is one object: the public functions and what they need of the harness, with every other name hidden.
$(BUILD)/generated/xengine_registry.c: FORCE
	@scripts/generate.sh registry $@ $(filter $(LIBRARY_CATALOG),$(CATALOG))
$(BUILD)/generated/xengine_embedded.c: FORCE
	@scripts/generate.sh needed $@ $(wildcard harness/library/*) $(filter $(LIBRARY_CATALOG),$(EMBEDDED)) \
	    -- $(filter-out harness/%,$(EMBEDDED))
$(BUILD)/library/xengine.o: $(addprefix $(BUILD)/generated/xengine_,registry.o embedded.o) $(LINKED_OBJECTS)
	@mkdir -p $(@D)
	@rm -f $(@D)/parts.a
	@$(AR) rcsT $(@D)/parts.a $(LINKED_OBJECTS)
	@$(CC) -r -nostdlib -Wl,-d $(wordlist 1,2,$^) $(PUBLIC_OBJECTS) $(@D)/parts.a -o $@
	@$(shell $(CC) -print-prog-name=objcopy) --localize-hidden --wildcard --localize-symbol='.gomp*' $@

$(BUILD)/libxengine.a: $(BUILD)/library/xengine.o
	@rm -f $@
	@$(AR) rcs $@ $<

$(BUILD)/libxengine.so: $(BUILD)/library/xengine.o
	@echo "link $@"
	@$(CC) -shared $(CFLAGS) $(LDFLAGS) -Wl,-soname,$(SONAME),--no-undefined $< $(XENGINE_LDLIBS) -o $(@D)/$(SONAME)
	@ln -sf $(SONAME) $@

install: $(HARNESS) $(LIBRARIES) ## install the command, library, manual and completion under DESTDIR and PREFIX
	@$(HARNESS) manual man >$(BUILD)/harness.1
	@$(HARNESS) manual bash >$(BUILD)/harness.bash
	@printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(patsubst $(PREFIX)/%,$${prefix}/%,$(LIBDIR))' \
	    'includedir=$(patsubst $(PREFIX)/%,$${prefix}/%,$(INCLUDEDIR))' '' 'Name: xengine' \
	    'Description: An exact, tuned cross-correlator for GPUs and CPUs' 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lxengine' 'Libs.private: $(XENGINE_LDLIBS)' >$(BUILD)/xengine.pc
	install -D -m 755 -t '$(DESTDIR)$(BINDIR)' $(HARNESS)
	for alias in $$($(HARNESS) manual aliases); do ln -sf harness '$(DESTDIR)$(BINDIR)'/$$alias || exit; done
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)' $(BUILD)/libxengine.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libxengine.so'
	install -D -m 644 -t '$(DESTDIR)$(LIBDIR)/pkgconfig' $(BUILD)/xengine.pc
	install -D -m 644 -t '$(DESTDIR)$(INCLUDEDIR)' $(PUBLIC_HEADERS)
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/man/man1' $(BUILD)/harness.1
	install -D -m 644 $(BUILD)/harness.bash '$(DESTDIR)$(DATADIR)/bash-completion/completions/harness'
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/doc/harness' docs/*.md

uninstall: ## remove what install put there
	[ ! -e '$(DESTDIR)$(BINDIR)/harness' ] || \
	    for alias in $$('$(DESTDIR)$(BINDIR)/harness' manual aliases); do rm -f '$(DESTDIR)$(BINDIR)'/$$alias; done
	rm -f '$(DESTDIR)$(BINDIR)/harness' $(foreach file,$(notdir $(PUBLIC_HEADERS)),'$(DESTDIR)$(INCLUDEDIR)/$(file)') \
	    $(foreach file,libxengine.a libxengine.so $(SONAME) pkgconfig/xengine.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
	    $(foreach file,man/man1/harness.1 bash-completion/completions/harness \
	        $(patsubst docs/%,doc/harness/%,$(wildcard docs/*.md)),'$(DESTDIR)$(DATADIR)/$(file)')

dist: ## pack the sources into build/harness-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@{ if [ -e .git ]; then git ls-files; else \
	    find . -type f ! -path './build/*' ! -path './plots/local/*' ! -name 'results.db*' -printf '%P\n'; fi; } | \
	    LC_ALL=C sort | tar -czf $(TARBALL) --owner=0 --group=0 --transform 's,^,harness-$(VERSION)/,S' -T -
	@echo $(TARBALL)
