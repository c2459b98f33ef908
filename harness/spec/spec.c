#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/space/reals.h"
#include "harness/spec/reading.h"

static bool measure_nothing(const struct values *shape, struct footprint *footprint, struct error *error)
{
    (void)shape, (void)footprint, (void)error;
    return true;
}

static const struct workload user_workload = {.name = USER_WORKLOAD, .measure = measure_nothing};

const struct spec *spec_of(const struct variant *variant)
{
    return variant->workload == &user_workload ? (const struct spec *)variant : NULL;
}

static void spell_params(const struct variant *variant, const struct values *params, cJSON *record)
{
    const struct space *space = &((const struct spec *)variant)->space;
    cJSON *object = cJSON_AddObjectToObject(record, "params");
    for (int p = 0; p < params->count; p++) {
        struct datum value = space->parameters[p].values[params->items[p].number];
        json_set(object, params->items[p].name, datum_to_json(value));
        if (value.kind == DATUM_REAL)
            reals_mark(record, params->items[p].name);
    }
}

struct point spec_point(const struct spec *spec, const int levels[VALUES_MAX], uint64_t seed)
{
    struct point point = {.variant = &spec->variant, .shape = spec->shape, .pattern = "spec", .seed = seed};
    for (int p = 0; p < spec->space.parameter_count; p++)
        values_set(&point.params, spec->space.parameters[p].name, levels[p]);
    return point;
}

static bool read_problem_size(struct reader *reader, const cJSON *kernel)
{
    static const char *const names[] = {"size_x", "size_y", "size_z"};
    struct spec *spec = reader->spec;
    const cJSON *item;
    if (!read_member(reader, kernel, "ProblemSize", cJSON_Array | cJSON_Number | cJSON_String, OPTIONAL,
                     &item))
        return false;
    bool is_list = cJSON_IsArray(item);
    for (const cJSON *element = is_list ? item->child : item; element;
         element = is_list ? element->next : NULL) {
        int64_t size = 0;
        if (spec->problem_rank == 3)
            return REJECT(reader, element, "\"ProblemSize\" may have 3 sizes");
        if (!read_fixed_size(reader, element, &size))
            return false;
        values_set(&spec->shape, names[spec->problem_rank], size);
        spec->problem_size[spec->problem_rank++] = datum_integer(size);
    }
    return true;
}

static bool read_sizes(struct reader *reader, const cJSON *object, struct formula sizes[3])
{
    static const char *const axes[] = {"X", "Y", "Z"};
    for (int axis = 0; object && axis < 3; axis++) {
        const cJSON *item;
        if (!read_member(reader, object, axes[axis], cJSON_String | cJSON_Number, axis ? OPTIONAL : REQUIRED,
                         &item) ||
            !read_formula(reader, item, &sizes[axis]))
            return false;
    }
    return true;
}

/* The object's member, or else the fallback's. */
static bool inherit(struct reader *reader, const cJSON *object, const cJSON *fallback, const char *key,
                    int types, enum presence presence, const cJSON **member)
{
    return read_member(reader, json_member(object, key) ? object : fallback, key, types, presence, member);
}

/* The reference kernel takes from the tuned one what it does not give itself. */
static bool read_kernel(struct reader *reader, const cJSON *object, const cJSON *tuned,
                        struct spec_kernel *kernel)
{
    static const char *const divisor_keys[] = {"GridDivX", "GridDivY", "GridDivZ"};
    const cJSON *name, *local, *global, *member;
    int counts_blocks = reader->spec->variant.backends == BACKEND_CUDA;
    bool has_own_grid = object != tuned && json_member(object, "GlobalSize");
    bool has_own_block = json_member(object, "LocalSize") != NULL;
    kernel->divides_problem = reader->spec->problem_rank > 0 && !has_own_grid;
    if (!inherit(reader, object, tuned, "KernelName", cJSON_String, REQUIRED, &name) ||
        !inherit(reader, object, tuned, "KernelFile", cJSON_String, REQUIRED, &kernel->file_item) ||
        !inherit(reader, object, tuned, "LocalSize", cJSON_Object, REQUIRED, &local) ||
        !inherit(reader, object, tuned, "GlobalSize", cJSON_Object,
                 kernel->divides_problem ? OPTIONAL : REQUIRED, &global) ||
        !read_choice(reader, json_member(object, "GlobalSizeType") ? object : tuned, "GlobalSizeType",
                     WORDS("OpenCL", "CUDA"), OPTIONAL, &counts_blocks) ||
        !read_sizes(reader, local, kernel->local_size) || !read_sizes(reader, global, kernel->global_size) ||
        !inherit(reader, object, tuned, "SharedMemory", cJSON_Number | cJSON_String, OPTIONAL, &member) ||
        !read_formula(reader, member, &kernel->shared_bytes))
        return false;
    kernel->entry = name->valuestring;
    kernel->counts_blocks = counts_blocks;
    for (int axis = 0; axis < 3; axis++) {
        if (!inherit(reader, object, has_own_block ? object : tuned, divisor_keys[axis],
                     cJSON_Array | cJSON_String | cJSON_Number, OPTIONAL, &member) ||
            !read_formula(reader, member, &kernel->grid_divisors[axis]))
            return false;
        if (member && reader->spec->problem_rank == 0)
            return REJECT(reader, member, "\"%s\" divides \"ProblemSize\", which is missing",
                          divisor_keys[axis]);
    }
    return kernel->entry[0] || REJECT(reader, name, "\"KernelName\" is empty; name the kernel function");
}

