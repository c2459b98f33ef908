# The host's arithmetic ceiling is that of fused multiply-adds.
$(call add_flags,harness/measure/host_probes.c,-ffp-contract=fast)
