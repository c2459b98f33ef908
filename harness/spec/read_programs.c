/* The tuned kernel, the reference and the checking kernel: their launches and compiler options. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

/* An object takes what it does not give itself from the next: a launch from its program, and a reference or
 * a checker from the tuned kernel. */
struct heir {
    const cJSON *object;
    const struct heir *next;
};

/* The first object that has one of the keys, or else the heir's own. */
static const cJSON *owner(const struct heir *heir, const char *key, const char *other_key)
{
    for (const struct heir *at = heir; at; at = at->next)
        if (json_member(at->object, key) || (other_key && json_member(at->object, other_key)))
            return at->object;
    return heir->object;
}

static bool inherit(struct reader *reader, const struct heir *heir, const char *key, int types,
                    enum presence presence, const cJSON **member)
{
    return read_member(reader, owner(heir, key, NULL), key, types, presence, member);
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

/* Kernel Tuner's files have a "GlobalSize" that it ignores, so the tuned kernel's "ProblemSize" overrules it.
 */
static bool read_extent(struct reader *reader, const struct heir *heir, enum backend backend,
                        struct spec_launch *launch)
{
    const cJSON *object = owner(heir, "GlobalSize", "ProblemSize"), *member, *items[3];
    int counts_blocks = backend == BACKEND_CUDA;
    bool is_top = object == reader->kernel;
    if (is_top && reader->spec->problem_rank > 0) {
        launch->grid = GRID_OF_PROBLEM;
    } else if (!is_top && !json_member(object, "GlobalSize") && json_member(object, "ProblemSize")) {
        launch->grid = GRID_OF_OWN_PROBLEM;
        return read_problem_items(reader, object, items) &&
               read_formula(reader, items[0], &launch->extent[0]) &&
               read_formula(reader, items[1], &launch->extent[1]) &&
               read_formula(reader, items[2], &launch->extent[2]);
    }
    if (!read_choice(reader, owner(heir, "GlobalSizeType", NULL), "GlobalSizeType", WORDS("OpenCL", "CUDA"),
                     OPTIONAL, &counts_blocks) ||
        !read_member(reader, object, "GlobalSize", cJSON_Object,
                     launch->grid == GRID_OF_PROBLEM ? OPTIONAL : REQUIRED, &member))
        return false;
    if (launch->grid != GRID_OF_PROBLEM)
        launch->grid = counts_blocks ? GRID_OF_BLOCKS : GRID_OF_THREADS;
    return read_sizes(reader, member, launch->extent);
}

static bool read_geometry(struct reader *reader, const struct heir *heir, enum backend backend,
                          struct spec_launch *launch)
{
    static const char *const divisor_keys[] = {"GridDivX", "GridDivY", "GridDivZ"};
    const cJSON *member;
    if (!inherit(reader, heir, "LocalSize", cJSON_Object, REQUIRED, &member) ||
        !read_sizes(reader, member, launch->local_size) || !read_extent(reader, heir, backend, launch) ||
        !inherit(reader, heir, "SharedMemory", cJSON_Number | cJSON_String, OPTIONAL, &member) ||
        !read_formula(reader, member, &launch->shared_bytes))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        const char *key = divisor_keys[axis];
        if (!read_member(reader, owner(heir, key, "LocalSize"), key,
                         cJSON_Array | cJSON_String | cJSON_Number, OPTIONAL, &member) ||
            !read_formula(reader, member, &launch->grid_divisors[axis]))
            return false;
        if (member && reader->spec->problem_rank == 0 && launch->grid != GRID_OF_OWN_PROBLEM)
            return REJECT(reader, member, "\"%s\" divides \"ProblemSize\", which is missing", key);
    }
    return true;
}

/* A launch takes all the arguments unless it lists some. */
static bool read_argument_names(struct reader *reader, const struct heir *heir, struct spec_launch *launch)
{
    const struct spec *spec = reader->spec;
    const cJSON *object = owner(heir, "Arguments", NULL), *list = NULL, *item;
    if (object != reader->kernel && !read_member(reader, object, "Arguments", cJSON_Array, OPTIONAL, &list))
        return false;
    for (; !list && launch->argument_count < spec->argument_count; launch->argument_count++)
        launch->arguments[launch->argument_count] = launch->argument_count;
    cJSON_ArrayForEach (item, list) {
        int place = cJSON_IsString(item) ? argument_named(spec, item->valuestring) : -1;
        if (place < 0)
            return REJECT(reader, item, "expected the \"Name\" of one of the spec's \"Arguments\" here");
        if (launch->argument_count == LAUNCH_ARGUMENTS_MAX)
            return REJECT(reader, item, "a kernel may have %d arguments", LAUNCH_ARGUMENTS_MAX);
        launch->arguments[launch->argument_count++] = place;
    }
    return true;
}

