# Lint for the Python files: ruff on all, and mypy outside tests/. Debian has no ruff, so both come from PyPI.

PYTHON_FILES := setup.py $(filter %.py,$(call find,$(filter-out $(BUILD)/ build/,$(wildcard */))))
LINTERS      := $(BUILD)/linters

.PHONY: check-python format-python

check-python: $(LINTERS)/complete ## run ruff and mypy on the Python files, installing them first
	@$(LINTERS)/bin/ruff check -q --no-cache $(PYTHON_FILES)
	@$(LINTERS)/bin/ruff format -q --no-cache --diff $(PYTHON_FILES)
	@$(LINTERS)/bin/mypy --no-error-summary --cache-dir $(LINTERS)/cache $(filter-out tests/%,$(PYTHON_FILES))

format-python: $(LINTERS)/complete
	@$(LINTERS)/bin/ruff format -q --no-cache $(PYTHON_FILES)

$(LINTERS)/complete: scripts/packages/linters.pip
	@scripts/setup.sh lint
	@echo "setup: installing ruff and mypy into $(LINTERS)" >&2
	@python3 -m venv $(LINTERS)
	@$(LINTERS)/bin/pip install -q --no-compile -r $<
	@touch $@
