#include "harness/device/profiler.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/device/counters.h"
#include "harness/device/toolkit.h"

static bool is_in(const char *directory, size_t length, struct path *program)
{
    text_format(program->text, sizeof program->text, "%.*s/ncu", (int)length, directory);
    return length > 0 && access(program->text, X_OK) == 0;
}

bool profiler_find(struct path *program, struct error *error)
{
    for (const char *rest = getenv("PATH"); rest && *rest; rest += *rest == ':') {
        size_t length = strcspn(rest, ":");
        if (is_in(rest, length, program))
            return true;
        rest += length;
    }
    struct path tools = path_join(toolkit_find()->home, "bin");
    return (toolkit_find()->home[0] && is_in(tools.text, strlen(tools.text), program)) ||
           FAIL(
               error, ERROR_INPUT,
               "--profile needs a CUDA device and NVIDIA's Nsight Compute, but there is no ncu on PATH or in "
               "the CUDA Toolkit; install it, or leave out --profile");
}

/* The command's own complaint says more than ncu's, which only gives its exit status. */
static void explain_failure(const char *output, int status, struct error *error)
{
    const char *line = strstr(output, "harness: ");
    line = line ? line : strstr(output, "==ERROR== ");
    if (strstr(output, "ERR_NVGPUCTRPERM"))
        FAIL(error, ERROR_INPUT,
             "--profile: this user may not read the card's counters (ERR_NVGPUCTRPERM); run as root, or have "
             "the nvidia module loaded with NVreg_RestrictProfilingToAdminUsers=0");
    else if (line)
        FAIL(error, ERROR_SYSTEM, "under ncu: %.*s", (int)strcspn(strchr(line, ' ') + 1, "\n"),
             strchr(line, ' ') + 1);
    else if (status != 0)
        FAIL(error, ERROR_SYSTEM, "ncu failed: %.*s", (int)strcspn(output, "\n"), output);
    else
        FAIL(error, ERROR_SYSTEM, "Nsight Compute saw no CUDA kernel");
}

cJSON *profiler_run(char *const *command, bool keeps_caches, struct error *error)
{
    struct path program;
    if (!profiler_find(&program, error))
        return NULL;
    struct counter_names metrics = counters_wanted();
    struct short_text launches = text_count(PROFILED_LAUNCHES_MAX);
    /* clang-format off */
    char *arguments[32] = {"env", "LC_ALL=C", program.text, /* its numbers follow the locale */
        "--clock-control", "none", "--cache-control", keeps_caches ? "none" : "all",
        "--profile-from-start", "off", "--launch-count", launches.text, "--metrics", metrics.text,
        "--target-processes", "application-only", "--apply-rules", "no",
        "--csv", "--page", "raw", "--print-units", "base", "--print-kernel-base", "function"};
    /* clang-format on */
    for (size_t i = 0; i + 1 < COUNT_OF(arguments); i++)
        if (!arguments[i] && *command)
            arguments[i] = *command++;
    int status;
    char *output = process_output(arguments, &status, error);
    cJSON *kernels = output ? counters_parse(output, error) : NULL;
    if (kernels && (status != 0 || !kernels->child)) {
        explain_failure(output, status, error);
        cJSON_Delete(kernels);
        kernels = NULL;
    }
    free(output);
    return kernels;
}

void profiler_count(bool is_on)
{
    int (*call)(void) = NULL;
    if (library_load((const char *const[]){"libcuda.so.1", NULL},
                     &(struct library_symbol){is_on ? "cuProfilerStart" : "cuProfilerStop", &call}, 1,
                     &(struct error){0}))
        call();
}
