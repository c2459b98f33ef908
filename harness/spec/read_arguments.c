/* "Arguments": their types, sizes and contents. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

static bool read_source(struct reader *reader, const cJSON *object, struct fill *fill)
{
    const cJSON *source;
    if (!read_member(reader, object, "DataSource", cJSON_String, REQUIRED, &source))
        return false;
    if (fill->kind == FILL_FILE) {
        fill->path = strdup(spec_resolve(reader->spec, source->valuestring, (char[PATH_MAX]){0}));
        return fill->path || FAIL_MEMORY(reader->error);
    }
    const char *names[SPEC_NAMES];
    list_names(reader->spec, names);
    for (int p = 0; p < VALUES_MAX; p++) /* all points have the same data */
        names[p] = "";
    names[NAME_INDEX] = "i";
    fill->generator = expression_parse(source->valuestring, names, SPEC_NAMES, reader->error);
    return fill->generator || blame_formula(reader->spec, source, reader->error);
}

bool read_fill(struct reader *reader, const cJSON *object, struct element_type type, struct fill *fill)
{
    const cJSON *value, *seed;
    int choice = json_member(object, "DataSource")  ? FILL_FILE - 1
                 : json_member(object, "FillValue") ? 0
                                                    : -1;
    if (!read_choice(reader, object, "FillType", WORDS("Constant", "Random", "Generator", "BinaryRaw", "Npy"),
                     OPTIONAL, &choice) ||
        !read_member(reader, object, "FillValue", cJSON_Number, OPTIONAL, &value) ||
        !read_member(reader, object, "RandomSeed", cJSON_Number, OPTIONAL, &seed))
        return false;
    fill->kind = (enum fill_kind)min_i64(choice + 1, FILL_FILE);
    fill->value = datum_integer(fill->kind == FILL_CONSTANT            ? 0
                                : type.kind == 'f' || type.kind == 'b' ? 1
                                                                       : 100);
    fill->seed = -1;
    if (seed && (!json_to_integer(seed, &fill->seed) || fill->seed < 0))
        return REJECT(reader, seed, "\"RandomSeed\" must be a whole number from 0 to 10^15");
    if (value &&
        (!datum_from_json(&fill->value, value) || !element_write(type, &(uint64_t){0}, 0, fill->value)))
        return REJECT(reader, value, "the argument's type cannot hold this \"FillValue\"");
    return fill->kind < FILL_GENERATOR || read_source(reader, object, fill);
}

static bool read_array(struct reader *reader, const cJSON *object, struct spec_argument *argument)
{
    const cJSON *size;
    enum { READ_ONLY, WRITE_ONLY, READ_WRITE };
    int access = READ_WRITE;
    if (!read_choice(reader, object, "AccessType", WORDS("ReadOnly", "WriteOnly", "ReadWrite"), OPTIONAL,
                     &access) ||
        !read_fill(reader, object, argument->type, &argument->fill) ||
        !read_member(reader, object, "Size", cJSON_Number | cJSON_String,
                     argument->fill.kind == FILL_FILE ? OPTIONAL : REQUIRED, &size) ||
        !read_formula(reader, size, &argument->formula))
        return false;
    argument->is_read = access != WRITE_ONLY;
    argument->is_written = argument->memory == MEMORY_VECTOR && access != READ_ONLY;
    argument->is_symbol =
        argument->memory == MEMORY_SYMBOL ||
        (text_equal(json_text(object, "MemType"), "Constant") && reader->spec->tuned.backend == BACKEND_CUDA);
    if (argument->fill.kind == FILL_NONE && argument->is_read)
        return REJECT(reader, object, "%s is read, so it needs a \"FillType\"; or make it WriteOnly",
                      argument->name);
    return true;
}

static bool read_argument(struct reader *reader, const cJSON *object, struct spec_argument *argument)
{
    const cJSON *name, *type, *member;
    int memory = MEMORY_SCALAR;
    int64_t custom_bytes = 0;
    if (!read_member(reader, object, "Name", cJSON_String, OPTIONAL, &name) ||
        !read_member(reader, object, "Type", cJSON_String, REQUIRED, &type) ||
        !read_choice(reader, object, "MemoryType", WORDS("Scalar", "Vector", "Local", "Symbol"), REQUIRED,
                     &memory))
        return false;
    argument->item = object;
    argument->memory = memory;
    text_format(argument->name, sizeof argument->name, "argument %d", reader->spec->argument_count);
    if (name)
        text_copy(argument->name, sizeof argument->name, name->valuestring);
    json_to_integer(json_member(object, "TypeSize"), &custom_bytes);
    if (!element_type_find(type->valuestring, custom_bytes, &argument->type, reader->error))
        return blame(reader, type);
    if (memory == MEMORY_LOCAL && reader->spec->tuned.backend == (BACKEND_CUDA | BACKEND_OPENCL))
        return REJECT(reader, object,
                      "CUDA and OpenCL pass local memory differently; declare it in the kernel");
    if (memory == MEMORY_LOCAL && reader->spec->tuned.backend == BACKEND_CPU)
        return REJECT(reader, object, "a C function has no Local memory; make %s a Vector", argument->name);
    if (memory == MEMORY_VECTOR || memory == MEMORY_SYMBOL)
        return read_array(reader, object, argument);
    if (memory == MEMORY_SCALAR && argument->type.lanes > 1)
        return REJECT(reader, type, "a scalar must be one number; pass its parts apart, or as a Vector");
    return read_member(reader, object, memory == MEMORY_SCALAR ? "FillValue" : "Size",
                       cJSON_Number | cJSON_String | cJSON_True | cJSON_False, REQUIRED, &member) &&
           read_formula(reader, member, &argument->formula);
}

bool read_arguments(struct reader *reader)
{
    struct spec *spec = reader->spec;
    const cJSON *list, *item;
    if (!read_member(reader, reader->kernel, "Arguments", cJSON_Array, OPTIONAL, &list))
        return false;
    cJSON_ArrayForEach (item, list) {
        if (spec->argument_count == LAUNCH_ARGUMENTS_MAX)
            return REJECT(reader, item, "a kernel may have %d arguments", LAUNCH_ARGUMENTS_MAX);
        if (!read_argument(reader, item, &spec->arguments[spec->argument_count++]))
            return false;
    }
    return true;
}

int argument_named(const struct spec *spec, const char *name)
{
    for (int i = 0; i < spec->argument_count; i++)
        if (text_equal(spec->arguments[i].name, name))
            return i;
    return -1;
}