static bool read_reference_kernel(struct reader *reader, const cJSON *kernel)
{
    struct spec *spec = reader->spec;
    const cJSON *object, *params = NULL, *item;
    if (!read_member(reader, kernel, "ReferenceKernel", cJSON_Object, OPTIONAL, &object) ||
        (object && (!read_kernel(reader, object, kernel, &spec->reference) ||
                    !read_member(reader, object, "Parameters", cJSON_Object, OPTIONAL, &params))))
        return false;
    cJSON_ArrayForEach (item, params) {
        int p = space_parameter_named(&spec->space, item->string);
        if (p < 0 || !datum_from_json(&spec->reference_params[p], item))
            return REJECT(reader, item, "\"%s\" must be a tuning parameter, with one value", item->string);
    }
    return true;
}

static bool add_option(struct reader *reader, const char *prefix, const char *text)
{
    char **place = reader->spec->options;
    while (*place)
        place++;
    if (place == reader->spec->options + SPEC_OPTIONS_MAX)
        return FAIL(reader->error, ERROR_INPUT, "there may be %d compiler options", SPEC_OPTIONS_MAX);
    if (asprintf(place, "%s%s", prefix, text) >= 0)
        return true;
    *place = NULL;
    return FAIL_MEMORY(reader->error);
}

/* Options for a host compiler or for nvcc, which real files carry, are left out. */
static bool read_options(struct reader *reader, const cJSON *kernel)
{
    const cJSON *list, *item;
    if (!read_member(reader, kernel, "CompilerOptions", cJSON_Array, OPTIONAL, &list))
        return false;
    cJSON_ArrayForEach (item, list) {
        const char *option = cJSON_GetStringValue(item);
        if (!option)
            return REJECT(reader, item, "a compiler option must be a string");
        if (!option[0] || (text_starts_with(option, "-O") && strlen(option) == 3) ||
            (text_starts_with(option, "-std=c++") && reader->spec->variant.backends != BACKEND_CUDA))
            continue;
        bool is_directory = text_starts_with(option, "-I");
        char *directory =
            is_directory ? spec_resolve(reader->spec, option + 2 + strspn(option + 2, " "), reader->error)
                         : NULL;
        bool ok =
            is_directory ? directory && add_option(reader, "-I", directory) : add_option(reader, "", option);
        free(directory);
        if (!ok)
            return blame(reader, item);
    }
    return true;
}

static bool read_spec(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *space, *kernel;
    int is_cuda = 0;
    if (!read_member(reader, spec->file.root, "ConfigurationSpace", cJSON_Object, REQUIRED, &space) ||
        !read_configuration_space(reader, space) ||
        !read_member(reader, spec->file.root, "KernelSpecification", cJSON_Object, REQUIRED, &kernel) ||
        !read_choice(reader, kernel, "Language", WORDS("OpenCL", "CUDA"), REQUIRED, &is_cuda))
        return false;
    const char *slash = strrchr(spec->path, '/');
    spec->variant = (struct variant){.workload = &user_workload,
                                     .name = json_text(kernel, "KernelName"),
                                     .idea = "",
                                     .file = slash ? slash + 1 : spec->path,
                                     .backends = is_cuda ? BACKEND_CUDA : BACKEND_OPENCL,
                                     .describe = spec_describe,
                                     .spell_params = spell_params};
    return read_problem_size(reader, kernel) && read_kernel(reader, kernel, kernel, &spec->kernel) &&
           read_reference_kernel(reader, kernel) && read_options(reader, kernel) &&
           read_arguments(reader, kernel) && read_expectations(reader, kernel);
}

struct spec *spec_load(const char *path, struct error *error)
{
    struct spec *spec = allocate(1, sizeof *spec, error);
    if (!spec)
        return NULL;
    text_copy(spec->path, sizeof spec->path, path);
    if (json_file_load(&spec->file, spec->path, error) && read_spec(&(struct reader){spec, error}))
        return spec;
    spec_destroy(spec);
    return NULL;
}

static void release_kernel(struct spec_kernel *kernel)
{
    for (int axis = 0; axis < 3; axis++) {
        expression_destroy(kernel->local_size[axis].expression);
        expression_destroy(kernel->global_size[axis].expression);
        expression_destroy(kernel->grid_divisors[axis].expression);
    }
    expression_destroy(kernel->shared_bytes.expression);
    free(kernel->text);
}

void spec_destroy(struct spec *spec)
{
    if (!spec)
        return;
    for (int i = 0; i < spec->argument_count; i++) {
        expression_destroy(spec->arguments[i].formula.expression);
        fill_release(&spec->arguments[i].fill);
        fill_release(&spec->arguments[i].expected);
    }
    for (int i = 0; i < spec->condition_count; i++)
        expression_destroy(spec->conditions[i].expression);
    for (char **option = spec->options; *option; option++)
        free(*option);
    release_kernel(&spec->kernel);
    release_kernel(&spec->reference);
    free(spec->conditions);
    space_release(&spec->space);
    json_file_destroy(&spec->file);
    free(spec);
}