static bool read_launch(struct reader *reader, const struct heir *heir, struct spec_program *program)
{
    const cJSON *name, *stage = NULL, *repeats = NULL, *file;
    if (program->launch_count == LAUNCHES_MAX)
        return REJECT(reader, heir->object, "there may be %d launches", LAUNCHES_MAX);
    struct spec_launch *launch = &program->launches[program->launch_count++];
    if (heir->object != reader->kernel &&
        (!read_member(reader, heir->object, "Name", cJSON_String, OPTIONAL, &stage) ||
         !read_member(reader, heir->object, "Repeat", cJSON_Number | cJSON_String, OPTIONAL, &repeats)))
        return false;
    if (!inherit(reader, heir, "KernelName", cJSON_String, REQUIRED, &name) ||
        !inherit(reader, heir, "KernelFile", cJSON_String | cJSON_Array, REQUIRED, &launch->files))
        return false;
    launch->entry = name->valuestring;
    launch->stage = stage ? stage->valuestring : launch->entry;
    if (!launch->entry[0] || (program->backend == BACKEND_CPU && !text_is_identifier(launch->entry)))
        return REJECT(reader, name, "\"KernelName\" is %s; name the kernel function",
                      launch->entry[0] ? "no name of C" : "empty");
    if (cJSON_IsArray(launch->files) && !launch->files->child)
        return REJECT(reader, launch->files, "\"KernelFile\" is an empty list; name a file");
    cJSON_ArrayForEach (file, launch->files)
        if (!cJSON_IsString(file))
            return REJECT(reader, file, "a file's name must be a string");
    return read_formula(reader, repeats, &launch->repeats) && read_argument_names(reader, heir, launch) &&
           (program->backend == BACKEND_CPU || read_geometry(reader, heir, program->backend, launch));
}

/* A directory becomes relative to the spec. */
static bool add_option(struct reader *reader, struct spec_program *program, const char *prefix,
                       const char *text)
{
    char **place = program->options, directory[PATH_MAX];
    while (*place)
        place++;
    if (place == program->options + SPEC_OPTIONS_MAX)
        return FAIL(reader->error, ERROR_INPUT, "there may be %d compiler options", SPEC_OPTIONS_MAX);
    spec_resolve(reader->spec, text + strspn(text, " "), directory);
    if (asprintf(place, "%s%s", prefix, prefix[0] ? directory : text) >= 0)
        return true;
    *place = NULL;
    return FAIL_MEMORY(reader->error);
}

/* Options for a host compiler or for nvcc, which real files carry, are left out. */
static bool is_foreign(const char *option, enum backend backend)
{
    return !option[0] || (text_starts_with(option, "-O") && strlen(option) == 3 && backend != BACKEND_CPU) ||
           (text_starts_with(option, "-std=c++") && backend != BACKEND_CUDA);
}

static bool read_options(struct reader *reader, const struct heir *heir, struct spec_program *program)
{
    static const char *const directories[][2] = {{"-I", "-I"}, {"--include-path=", "-I"}, {"-L", "-L"}};
    const cJSON *list;
    if (!inherit(reader, heir, "CompilerOptions", cJSON_Array, OPTIONAL, &list))
        return false;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const char *option = cJSON_GetStringValue(item), *prefix = "";
        if (!option)
            return REJECT(reader, item, "a compiler option must be a string");
        if (is_foreign(option, program->backend))
            continue;
        for (size_t i = 0; i < COUNT_OF(directories) && !prefix[0]; i++)
            if (text_starts_with(option, directories[i][0])) {
                prefix = directories[i][1];
                option += strlen(directories[i][0]);
            }
        if (prefix[0] && !option[0] && cJSON_IsString(item->next) && item->next->valuestring[0] != '-') {
            item = item->next;
            option = item->valuestring;
        }
        if (!add_option(reader, program, prefix, option))
            return blame(reader, item);
    }
    return true;
}

/* T1 lets objects have other members, but in one of "Launches" such a member can only be a slip. */
static bool check_launch_keys(struct reader *reader, const cJSON *object)
{
    const char *const *keys =
        WORDS("Name", "KernelName", "KernelFile", "Arguments", "Repeat", "LocalSize", "GlobalSize",
              "GlobalSizeType", "ProblemSize", "GridDivX", "GridDivY", "GridDivZ", "SharedMemory");
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member; member = member->next) {
        char known[256] = "";
        const char *const *key = keys;
        for (; *key && !text_equal(*key, member->string); key++)
            text_list(known, sizeof known, *key);
        if (!*key)
            return REJECT(reader, member, "a launch has no \"%s\"; use one of %s", member->string, known);
    }
    return true;
}

