#include "harness/cli/flags.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

/* "1,2,3" as a list of numbers. */
static cJSON *parse_list(const char *name, const char *text, struct error *error)
{
    cJSON *list = cJSON_CreateArray();
    for (const char *rest = text;; rest++) {
        char digits[32];
        size_t length = strcspn(rest, ",");
        int64_t value;
        text_copy(digits, length < sizeof digits ? length + 1 : 1, rest);
        if (!text_to_integer(digits, &value)) {
            FAIL(error, ERROR_INPUT, "%s is \"%s\"; give a whole number below 10^15", name, text);
            cJSON_Delete(list);
            return NULL;
        }
        cJSON_AddItemToArray(list, cJSON_CreateNumber((double)value));
        rest += length;
        if (!*rest)
            return list;
    }
}

static cJSON *ensure_object(cJSON *definition, const char *key)
{
    return json_member(definition, key) ? json_member(definition, key)
                                        : cJSON_AddObjectToObject(definition, key);
}

/* Words may have commas, so they make no list but "all". */
static cJSON *parse_words(const struct given_option *option)
{
    cJSON *list = cJSON_CreateArray();
    for (const char *const *word = option->worded->words; text_equal(option->value, "all") && *word; word++)
        cJSON_AddItemToArray(list, cJSON_CreateString(*word));
    if (list && !list->child)
        cJSON_AddItemToArray(list, cJSON_CreateString(option->value));
    return list;
}

static bool apply_dimension(cJSON *definition, const struct given_option *option, struct error *error)
{
    cJSON *list = option->worded ? parse_words(option) : parse_list(option->name, option->value, error);
    cJSON *shape = ensure_object(definition, "shape");
    if (!list)
        return false;
    bool is_list = cJSON_IsArray(shape);
    for (cJSON *object = is_list ? shape->child : shape; object; object = is_list ? object->next : NULL)
        json_set(object, option->name, cJSON_Duplicate(list, true));
    cJSON_Delete(list);
    return true;
}

/* A spec's parameters may be reals, booleans and texts too. */
static cJSON *parse_values(const char *text)
{
    cJSON *list = cJSON_CreateArray();
    for (const char *rest = text; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        char word[DATUM_TEXT_BYTES];
        text_format(word, sizeof word, "%.*s", (int)strcspn(rest, ","), rest);
        cJSON *item = cJSON_ParseWithOpts(word, NULL, true);
        cJSON_AddItemToArray(list, item ? item : cJSON_CreateString(word));
    }
    return list;
}

static bool apply_setting(cJSON *params, const char *setting, bool is_of_spec, struct error *error)
{
    char name[VALUE_NAME_BYTES];
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting || (size_t)(equals - setting) >= sizeof name)
        return FAIL(error, ERROR_INPUT, "--set is \"%s\"; write it as NAME=VALUE", setting);
    text_copy(name, (size_t)(equals - setting) + 1, setting);
    cJSON *values = text_equal(equals + 1, "all") ? cJSON_CreateString("all")
                    : is_of_spec                  ? parse_values(equals + 1)
                                                  : parse_list(name, equals + 1, error);
    if (values)
        json_set(params, name, values);
    return values != NULL;
}

static bool apply_number(const struct invocation *invocation, const char *option, cJSON *definition,
                         const char *key, struct error *error)
{
    double value = 0;
    if (!option_number(invocation, option, &value, error))
        return false;
    if (option_is_given(invocation, option))
        json_set(definition, key, cJSON_CreateNumber(value));
    return true;
}

bool flags_apply_method(const struct invocation *invocation, cJSON *definition, struct error *error)
{
    if (option_is_given(invocation, "cache"))
        json_set(definition, "cache", cJSON_CreateString(option_text(invocation, "cache")));
    if (option_is_given(invocation, "profile"))
        json_set(definition, "profile", cJSON_CreateTrue());
    return apply_number(invocation, "samples", definition, "samples", error) &&
           apply_number(invocation, "warm-up", definition, "warm_up", error);
}

