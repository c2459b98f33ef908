# For recordings: the fuzzer, and pyuvdata for the tests.

FUZZ_CC      ?= clang
FUZZER       := $(BUILD)/fuzz/readers
FUZZ_SOURCES := tests/fuzz/readers.c harness/base/error.c harness/base/text.c \
                $(addprefix harness/io/,$(addsuffix .c,calendar dada decode file_order flat guppi keys raw reader \
                    recording selection shuffle stream vdif vdif_frame))
FUZZ_SECONDS ?= 60

.PHONY: fuzz pyuvdata

fuzz: $(HARNESS) $(FUZZER) ## fuzz each reader for FUZZ_SECONDS; what it finds is kept in build/fuzz/
	tests/fuzz/run.sh $(BUILD) $(BUILD)/fuzz -max_total_time=$(FUZZ_SECONDS)

$(FUZZER): $(FUZZ_SOURCES) $(wildcard harness/io/*.h)
	@echo "link $@"
	@mkdir -p $(@D)
	@$(FUZZ_CC) -I. -D_GNU_SOURCE -std=c11 -fopenmp -O1 -g -fsanitize=fuzzer,address,undefined \
	    -fno-sanitize-recover=all $(FUZZ_SOURCES) -lm -o $@

ifneq ($(shell command -v $(FUZZ_CC)),)
test-programs: $(FUZZER)
endif

# Debian does not have it. Without a network the tests that need it are skipped.
test: pyuvdata
pyuvdata: test-setup
	@[ -e $(BUILD)/venv/complete ] || { echo "setup: installing pyuvdata into $(BUILD)/venv" >&2 && \
	    python3 -m venv $(BUILD)/venv && $(BUILD)/venv/bin/pip install -q --no-compile 'pyuvdata>=3.2,<4' && \
	    touch $(BUILD)/venv/complete; } || echo "setup: pyuvdata could not be installed" >&2
