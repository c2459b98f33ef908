# The distance histogram and the holographic projector.

# A bucket must not depend on whether a compiler fuses a product with a sum.
$(call add_flags,reference/sdh.c,-ffp-contract=off)

# Roots and selections go into SIMD lanes only if they need not set errno or raise flags. No value changes.
$(call add_flags,reference/sdh_brackets.c kernels/sdh/host.c,-fno-math-errno -fno-trapping-math)
$(call add_flags,kernels/holo/host.c,-fno-math-errno -fno-trapping-math -ffp-contract=fast -ftree-vectorize)

.PHONY: holo-figures
holo-figures: $(HARNESS) ## redraw the projector's example pictures and its estimator's error
	scripts/holo_figures.sh $(HARNESS)
