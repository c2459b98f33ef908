# MPI is optional. The build needs its header; the library is loaded only under mpirun or srun.

MPICC ?= mpicc
MPI_FLAGS := $(shell $(MPICC) -show 2>/dev/null)
MPI_FILE  := $(firstword $(wildcard $(foreach name,$(patsubst -l%,lib%.so,$(filter -lmpi -lmpich,$(MPI_FLAGS))), \
                 $(patsubst -L%,%/$(name),$(filter -L%,$(MPI_FLAGS))))))

ifneq ($(MPI_FILE),)
PROJECT_CPPFLAGS += $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS))) \
                    -DMPI_LIBRARY='"$(call soname,$(MPI_FILE))"' -DMPI_LIBRARY_DIRECTORY='"$(dir $(MPI_FILE))"'
else
all: without-mpi
.PHONY: without-mpi
without-mpi:
	@echo "No MPI (set MPICC; Debian: libopenmpi-dev): running under mpirun is left out." >&2
endif

$(BUILD)/objects/harness/base/ranks.o: $(BUILD)/generated/mpi
$(BUILD)/generated/mpi: FORCE
	@scripts/generate.sh text $@ '$(MPI_FILE)'
