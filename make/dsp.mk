# The host's signal-processing loops vectorise only if libm need not set errno nor a comparison trap.
# Neither flag changes a result. GCC before 12 vectorises at -O2 only when asked.
$(call add_flags,variants/dsp/*.c,-fno-math-errno -fno-trapping-math -ftree-vectorize $(if $(IS_CLANG),,-fvect-cost-model=dynamic))
$(if $(IS_CLANG),,$(call add_flags,reference/dft.c reference/dsp.c,-fcx-limited-range))

# The GNU Radio module is Python over the installed library, so there is nothing to build.
PYTHON    ?= /usr/bin/python3
PYTHONDIR ?= $(PREFIX)/lib/python$(shell $(PYTHON) -c 'import sys; print(*sys.version_info[:2], sep=".")')/dist-packages

.PHONY: install-gnuradio uninstall-gnuradio
install-gnuradio: install ## install, with the GNU Radio module and its Companion definitions
	install -D -m 644 -t '$(DESTDIR)$(PYTHONDIR)/xengine' python/xengine/*.py python/xengine/py.typed
	install -D -m 644 -t '$(DESTDIR)$(DATADIR)/gnuradio/grc/blocks' gr-xengine/grc/*.block.yml

uninstall-gnuradio: ## remove the GNU Radio module
	rm -rf '$(DESTDIR)$(PYTHONDIR)/xengine' '$(DESTDIR)$(DATADIR)/gnuradio/grc/blocks'/xengine_*.block.yml
