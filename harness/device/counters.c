#include "harness/device/counters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/csv.h"
#include "harness/base/text.h"

#define TIME_NS "gpu__time_duration.sum"
#define OF_PEAK ".avg.pct_of_peak_sustained_elapsed"
#define STALL_PREFIX "smsp__average_warps_issue_stalled_"
#define STALL_SUFFIX "_per_issue_active.ratio"

/* Each figure is a metric's mean over the launches, weighted by another, or its sum over that of another. */
static const struct figure {
    const char *key, *metric, *weight;
    bool is_ratio;
} FIGURES[] = {
    {"memory_percent", "gpu__dram_throughput" OF_PEAK, TIME_NS, false},
    {"l2_percent", "lts__throughput" OF_PEAK, TIME_NS, false},
    {"l1_percent", "l1tex__throughput" OF_PEAK, TIME_NS, false},
    {"occupancy_percent", "sm__warps_active.avg.pct_of_peak_sustained_active", TIME_NS, false},
    {"tensor_percent", "sm__pipe_tensor_cycles_active" OF_PEAK, TIME_NS, false},
    {"load_efficiency_percent", "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.pct",
     "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", false},
    {"store_efficiency_percent", "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.pct",
     "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", false},
    {"bank_conflict_percent", "l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
     "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum", true},
};

struct counter_names counters_wanted(void)
{
    struct counter_names names = {TIME_NS ",regex:^" STALL_PREFIX ".*" STALL_SUFFIX "$"};
    for (const struct figure *figure = FIGURES; figure < FIGURES + COUNT_OF(FIGURES); figure++) {
        text_append(names.text, sizeof names.text, ",%s", figure->metric);
        if (!text_equal(figure->weight, TIME_NS))
            text_append(names.text, sizeof names.text, ",%s", figure->weight);
    }
    return names;
}

/* NAN for "n/a". Thousands may be set apart by commas. */
static double number_in(const char *cell)
{
    char digits[64] = "";
    for (size_t length = 0; *cell && length + 1 < sizeof digits; cell++)
        if (*cell != ',')
            digits[length++] = *cell;
    double number;
    text_to_number(digits, &number);
    return number;
}

/* {kernel: [{metric: value} for each launch]} */
static bool read_launches(const char *table, cJSON *kernels, struct error *error)
{
    struct csv_row *heading = allocate(2, sizeof *heading, error), *row = heading + 1;
    struct csv_line line = csv_begin(table);
    if (heading && csv_next_line(&line))
        csv_split(heading, line.start, line.end, ',');
    while (heading && csv_next_line(&line)) {
        csv_split(row, line.start, line.end, ',');
        if (!row->is_first_quoted || isnan(number_in(csv_cell(row, 0))))
            continue; /* the units, or a message */
        cJSON *launch = cJSON_CreateObject();
        const char *name = "";
        for (int i = 0; i < heading->count; i++)
            if (text_equal(heading->cells[i], "Kernel Name"))
                name = csv_cell(row, i);
            else
                cJSON_AddNumberToObject(launch, heading->cells[i], number_in(csv_cell(row, i)));
        cJSON *launches = json_member(kernels, name);
        cJSON_AddItemToArray(launches ? launches : cJSON_AddArrayToObject(kernels, name), launch);
    }
    free(heading);
    return heading != NULL;
}

/* `weight` may be NULL. */
static double sum_of(const cJSON *launches, const char *metric, const char *weight)
{
    double sum = 0;
    const cJSON *launch;
    cJSON_ArrayForEach (launch, launches)
        sum += json_number(launch, metric) * (weight ? json_number(launch, weight) : 1);
    return sum;
}

/* A warp that is "selected" issues an instruction, so that counts as time but not as a stall. */
static void add_leading_stall(cJSON *kernel, const cJSON *launches)
{
    char leader[64] = "";
    double total = 0, most = 0;
    const cJSON *metric;
    cJSON_ArrayForEach (metric, launches->child) {
        if (!text_starts_with(metric->string, STALL_PREFIX) || !text_ends_with(metric->string, STALL_SUFFIX))
            continue;
        const char *reason = metric->string + strlen(STALL_PREFIX);
        double warps = fmax(sum_of(launches, metric->string, TIME_NS), 0);
        total += warps;
        if (warps > most && !text_equal(reason, "selected" STALL_SUFFIX)) {
            most = warps;
            text_format(leader, sizeof leader, "%.*s", (int)(strlen(reason) - strlen(STALL_SUFFIX)), reason);
        }
    }
    if (most > 0)
        cJSON_AddStringToObject(kernel, "stall", leader);
    json_add_figure(kernel, "stall_percent", 100 * most / total);
}

static cJSON *summarise(const cJSON *launches)
{
    cJSON *kernel = cJSON_CreateObject();
    cJSON_AddStringToObject(kernel, "kernel", launches->string);
    cJSON_AddNumberToObject(kernel, "launches", cJSON_GetArraySize(launches));
    json_add_figure(kernel, "time_ms", sum_of(launches, TIME_NS, NULL) * 1e-6);
    for (const struct figure *figure = FIGURES; figure < FIGURES + COUNT_OF(FIGURES); figure++)
        json_add_figure(kernel, figure->key,
                        (figure->is_ratio ? 100 * sum_of(launches, figure->metric, NULL)
                                          : sum_of(launches, figure->metric, figure->weight)) /
                            sum_of(launches, figure->weight, NULL));
    add_leading_stall(kernel, launches);
    return kernel;
}

cJSON *counters_parse(const char *output, struct error *error)
{
    const char *table = strstr(output, "\"ID\",\"Process ID\"");
    cJSON *kernels = cJSON_CreateObject(), *summaries = cJSON_CreateArray(), *launches;
    bool ok =
        ((kernels && summaries) || FAIL_MEMORY(error)) && (!table || read_launches(table, kernels, error));
    cJSON_ArrayForEach (launches, kernels)
        cJSON_AddItemToArray(summaries, summarise(launches));
    cJSON_Delete(kernels);
    if (!ok)
        cJSON_Delete(summaries);
    return ok ? summaries : NULL;
}