static bool read_program(struct reader *reader, const struct heir *heir, struct spec_program *program)
{
    const cJSON *list, *item;
    if (!read_member(reader, owner(heir, "Launches", "KernelName"), "Launches", cJSON_Array, OPTIONAL, &list))
        return false;
    if (list && !list->child)
        return REJECT(reader, list, "\"Launches\" is empty; list them, or leave it out");
    cJSON_ArrayForEach (item, list)
        if (!check_launch_keys(reader, item) || !read_launch(reader, &(struct heir){item, heir}, program))
            return false;
    return (list || read_launch(reader, heir, program)) && read_options(reader, heir, program);
}

bool read_language(struct reader *reader, const cJSON *object, enum presence presence, enum backend *backend)
{
    static const enum backend backends[] = {BACKEND_OPENCL, BACKEND_CUDA, BACKEND_CPU};
    int choice = -1;
    const cJSON *list = json_member(object, "Language");
    if (cJSON_IsArray(list)) {
        const char *first = cJSON_GetStringValue(list->child),
                   *second = cJSON_GetStringValue(cJSON_GetArrayItem(list, 1));
        bool is_cuda_first = text_equal(first, "CUDA");
        *backend = BACKEND_CUDA | BACKEND_OPENCL;
        return (cJSON_GetArraySize(list) == 2 && text_equal(is_cuda_first ? first : second, "CUDA") &&
                text_equal(is_cuda_first ? second : first, "OpenCL")) ||
               REJECT(reader, list, "a list of languages must be [\"CUDA\", \"OpenCL\"]");
    }
    if (!read_choice(reader, object, "Language", WORDS("OpenCL", "CUDA", "C"), presence, &choice))
        return false;
    *backend = choice < 0 ? reader->spec->tuned.backend : backends[choice];
    return true;
}

/* One in another language inherits nothing. */
static bool read_helper(struct reader *reader, const char *key, struct spec_program *program)
{
    const cJSON *object;
    if (!read_member(reader, reader->kernel, key, cJSON_Object, OPTIONAL, &object) ||
        (object && !read_language(reader, object, OPTIONAL, &program->backend)))
        return false;
    bool is_alike = program->backend == reader->spec->tuned.backend;
    if (object && !is_alike && program->backend != BACKEND_CPU)
        return REJECT(reader, json_member(object, "Language"),
                      "\"%s\" must be in C, or in the tuned kernel's language", key);
    return !object ||
           read_program(reader,
                        &(struct heir){object, is_alike ? &(struct heir){reader->kernel, NULL} : NULL},
                        program);
}

static bool read_reference_params(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *params = NULL, *item;
    memcpy(spec->reference_params, spec->defaults, sizeof spec->defaults);
    if (spec->reference.launch_count && !read_member(reader, json_member(reader->kernel, "ReferenceKernel"),
                                                     "Parameters", cJSON_Object, OPTIONAL, &params))
        return false;
    cJSON_ArrayForEach (item, params) {
        int p = space_parameter_named(&spec->space, item->string);
        if (p < 0 || !datum_from_json(&spec->reference_params[p], item))
            return REJECT(reader, item, "\"%s\" must be a tuning parameter, with one value", item->string);
    }
    return true;
}

bool read_programs(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *checker = json_member(reader->kernel, "CheckKernel"), *name;
    return read_program(reader, &(struct heir){reader->kernel, NULL}, &spec->tuned) &&
           read_helper(reader, "ReferenceKernel", &spec->reference) && read_reference_params(reader) &&
           (!cJSON_IsObject(checker) ||
            read_member(reader, checker, "KernelName", cJSON_String, REQUIRED, &name)) &&
           read_helper(reader, "CheckKernel", &spec->checker) &&
           (spec->checker.launches->argument_count < LAUNCH_ARGUMENTS_MAX ||
            REJECT(reader, checker, "with its count of faults it has over %d arguments; list fewer",
                   LAUNCH_ARGUMENTS_MAX));
}

void program_release(struct spec_program *program)
{
    for (struct spec_launch *launch = program->launches; launch < program->launches + program->launch_count;
         launch++) {
        for (int axis = 0; axis < 3; axis++) {
            expression_destroy(launch->local_size[axis].expression);
            expression_destroy(launch->extent[axis].expression);
            expression_destroy(launch->grid_divisors[axis].expression);
        }
        expression_destroy(launch->shared_bytes.expression);
        expression_destroy(launch->repeats.expression);
        free(launch->text);
    }
    for (char **option = program->options; *option; option++)
        free(*option);
}

bool program_takes(const struct spec_program *program, int argument)
{
    for (int l = 0; l < program->launch_count; l++)
        for (int i = 0; i < program->launches[l].argument_count; i++)
            if (program->launches[l].arguments[i] == argument)
                return true;
    return false;
}
