# The distance histogram and the holographic projector.

# A bucket must not depend on whether a compiler fuses a product with a sum.
$(BUILD)/objects/reference/sdh.o: PROJECT_CFLAGS += -ffp-contract=off

# Roots and selections go into SIMD lanes only if they need not set errno or raise flags. No value changes.
$(addprefix $(BUILD)/objects/,reference/sdh_brackets.o kernels/sdh/host.o kernels/holo/host.o): \
    PROJECT_CFLAGS += -fno-math-errno -fno-trapping-math
$(BUILD)/objects/kernels/holo/host.o: PROJECT_CFLAGS += -ffp-contract=fast

.PHONY: holo-figures
holo-figures: $(HARNESS) ## redraw the projector's example pictures and its estimator's error
	scripts/holo_figures.sh $(HARNESS)
