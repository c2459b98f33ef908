# The F-engine.

# The host's loops go into SIMD lanes only if they need not set errno or raise flags.
$(call add_flags,kernels/fengine/host.c,-fno-math-errno -fno-trapping-math -ffp-contract=fast)
$(if $(IS_CLANG),,$(call add_flags,reference/fengine.c harness/workloads/fengine.c,-fcx-limited-range))

LIBRARY_CATALOG += harness/workloads/fengine.c variants/fengine/%

# baseband, for the test of formats that come in through it. It shares pyuvdata's environment.
.PHONY: baseband
test: baseband
baseband: pyuvdata
	@[ -e $(BUILD)/venv/has-baseband ] || { echo "setup: installing baseband into $(BUILD)/venv" >&2 && \
	    $(BUILD)/venv/bin/pip install -q --no-compile 'baseband>=4.2,<5' && \
	    touch $(BUILD)/venv/has-baseband; } || echo "setup: baseband could not be installed" >&2
