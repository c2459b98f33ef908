/* What Linux tells of the host. The paths are arguments so that tests can stand in for other machines. */
#pragma once

#include "harness/base/common.h"

void host_processor_name(const char *cpuinfo_path, char *name, size_t size);

/* The least memory that this process's control groups or its Slurm job allow, or INT64_MAX. `groups_path` is
 * /proc/self/cgroup, and `mount` is /sys/fs/cgroup. */
int64_t host_memory_limit(const char *groups_path, const char *mount);

/* The level-3 caches of the processors that this process may use, each counted once; 0 if that is not known.
 * `folder` is /sys/devices/system/cpu. */
int64_t host_cache_bytes(const char *folder);

/* That of this machine, or 32 MiB if it reports less. */
int64_t host_assumed_cache_bytes(void);
