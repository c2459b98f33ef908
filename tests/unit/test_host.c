/* The host's name and memory, as other machines tell them. */
#include <ftw.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/text.h"
#include "harness/device/host.h"
#include "tests/unit/testing.h"

static char directory[] = "/tmp/test-host-XXXXXX";

static void put(const char *path, const char *text)
{
    struct error error;
    require(directory_make_for(path, &error) && file_write(path, text, strlen(text), &error));
}

static void assert_name(const char *cpuinfo, const char *expected)
{
    char name[160];
    put("./cpuinfo", cpuinfo);
    host_processor_name("cpuinfo", name, sizeof name);
    assert_string_equal(name, expected);
}

static void processors_have_their_names(void **state)
{
    (void)state;
    assert_name("processor\t: 0\nmodel\t\t: 49\nmodel name\t: AMD EPYC 7742\n", "AMD EPYC 7742");
    assert_name("processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: 0xd4f\n",
                "Arm Neoverse V2");
    assert_name("processor\t: 0\nmodel name\t: ARMv8 Processor rev 1 (v8l)\nCPU implementer\t: 0x41\nCPU "
                "part\t: 0xd42\n\n"
                "processor\t: 1\nmodel name\t: ARMv8 Processor rev 1 (v8l)\n",
                "Arm Cortex-A78AE");
    assert_name("CPU implementer\t: 0x48\nCPU part\t: 0xd4f\n", "Arm implementer 0x48 part 0xd4f");
}

static void assert_limit(const char *groups, int64_t expected)
{
    put("./groups", groups);
    assert_int_equal(host_memory_limit("groups", "mount"), expected);
}

static void the_least_limit_of_a_group_and_its_parents_holds(void **state)
{
    (void)state;
    assert_limit("0::/\n", INT64_MAX);
    put("mount/slurm/job/memory.max", "4000\n");
    put("mount/slurm/job/step/memory.max", "max\n");
    assert_limit("0::/slurm/job/step\n", 4000);
    assert_limit("0::/slurm/other\n", INT64_MAX);
    put("mount/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("mount/memory/job/memory.limit_in_bytes", "3000\n");
    assert_limit("5:cpu,cpuacct:/\n4:memory:/job/step\n0::/\n", 3000);
    put("mount/memory/memory.limit_in_bytes", "2000\n");
    assert_limit("4:memory:/docker/unseen\n", 2000);
}

static void a_cache_counts_once_and_only_if_its_processors_are_ours(void **state)
{
    (void)state;
    cpu_set_t allowed;
    assert_int_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    assert_int_equal(host_cache_bytes("cpus"), 0);
    for (int cpu = 0, left = CPU_COUNT(&allowed) + 1; left > 0; cpu++) {
        char path[64];
        bool is_ours = CPU_ISSET(cpu, &allowed);
        left -= is_ours || left == 1;
        text_format(path, sizeof path, "cpus/cpu%d/cache/index3/size", cpu);
        put(path, "32768K\n");
        text_format(path, sizeof path, "cpus/cpu%d/cache/index3/shared_cpu_list", cpu);
        put(path, is_ours ? "0-7,64-71\n" : "8-15\n");
    }
    assert_int_equal(host_cache_bytes("cpus"), 32 << 20);
}

static void slurm_gives_mebibytes_for_a_node_or_a_processor(void **state)
{
    (void)state;
    setenv("SLURM_MEM_PER_CPU", "1000", 1);
    setenv("SLURM_CPUS_ON_NODE", "4", 1);
    assert_limit("", 4000ll << 20);
    setenv("SLURM_MEM_PER_NODE", "512", 1);
    assert_limit("", 512 << 20);
    unsetenv("SLURM_MEM_PER_CPU");
    setenv("SLURM_MEM_PER_NODE", "0", 1);
    assert_limit("", INT64_MAX);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(processors_have_their_names),
        cmocka_unit_test(the_least_limit_of_a_group_and_its_parents_holds),
        cmocka_unit_test(a_cache_counts_once_and_only_if_its_processors_are_ours),
        cmocka_unit_test(slurm_gives_mebibytes_for_a_node_or_a_processor),
    };
    unsetenv("SLURM_MEM_PER_NODE");
    unsetenv("SLURM_MEM_PER_CPU");
    if (!mkdtemp(directory) || chdir(directory) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failures;
}
