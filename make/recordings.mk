# For recordings: pyuvdata for the tests.

.PHONY: pyuvdata

# Debian does not have it. Without a network the tests that need it are skipped.
test: pyuvdata
pyuvdata: test-setup
	@[ -e $(BUILD)/venv/complete ] || { echo "setup: installing pyuvdata into $(BUILD)/venv" >&2 && \
	    python3 -m venv $(BUILD)/venv && $(BUILD)/venv/bin/pip install -q --no-compile 'pyuvdata>=3.2,<4' && \
	    touch $(BUILD)/venv/complete; } || echo "setup: pyuvdata could not be installed" >&2
