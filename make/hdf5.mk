# HDF5 is optional. The build needs its header; the library is loaded only to write UVH5.

HDF5_FLAGS ?= $(shell pkg-config --cflags --libs hdf5 2>/dev/null)
HDF5_FILE  := $(firstword $(wildcard $(patsubst -L%,%/libhdf5.so,$(filter -L%,$(HDF5_FLAGS))) \
                  $(if $(HDF5_FLAGS),$(shell $(CC) -print-file-name=libhdf5.so))))

ifneq ($(HDF5_FILE),)
PROJECT_CPPFLAGS += $(patsubst -I%,-isystem %,$(filter -I%,$(HDF5_FLAGS))) \
                    -DHDF5_LIBRARY='"$(call soname,$(HDF5_FILE))"' -DHDF5_LIBRARY_DIRECTORY='"$(dir $(HDF5_FILE))"'
else
all: without-hdf5
.PHONY: without-hdf5
without-hdf5:
	@echo "No HDF5 (set HDF5_FLAGS; Debian: libhdf5-dev and pkg-config): UVH5 output is left out." >&2
endif

$(BUILD)/objects/harness/apps/correlate/hdf5_file.o: $(BUILD)/generated/hdf5
$(BUILD)/generated/hdf5: FORCE
	@scripts/generate.sh text $@ '$(HDF5_FILE)'
