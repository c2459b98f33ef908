/* What Kernel Tuner and T4 call the log's statuses and costs. */
#pragma once

#include "harness/store/status.h"

/* By enum status. Where several share a name, the first is what that name means. */
static const struct {
    const char *kernel_tuner, *t4;
} STATUS_NAMES[STATUS_COUNT] = {
    {"", "correct"},
    {"InvalidConfig", "constraints"},
    {"CompilationFailedConfig", "compile"},
    {"RuntimeFailedConfig", "runtime"},
    {"RuntimeFailedConfig", "correctness"},
    {"RuntimeFailedConfig", "runtime"},
    {"RuntimeFailedConfig", "timeout"},
};

static const struct {
    const char *own, *kernel_tuner, *t4;
} COST_NAMES[] = {
    {"compile", "compile_time", "compilation_time"}, {"verification", "verification_time", "validation"},
    {"sampling", "benchmark_time", "benchmark"},     {"search", "strategy_time", "search_algorithm"},
    {"framework", "framework_time", "framework"},
};

/* The member of an exported entry that holds the rest of its record, so that importing it loses nothing. */
#define OWN_MEMBER "harness"
