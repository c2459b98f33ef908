#include "harness/device/host.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/device/info.h"

/* Arm processors give only the numbers of their maker and part, from the register MIDR_EL1. */
static void name_arm(long maker, long part, char *name, size_t size)
{
    static const struct {
        long maker, part;
        const char *name;
    } known[] = {
        {0x41, 0xd07, "Arm Cortex-A57"},    {0x41, 0xd08, "Arm Cortex-A72"},
        {0x41, 0xd0b, "Arm Cortex-A76"},    {0x41, 0xd42, "Arm Cortex-A78AE"},
        {0x41, 0xd0c, "Arm Neoverse N1"},   {0x41, 0xd49, "Arm Neoverse N2"},
        {0x41, 0xd8e, "Arm Neoverse N3"},   {0x41, 0xd40, "Arm Neoverse V1"},
        {0x41, 0xd4f, "Arm Neoverse V2"},   {0x41, 0xd84, "Arm Neoverse V3"},
        {0x41, 0xd83, "Arm Neoverse V3AE"}, {0x41, 0xd85, "Arm Cortex-X925"},
        {0x41, 0xd87, "Arm Cortex-A725"},   {0x46, 0x001, "Fujitsu A64FX"},
        {0x4e, 0x004, "NVIDIA Carmel"},     {0xc0, 0xac3, "AmpereOne"},
    };
    text_format(name, size, "Arm implementer 0x%02lx part 0x%03lx", maker, part);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].maker == maker && known[i].part == part)
            text_copy(name, size, known[i].name);
}

void host_processor_name(const char *cpuinfo_path, char *name, size_t size)
{
    text_copy(name, size, "host processor");
    FILE *file = fopen(cpuinfo_path, "re");
    if (!file)
        return;
    char line[256], value[160];
    long maker = 0;
    /* The first processor's lines. Where an Arm has a model name, it is only "ARMv8 Processor". */
    while (fgets(line, sizeof line, file) && !text_starts_with(line, "processor\t: 1")) {
        if (sscanf(line, "model name : %159[^\n]", value) == 1)
            text_copy(name, size, value);
        else if (sscanf(line, "CPU implementer : %159s", value) == 1)
            maker = strtol(value, NULL, 16);
        else if (sscanf(line, "CPU part : %159s", value) == 1)
            name_arm(maker, strtol(value, NULL, 16), name, size);
    }
    fclose(file);
}

/* A group is also held to the limits of those above it. A container sees its own group as the top. */
static int64_t group_limit(const char *mount, char *group, const char *file_name)
{
    int64_t least = INT64_MAX, limit;
    for (char *slash = group; slash;) {
        char path[PATH_MAX], word[32];
        text_format(path, sizeof path, "%s%s/%s", mount, group, file_name);
        FILE *file = fopen(path, "re");
        if (file && fscanf(file, "%31s", word) == 1 && text_to_integer(word, &limit))
            least = min_i64(least, limit);
        if (file)
            fclose(file);
        if ((slash = strrchr(group, '/')))
            *slash = '\0';
    }
    return least;
}

/* 0 if it is not set. */
static int64_t slurm_number(const char *variable)
{
    const char *text = getenv(variable);
    int64_t value;
    return text && text_to_integer(text, &value) && value > 0 && value <= INT32_MAX ? value : 0;
}

/* Some sites enforce it without control groups. The figures are in MiB, and 0 asks for the whole node. */
static int64_t slurm_limit(void)
{
    int64_t mib = slurm_number("SLURM_MEM_PER_NODE");
    if (mib == 0)
        mib = slurm_number("SLURM_MEM_PER_CPU") * slurm_number("SLURM_CPUS_ON_NODE");
    return mib > 0 && mib <= INT32_MAX ? mib << 20 : INT64_MAX;
}

int64_t host_memory_limit(const char *groups_path, const char *mount)
{
    int64_t least = slurm_limit();
    char line[PATH_MAX], memory_mount[PATH_MAX];
    text_format(memory_mount, sizeof memory_mount, "%s/memory", mount);
    FILE *file = fopen(groups_path, "re");
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        char *first_version = strstr(line, ":memory:");
        if (text_starts_with(line, "0::"))
            least = min_i64(least, group_limit(mount, line + strlen("0::"), "memory.max"));
        else if (first_version)
            least = min_i64(least, group_limit(memory_mount, first_version + strlen(":memory:"),
                                               "memory.limit_in_bytes"));
    }
    if (file)
        fclose(file);
    return least;
}

int64_t host_memory_bytes(void)
{
    return min_i64((int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
                   host_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

/* The number that a file starts with, or -1. */
static long cache_figure(const char *folder, int processor, const char *name)
{
    char path[PATH_MAX], word[32];
    text_format(path, sizeof path, "%s/cpu%d/cache/index3/%s", folder, processor, name);
    FILE *file = fopen(path, "re");
    long figure = file && fscanf(file, "%31s", word) == 1 ? strtol(word, NULL, 10) : -1;
    if (file)
        fclose(file);
    return figure;
}

/* sysconf would give that of a whole socket, of which a job or a virtual machine may have a small part. */
int64_t host_cache_bytes(const char *folder)
{
    cpu_set_t allowed, seen; /* a cache goes by the first processor that shares it */
    int64_t total_kib = 0;
    CPU_ZERO(&seen);
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    for (int processor = 0; processor < CPU_SETSIZE; processor++) {
        long first = CPU_ISSET(processor, &allowed) ? cache_figure(folder, processor, "shared_cpu_list") : -1;
        if (first < 0 || CPU_ISSET(first, &seen))
            continue;
        CPU_SET(first, &seen);
        total_kib += max_i64(cache_figure(folder, processor, "size"), 0);
    }
    return total_kib << 10;
}

int64_t host_assumed_cache_bytes(void)
{
    return max_i64(host_cache_bytes("/sys/devices/system/cpu"), 32 << 20);
}