bool flags_apply(const struct invocation *invocation, cJSON *definition, struct error *error)
{
    static const char *const texts[] = {"workload", "device", "pattern"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (option_is_given(invocation, texts[i]))
            json_set(definition, texts[i], cJSON_CreateString(option_text(invocation, texts[i])));
    if (option_is_given(invocation, "sweep"))
        json_set(definition, "sweep", cJSON_CreateTrue());
    if (option_is_given(invocation, "variant"))
        json_set(definition, "variants", cJSON_CreateArray());
    for (int i = 0; i < invocation->option_count; i++) {
        const struct given_option *option = &invocation->options[i];
        if (text_equal(option->name, "variant"))
            cJSON_AddItemToArray(json_member(definition, "variants"), cJSON_CreateString(option->value));
        if ((option->is_dimension && !apply_dimension(definition, option, error)) ||
            (text_equal(option->name, "set") &&
             !apply_setting(ensure_object(definition, "params"), option->value, steps_are_in(definition),
                            error)))
            return false;
    }
    return flags_apply_method(invocation, definition, error) &&
           apply_number(invocation, "seed", definition, "seed", error) &&
           apply_number(invocation, "sample-seconds", definition, "sample_seconds", error) &&
           apply_number(invocation, "timeout", definition, "timeout_seconds", error);
}

/* The file is checked alone first, while its errors can still be given a position. */
static cJSON *check_definition(const struct json_file *file, struct error *error)
{
    const cJSON *culprit = json_member(file->root, "file"), *table = json_member(file->root, "table");
    bool ok = !culprit || FAIL(error, ERROR_INPUT, "\"file\" is the log's own key; leave it out");
    if (ok && steps_are_in(file->root))
        cJSON_AddStringToObject(file->root, "file", file->path);
    struct experiment *alone = ok ? experiment_create(file->root, &culprit, error) : NULL;
    ok = alone && (!table || view_find(table->valuestring, error));
    if (!ok && (alone || culprit))
        json_file_blame(file, alone ? table : culprit, error);
    experiment_destroy(alone);
    return ok ? cJSON_Duplicate(file->root, true) : NULL;
}

/* A spec is a ladder of one step. */
static cJSON *load_definition(const char *path, struct error *error)
{
    struct json_file file;
    cJSON *definition = NULL;
    bool ok = json_file_load(&file, path, error);
    if (ok && json_member(file.root, "KernelSpecification")) {
        definition = cJSON_CreateObject();
        cJSON_AddStringToObject(definition, "spec", basename(path));
        cJSON_AddStringToObject(definition, "file", path);
    } else if (ok) {
        definition = check_definition(&file, error);
    }
    json_file_destroy(&file);
    return definition;
}

cJSON *flags_definition(const struct invocation *invocation, const char *path, struct error *error)
{
    const char *name = option_text(invocation, "workload");
    struct path logged = {""};
    if (!path && name && !workload_is_built_in(name) &&
        !logged_ladder_file(option_text(invocation, "db"), name, &logged, error))
        return NULL;
    path = logged.text[0] ? logged.text : path;
    cJSON *definition = path ? load_definition(path, error) : cJSON_CreateObject();
    if (!definition && logged.text[0])
        error_prefix(error, "the log's file for %s", name);
    if (!definition || flags_apply(invocation, definition, error))
        return definition;
    cJSON_Delete(definition);
    return NULL;
}

struct experiment *flags_experiment(const struct invocation *invocation, const char *path,
                                    struct error *error)
{
    const cJSON *culprit;
    cJSON *definition = flags_definition(invocation, path, error);
    struct experiment *experiment = definition ? experiment_create(definition, &culprit, error) : NULL;
    cJSON_Delete(definition);
    return experiment;
}

static bool read_size(const char *text, struct values *shape, struct error *error)
{
    char name[VALUE_NAME_BYTES];
    const char *equals = strchr(text, '=');
    int64_t size;
    if (!equals || !text_to_integer(equals + 1, &size) || shape->count == VALUES_MAX)
        return FAIL(error, ERROR_INPUT, "--shape is \"%s\"; write it as NAME=SIZE", text);
    text_format(name, sizeof name, "%.*s", (int)(equals - text), text);
    values_set(shape, name, size);
    return true;
}

bool flags_shape(const struct invocation *invocation, struct values *given, struct error *error)
{
    given->count = 0;
    for (int i = 0; i < invocation->option_count; i++) {
        int64_t value = 0;
        const struct given_option *option = &invocation->options[i];
        if (text_equal(option->name, "shape") && !read_size(option->value, given, error))
            return false;
        if (!option->is_dimension)
            continue;
        if (option->worded ? !dimension_read_word(option->worded, option->value, &value, error)
                           : !option_integer(invocation, option->name, 0, JSON_MAX_INTEGER, &value, error))
            return false;
        values_set_word(given, option->name, value, option->worded ? option->value : NULL);
    }
    return true;
}

bool flags_variants(const struct invocation *invocation, const struct workload *workload,
                    struct variant_list *variants, struct error *error)
{
    for (int i = 0; i < invocation->option_count; i++)
        if (text_equal(invocation->options[i].name, "variant") &&
            !variant_list_add(variants, workload, invocation->options[i].value, error))
            return false;
    return true;
}

bool flags_params(const struct invocation *invocation, bool is_of_spec, cJSON *params, struct error *error)
{
    for (int i = 0; i < invocation->option_count; i++)
        if (text_equal(invocation->options[i].name, "set") &&
            !apply_setting(params, invocation->options[i].value, is_of_spec, error))
            return false;
    return true;
}

bool flags_settings(const struct invocation *invocation, struct values *params, struct error *error)
{
    cJSON *settings = cJSON_CreateObject();
    bool ok = flags_params(invocation, false, settings, error);
    for (const cJSON *setting = settings ? settings->child : NULL; ok && setting; setting = setting->next) {
        int64_t value = 0;
        ok = (cJSON_GetArraySize(setting) == 1 && json_to_integer(setting->child, &value) &&
              params->count < VALUES_MAX) ||
             FAIL(error, ERROR_INPUT, "--set %s needs one number here", setting->string);
        if (ok)
            values_set(params, setting->string, value);
    }
    cJSON_Delete(settings);
    return ok;
}

bool flags_request(const struct invocation *invocation, struct choice_request *request, struct error *error)
{
    request->variant = option_text(invocation, "variant");
    request->device_id = option_text(invocation, "device");
    request->db_path = option_text(invocation, "db");
    return flags_settings(invocation, &request->params, error);
}

void flags_name_choice(const struct choice *choice)
{
    fprintf(stderr, "using %s%s%s on %s, %s%s\n", choice->point.variant->name,
            choice->point.params.count ? " " : "", values_describe(&choice->point.params).text,
            choice->device.id, choice->device.name, choice->is_from_log ? " (the fastest in the log)" : "");
}

bool flags_choose(const struct invocation *invocation, const struct workload *workload,
                  const struct values *shape, struct choice *choice, struct error *error)
{
    struct choice_request request = {.workload = workload, .shape = *shape};
    if (!flags_request(invocation, &request, error) || !choose_point(&request, choice, error))
        return false;
    flags_name_choice(choice);
    return true;
}

struct run_labels flags_labels(const struct invocation *invocation)
{
    return (struct run_labels){.tag = option_text(invocation, "tag"),
                               .note = option_text(invocation, "note")};
}

/* An id stands for the name of this machine's device. Other text is part of a name, and leaves `device`
 * zeroed. */
static bool read_device_filter(const struct invocation *invocation, struct device_info *device,
                               const char **name, struct error *error)
{
    const char *text = option_text(invocation, "device");
    struct error not_an_id;
    if (!text || text_equal(text, "auto"))
        return true;
    bool is_id = device_id_check(text, &not_an_id) && (strchr(text, ':') || text_equal(text, "cpu") ||
                                                       command_has_option(invocation->command, "shape"));
    *name = is_id ? device->name : text;
    return !is_id || device_find(text, 0, device, error);
}

/* Sets *logged for a user's workload. */
static const struct workload *find_workload(const struct invocation *invocation,
                                            struct logged_ladder **logged, struct error *error)
{
    struct filter filter;
    struct store *store = flags_filter(invocation, &filter, error)
                              ? store_open(option_text(invocation, "db"), STORE_READ, error)
                              : NULL;
    filter.device[0] = '\0'; /* views match a device by its label */
    bool ok = store && logged_ladder_load(store, &filter, logged, error);
    store_close(store);
    const struct workload *workload = !ok       ? NULL
                                      : *logged ? &(*logged)->user.workload
                                                : workload_find(filter.workload, error);
    if (ok && !workload)
        FAIL(error, ERROR_INPUT, "%s, or a ladder of yours that has a time in the log", error->message);
    return workload;
}

bool flags_view_scope(const struct invocation *invocation, enum results_scope scope,
                      struct view_source *source, struct error *error)
{
    *source = (struct view_source){0};
    struct view_request *request = &source->request;
    struct logged_ladder *logged = NULL;
    const struct workload *workload = find_workload(invocation, &logged, error);
    struct values given = {0};
    bool ok = workload && flags_shape(invocation, &given, error) &&
              workload_complete_shape(workload, &given, &request->shape, error) &&
              flags_variants(invocation, workload, &request->variants, error) &&
              read_device_filter(invocation, &source->device, &request->device, error);
    if (scope == RESULTS_BEST_AT_SHAPE && given.count == 0)
        scope = RESULTS_BEST_AT_MAIN_SHAPE;
    request->db_path = option_text(invocation, "db");
    request->results = source->results =
        ok ? results_load_scope(request->db_path, workload, scope, &request->shape, error) : NULL;
    if (!source->results) {
        logged_ladder_destroy(logged);
        return false;
    }
    source->results->logged = logged;
    if (given.count == 0)
        request->shape = results_main_shape(source->results);
    return true;
}

bool flags_view(const struct invocation *invocation, struct view_source *source, struct error *error)
{
    return flags_view_scope(invocation, RESULTS_ALL, source, error);
}

bool flags_filter(const struct invocation *invocation, struct filter *filter, struct error *error)
{
    *filter = (struct filter){.workload = option_text(invocation, "workload"),
                              .pattern = option_text(invocation, "pattern")};
    for (int i = 0; i < invocation->option_count; i++) {
        const struct given_option *option = &invocation->options[i];
        if (text_equal(option->name, "variant") && !text_equal(option->value, "all"))
            text_append(filter->variants, sizeof filter->variants, "%s%s", filter->variants[0] ? "," : "",
                        option->value);
    }
    struct device_info device = {0};
    const char *name = "";
    if (!read_device_filter(invocation, &device, &name, error))
        return false;
    text_copy(filter->device, sizeof filter->device, name);
    filter->backend = device.backend ? backend_name(device.backend) : NULL;
    return flags_shape(invocation, &filter->shape, error);
}
