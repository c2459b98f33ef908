# `make help` lists the targets. Plain `make` builds build/harness and installs nothing.

BUILD     ?= build
CFLAGS    ?= -O2 -g
SM_ARCH   ?=
JOBS      := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# The toolkit's headers are looked for in the order in which harness/device/toolkit.c looks for its libraries.
cuda_headers = $(firstword $(foreach place,$(wildcard $(1)/include $(1)/targets/*/include), \
                   $(and $(wildcard $(place)/cuda.h),$(wildcard $(place)/nvrtc.h),$(place))))
CUDA_PLACES  := $(or $(CUDA_HOME),$(patsubst %/bin/nvcc,%,$(realpath $(addsuffix /nvcc,$(subst :, ,$(PATH))))) \
                    $(CONDA_PREFIX) /usr/local/cuda /opt/cuda /usr)
TOOLKIT      := $(firstword $(foreach place,$(CUDA_PLACES),$(if $(call cuda_headers,$(place)),$(place))))
HAS_CUDA     := $(if $(TOOLKIT),$(call cuda_headers,$(TOOLKIT)))

# No compiler may fuse a product with a sum unasked. GCC does not in ISO C.
IS_CLANG  := $(findstring clang,$(shell $(CC) --version))
LANGUAGE_FLAGS   := -std=c11 $(if $(IS_CLANG),-ffp-contract=off) -fopenmp
PROJECT_CPPFLAGS := -I. -D_GNU_SOURCE -DBUILD_TOOLKIT='"$(TOOLKIT)"' $(if $(HAS_CUDA),-idirafter $(HAS_CUDA))
PROJECT_CFLAGS   := $(LANGUAGE_FLAGS) -Wall -Wextra -Wpedantic -Wshadow -fPIC -fvisibility=hidden
RECORDED_FLAGS   := $(CC) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) $(HAS_CUDA)
LDLIBS    += -lsqlite3 -lcjson -lcrypto -ldl -lm

# EXTRA_DIRECTORIES hold more kernels and variants to build in; the tests add their broken ones this way.
find       = $(sort $(shell find $(1) -type f))
soname     = $(shell objdump -p $(1) | sed -n 's/^ *SONAME *//p')
CUDA_ONLY  := $(wildcard harness/device/cuda*.c)
ALL_SOURCES := $(filter %.c,$(call find,harness reference kernels variants $(EXTRA_DIRECTORIES)))
SOURCES    := $(filter-out $(if $(HAS_CUDA),harness/device/no_cuda.c,$(CUDA_ONLY)),$(ALL_SOURCES))
CATALOG    := $(filter harness/workloads/% variants/% $(EXTRA_DIRECTORIES:=/%),$(SOURCES))
COMMANDS   := $(filter harness/cli/commands/%,$(SOURCES))
EMBEDDED   := $(filter %.c %.h %.cu %.json,$(call find,kernels variants reference $(EXTRA_DIRECTORIES))) \
              $(wildcard plots/*.gp) results/published.json
GENERATED  := $(addprefix $(BUILD)/generated/,registry.c commands.c views.c embedded.c version.c)
OBJECTS    := $(SOURCES:%.c=$(BUILD)/objects/%.o) $(GENERATED:.c=.o)
CLI_OBJECTS := $(filter $(BUILD)/objects/harness/cli/% %/commands.o,$(OBJECTS))
LIBRARY_OBJECTS := $(filter-out $(CLI_OBJECTS),$(OBJECTS))
HARNESS    := $(BUILD)/harness

# A change to any of these that is not committed marks the measurements as dirty.
BUILD_INPUTS := Makefile make scripts/generate.sh harness kernels reference variants plots/*.gp results/published.json \
                $(EXTRA_DIRECTORIES)

# $(call add_flags,PATTERN...,FLAGS) gives some files more flags, which the log records with their variants.
add_flags = $(foreach pattern,$(1),$(eval FILE_FLAGS += '$(pattern):$(strip $(2))') \
                $(foreach source,$(wildcard $(pattern)),$(eval FLAGS_OF_$(source) += $(2))))

COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(FLAGS_OF_$<) $(CFLAGS) -MMD -MP -c $< -o $@
LINK    = $(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

.PHONY: all help demo setup clean FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

all: $(HARNESS) ## build build/harness and libxengine; with SM_ARCH=sm_86, also compile ahead that card's kernels
ifeq ($(HAS_CUDA),)
	@echo "No CUDA Toolkit $(if $(CUDA_HOME),in $(CUDA_HOME),was found) (set CUDA_HOME): the CUDA back end is left out. OpenCL and the CPU work." >&2
else ifneq ($(SM_ARCH),)
	$(HARNESS) compile $(SM_ARCH)
endif

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' $(filter-out %.d,$(MAKEFILE_LIST)) | expand -t 14

setup: ## install the packages that building and running need
	@scripts/setup.sh run

demo: setup ## set up, build, sweep every step, print the table and draw the plots
	@echo "Building $(HARNESS); the first time takes a minute or two."
	@$(MAKE) $(JOBS) all >/dev/null
	@scripts/demo.sh $(HARNESS)

clean: ## remove what was built; logs and results stay
	rm -rf $(BUILD) plots/local

$(HARNESS): $(OBJECTS)
	@echo "link $@"
	@$(LINK)

$(BUILD)/objects/%.o: %.c $(BUILD)/generated/flags
	@echo "cc $<"
	@mkdir -p $(@D)
	@$(COMPILE)

# The toolkit's headers go before a system's own only here, because conda keeps every other library's with them.
$(CUDA_ONLY:%.c=$(BUILD)/objects/%.o): PROJECT_CPPFLAGS += $(addprefix -isystem ,$(filter-out /usr/include,$(HAS_CUDA)))

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c $(BUILD)/generated/flags
	@$(COMPILE)

# These run every time, and touch their files only on a change.
$(BUILD)/generated/registry.c: FORCE
	@scripts/generate.sh registry $@ $(CATALOG)
$(BUILD)/generated/commands.c: FORCE
	@scripts/generate.sh commands $@ $(COMMANDS)
$(BUILD)/generated/views.c: FORCE
	@scripts/generate.sh views $@ $(filter harness/apps/%,$(SOURCES))
$(BUILD)/generated/embedded.c: FORCE
	@scripts/generate.sh embed $@ $(EMBEDDED)
$(BUILD)/generated/version.c: FORCE
	@scripts/generate.sh version $@ '$(BUILD_INPUTS)' \
	    '$(strip $(LANGUAGE_FLAGS) $(filter-out -W% -I%,$(CPPFLAGS)) $(CFLAGS))' $(FILE_FLAGS)
$(BUILD)/generated/flags: FORCE
	@scripts/generate.sh text $@ '$(RECORDED_FLAGS)' $(FILE_FLAGS)

# Parts with rules or libraries of their own keep them in make/.
include $(sort $(wildcard make/*.mk))
-include $(OBJECTS:.o=.d)
