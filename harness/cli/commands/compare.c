#include <inttypes.h>
#include <math.h>

#include "harness/base/text.h"
#include "harness/cli/flags.h"
#include "harness/cli/progress.h"
#include "harness/cli/tally.h"
#include "harness/run/comparison.h"

struct display {
    const struct variant_list *variants;
    bool is_json;
    struct progress progress;
    struct tally tally;
    struct score {
        int64_t right, unchecked, unsupported, failed;
        char device[160], reason[256];
    } scores[VARIANTS_MAX];
};

static bool show(const cJSON *record, void *context, struct error *error)
{
    struct display *display = context;
    enum status status = status_of(record);
    struct score *score = display->scores;
    while (!text_equal(display->variants->items[score - display->scores]->name, json_text(record, "variant")))
        score++;
    ++*(status == STATUS_OK ? (text_equal(json_text(record, "verification"), "unverified") ? &score->unchecked
                                                                                           : &score->right)
        : status == STATUS_UNSUPPORTED ? &score->unsupported
                                       : &score->failed);
    text_copy(score->device, sizeof score->device, json_text(record, "device"));
    if (status == STATUS_UNSUPPORTED)
        text_copy(score->reason, sizeof score->reason, json_text(record, "message"));
    tally_add(&display->tally, record);

    progress_hide(&display->progress);
    if (display->is_json && !json_print_line(stdout, record, error))
        return false;
    if (!display->is_json && status != STATUS_OK && status != STATUS_UNSUPPORTED)
        text_printf(stdout, "%s: %s, pattern %s, seed %.0f: %s\n", json_text(record, "status"),
                    point_describe(record).text, json_text(record, "pattern"), json_number(record, "seed"),
                    json_text(record, "message"));
    display->progress.done++;
    progress_show(&display->progress);
    return true;
}

static bool print_scores(const struct display *display, struct error *error)
{
    struct sheet sheet = {0};
    sheet_text_column(&sheet, "Variant");
    sheet_text_column(&sheet, "Device");
    sheet_number_column(&sheet, "Right");
    sheet_number_column(&sheet, "No reference");
    sheet_number_column(&sheet, "Failed");
    sheet_number_column(&sheet, "Unsupported");
    sheet_text_column(&sheet, "Why it ran no case");
    for (int v = 0; v < display->variants->count; v++) {
        const struct score *score = &display->scores[v];
        sheet_cell(&sheet, "%s", display->variants->items[v]->name);
        sheet_cell(&sheet, "%s", score->device);
        sheet_cell(&sheet, "%" PRId64, score->right);
        sheet_number(&sheet, score->unchecked ? (double)score->unchecked : NAN, 0, "");
        sheet_cell(&sheet, "%" PRId64, score->failed);
        sheet_cell(&sheet, "%" PRId64, score->unsupported);
        sheet_cell(&sheet, "%s", score->right + score->unchecked + score->failed ? "" : score->reason);
    }
    return sheet_finish(&sheet, stdout, error);
}

/* Without sizes on the command line: the file's awkward shapes, or its own, or the workload's awkward ones.
 */
static bool choose_shapes(const struct invocation *invocation, cJSON *definition, struct error *error)
{
    for (int i = 0; i < invocation->option_count; i++)
        if (invocation->options[i].is_dimension)
            return true;
    json_set(definition, "shape",
             cJSON_Duplicate(
                 json_member(definition, json_member(definition, "awkward") ? "awkward" : "shape"), true));
    if (json_member(definition, "shape") || steps_are_in(definition))
        return true;
    const struct workload *workload =
        workload_find(cJSON_GetStringValue(json_member(definition, "workload")), error);
    cJSON *shapes = cJSON_AddArrayToObject(definition, "shape");
    for (const char *const *shape = workload ? workload->awkward : NULL; shape && *shape; shape++)
        cJSON_AddItemToArray(shapes, cJSON_Parse(*shape));
    return workload != NULL;
}

static struct experiment *define(const struct invocation *invocation, struct error *error)
{
    bool has_file = invocation->operand_count > 0 && text_ends_with(invocation->operands[0], ".json");
    cJSON *definition = flags_definition(invocation, has_file ? invocation->operands[0] : NULL, error);
    if (invocation->operand_count > has_file && !option_is_given(invocation, "variant") && definition)
        json_set(definition, "variants", cJSON_CreateArray());
    for (int i = has_file; definition && i < invocation->operand_count; i++)
        cJSON_AddItemToArray(json_member(definition, "variants"),
                             cJSON_CreateString(invocation->operands[i]));
    const cJSON *culprit;
    bool ok = definition &&
              (!json_member(definition, "parts") ||
               FAIL(error, ERROR_INPUT, "that experiment has parts; compare one --workload at a time")) &&
              choose_shapes(invocation, definition, error);
    struct experiment *experiment = ok ? experiment_create(definition, &culprit, error) : NULL;
    cJSON_Delete(definition);
    return experiment;
}

static bool compare(const struct invocation *invocation, struct error *error)
{
    struct experiment *experiment = define(invocation, error);
    if (!experiment)
        return false;
    bool any_pattern = !option_is_given(invocation, "pattern");
    struct display display = {.variants = &experiment->variants,
                              .is_json = option_is_given(invocation, "json"),
                              .progress = progress_start(comparison_case_count(experiment, any_pattern))};
    bool ok = comparison_run(experiment, any_pattern, show, &display, error);
    progress_hide(&display.progress);
    ok = ok && (display.is_json || print_scores(&display, error)) && tally_verdict(&display.tally, error);
    experiment_destroy(experiment);
    return ok;
}

static const struct option options[] = {
    OPTION_WORKLOAD,
    {"variant", "NAME", "the same as naming it (default: all)", 0},
    OPTION_SET,
    {"pattern", "NAME", "only this kind of input (default: each)", 0},
    OPTION_DEVICE,
    OPTION_SEED,
    OPTION_TIMEOUT,
    OPTION_JSON,
    {0},
};

const struct command compare_command = {
    .name = "compare",
    .summary = "Check variants against the reference and each other, on awkward shapes or a given one",
    .operands = "[LADDER.json] [VARIANT...]",
    .max_operands = ANY_NUMBER,
    .options = options,
    .takes_shape = true,
    .run = compare,
};
