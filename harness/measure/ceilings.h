/* What a device can do at best, measured on it, and which of those limits binds a point. */
#pragma once

#include "harness/measure/fixture.h"

/* NAN stands for a ceiling that does not apply or is not measured on this kind of device. */
struct ceilings {
    bool is_measured;
    double memory_gbs; /* reading a buffer far larger than the cache */
    double copy_gbs;   /* copying one, counting each byte once; GPUs only. A yardstick for transposes, not a
                          bound */
    double int8_tops;  /* of int8_instruction, on registers */
    double fp32_tflops, fp64_tflops; /* fused multiply-adds, as two operations; no tensor cores */
    double launch_ms;                /* an empty kernel between two events */

    const char *int8_instruction; /* as PTX names it, or NULL */
};

/* A runner that reads enough memory to push everything else out of the device's cache. */
struct runner *ceilings_create_evictor(struct device *device, struct error *error);

/* One that leaves the cache alone, but keeps a GPU as busy while the timed launches are queued. Otherwise
 * their time would include the host's. */
struct runner *ceilings_create_delay(struct device *device, struct error *error);

/* Measures those that it lacks; the floating-point ones only for such work. They start zeroed. */
bool ceilings_measure(struct ceilings *ceilings, struct device *device, enum operation_type type,
                      struct error *error);

/* A card's probes in one plan, for compiling ahead. */
struct plan *ceilings_plan(const struct device_info *device, struct error *error);

/* Sets fixture->link_ms for this device, unless it is known: bare pinned copies of the inputs. For a duplex
 * footprint also duplex_ms: those of the inputs and the outputs at once. */
bool ceilings_measure_link(struct fixture *fixture, struct device *device, struct error *error);

/* What a point cannot avoid. What is not known is NAN. */
struct work {
    double bytes, cached_bytes; /* read and written; and how many of them may be in the cache already */
    double operations;
    enum operation_type type;
    double link_bytes, link_ms, duplex_ms;
};

/* Adds the work and "ceilings" to a record, and the binding one and its share for "median_ms" and
 * "resident_ms". */
void ceilings_annotate(cJSON *record, const struct ceilings *ceilings, struct work work);
