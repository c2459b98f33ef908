# The host's signal-processing loops vectorise only if libm need not set errno nor a comparison trap.
# Neither flag changes a result.
$(BUILD)/objects/variants/dsp/%.o: PROJECT_CFLAGS += -fno-math-errno -fno-trapping-math -fvect-cost-model=dynamic
$(BUILD)/objects/reference/dft.o $(BUILD)/objects/reference/dsp.o: PROJECT_CFLAGS += -fcx-limited-range

# The GNU Radio module is Python over the installed library, so there is nothing to build.
PYTHON    ?= /usr/bin/python3
PYTHONDIR ?= $(PREFIX)/lib/python$(shell $(PYTHON) -c 'import sys; print(*sys.version_info[:2], sep=".")')/dist-packages

.PHONY: install-gnuradio uninstall-gnuradio
install-gnuradio: install ## install, with the GNU Radio module and its Companion definitions
	install -D -m 644 -t '$(DESTDIR)$(PYTHONDIR)/xengine' python/xengine/*.py python/xengine/py.typed
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/gnuradio/grc/blocks' gr-xengine/grc/*.block.yml

uninstall-gnuradio: ## remove the GNU Radio module
	rm -rf '$(DESTDIR)$(PYTHONDIR)/xengine' '$(DESTDIR)$(DATADIR)/gnuradio/grc/blocks'/xengine_*.block.yml
