/* The work-efficient scan with a launch a level, for the steps that are built on it. */
#pragma once

#include "variants/primitives/arrays.h"

struct tree_scan {
    bool only_workers; /* launch a thread a node, not a thread an element */
    int sweep_up, sweep_down;
};

struct tree_scan tree_scan_prepare(struct plan *plan, bool only_workers);

/* Scans a buffer in place. */
void tree_scan_launch(struct plan *plan, const struct tree_scan *scan, int values, int64_t length);

/* The whole plan of a scan. */
void tree_scan_describe(struct plan *plan, bool only_workers);
