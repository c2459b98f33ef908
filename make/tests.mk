# The test and lint targets. docs/development.md says what runs where.

SANITIZED  := $(BUILD)/sanitized
SANITIZERS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/objects/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
CODE       := $(filter %.c %.h %.cu %.cl,$(call find,harness reference kernels variants tests $(wildcard examples)))
SCRIPTS    := .ci/run $(filter %.sh %.bash,$(call find,scripts tests))
TIDIED     := $(filter-out $(if $(HAS_CUDA),,$(CUDA_ONLY)),$(filter %.c,$(CODE)))

.PHONY: test test-gpu test-long test-setup test-programs unit-tests format check-format check-tidy check-layers check-scripts

test: test-setup ## set up, build and run the tests; those that need CUDA are skipped without it
	@tests/run.sh $(BUILD) unit cli opencl cuda

test-gpu: test-setup ## run the device tests on CUDA, and compute-sanitizer; fails without a GPU
	@tests/run.sh $(BUILD) require-cuda cuda sanitizer

test-long: test-setup ## run the heavy tests: inputs past 4 GB, sums past 2^31, many random shapes
	@scripts/setup.sh long
	@TEST_THOROUGH=1 tests/run.sh $(BUILD) opencl long

test-setup:
	@scripts/setup.sh run test
	@$(MAKE) $(JOBS) test-programs

test-programs: all
	@$(MAKE) BUILD=$(SANITIZED) CFLAGS='$(SANITIZERS)' EXTRA_DIRECTORIES=tests/faulty SM_ARCH= all unit-tests

unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): LDLIBS += -lcmocka
$(UNIT_TESTS): $(BUILD)/unit/%: $(BUILD)/objects/tests/unit/%.o $(UNIT_SUPPORT) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(LINK)

format: ## apply clang-format to all code
	@clang-format -i $(CODE)

check-format:
	@clang-format --dry-run --Werror $(CODE)

check-tidy: $(TIDIED:%=tidy/%)
tidy/%: FORCE
	@clang-tidy --quiet $* -- $(PROJECT_CPPFLAGS) -Iharness/include $(PROJECT_CFLAGS) -fno-caret-diagnostics

check-layers: $(OBJECTS) ## check that each folder uses only those below it
	@scripts/check_layers.sh $(BUILD)/objects $(filter $(BUILD)/objects/%,$^)

check-scripts:
	@shellcheck -x $(SCRIPTS)

-include $(wildcard $(BUILD)/objects/tests/unit/*.d)
