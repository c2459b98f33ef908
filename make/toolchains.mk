# Other compilers, toolkits and libraries than this machine's. docs/platforms.md lists the legs.
# What is downloaded stays in $(TOOLCHAINS).

TOOLCHAINS := $(BUILD)/toolchains
STAND_INS  := $(TOOLCHAINS)/driver/libcuda.so.1 $(TOOLCHAINS)/oclgrind/libOpenCL.so.1
QUICK_NEEDS := $(STAND_INS) $(addprefix $(TOOLCHAINS)/,cuda-11.8 sqlite-3.34.0)

.PHONY: check-toolchains check-toolchains-quick

check-toolchains: test-setup ## try old and other compilers, toolkits, cards and libraries, installing them first
	@scripts/setup.sh toolchains cross
	@$(MAKE) $(QUICK_NEEDS) $(addprefix $(TOOLCHAINS)/,cuda-12.0 cuda-12.4 cuda-13.0 sqlite-3.26.0)
	@scripts/fetch_toolchain.sh $(TOOLCHAINS)/arm64 || true
	@tests/run.sh $(BUILD) toolchains

check-toolchains-quick: all
	@scripts/setup.sh toolchains test
	@$(MAKE) $(QUICK_NEEDS)
	@tests/run.sh $(BUILD) toolchains/quick.bats

test-long: check-toolchains

$(TOOLCHAINS)/cuda-%:
	@scripts/fetch_toolchain.sh $@
$(TOOLCHAINS)/sqlite-%:
	@scripts/fetch_toolchain.sh $@

STAND_IN = mkdir -p $(@D) && $(CC) -I. -D_GNU_SOURCE -shared -fPIC -Wl,-soname,$(@F) $(filter %.c,$^) -o $@
$(TOOLCHAINS)/driver/libcuda.so.1: $(wildcard tests/toolchains/stand_ins/cuda*.c) harness/device/cuda_driver.h | \
    $(TOOLCHAINS)/cuda-11.8
	@$(STAND_IN) -I$(TOOLCHAINS)/cuda-11.8/include
$(TOOLCHAINS)/oclgrind/libOpenCL.so.1: tests/toolchains/stand_ins/opencl.c
	@mkdir -p $(@D) && ln -sf /usr/lib/oclgrind/liboclgrind-rt.so $(@D)/libOpenCL.so
	@$(STAND_IN) -Wl,--no-as-needed,-rpath,'$$ORIGIN' $(@D)/libOpenCL.so -ldl
