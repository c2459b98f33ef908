/* "Arguments", and what they must hold afterwards. */
#include <math.h>

#include "harness/base/text.h"
#include "harness/spec/reading.h"

static bool read_source(struct reader *reader, const cJSON *object, struct fill *fill)
{
    const cJSON *source;
    if (!read_member(reader, object, "DataSource", cJSON_String, REQUIRED, &source))
        return false;
    if (fill->kind == FILL_FILE) {
        fill->path = spec_resolve(reader->spec, source->valuestring, reader->error);
        return fill->path != NULL;
    }
    fill->generator = expression_parse(source->valuestring, WORDS("i"), 1, reader->error);
    return fill->generator || blame_formula(reader->spec, source, reader->error);
}

static bool read_fill(struct reader *reader, const cJSON *object, struct element_type type, struct fill *fill)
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
    const cJSON *size, *output = json_member(object, "Output");
    enum { READ_ONLY, WRITE_ONLY, READ_WRITE };
    int access = READ_WRITE;
    if (!read_choice(reader, object, "AccessType", WORDS("ReadOnly", "WriteOnly", "ReadWrite"), OPTIONAL,
                     &access) ||
        !read_fill(reader, object, argument->type, &argument->fill) ||
        !read_member(reader, object, "Size", cJSON_Number | cJSON_String,
                     argument->fill.kind == FILL_FILE ? OPTIONAL : REQUIRED, &size) ||
        (size && !read_fixed_size(reader, size, &argument->count)))
        return false;
    if ((double)argument->count * argument->type.lanes * argument->type.size_bytes > JSON_MAX_INTEGER)
        return REJECT(reader, size, "%s would take over 10^15 bytes; use a smaller size", argument->name);
    argument->count *= argument->type.lanes;
    argument->is_read = access != WRITE_ONLY;
    argument->is_written = argument->memory == MEMORY_VECTOR && access != READ_ONLY;
    argument->is_output = cJSON_IsTrue(output) || cJSON_GetNumberValue(output) > 0;
    argument->is_symbol =
        argument->memory == MEMORY_SYMBOL || (text_equal(json_text(object, "MemType"), "Constant") &&
                                              reader->spec->variant.backends == BACKEND_CUDA);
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
    if (memory == MEMORY_VECTOR || memory == MEMORY_SYMBOL)
        return read_array(reader, object, argument);
    if (memory == MEMORY_SCALAR && argument->type.lanes > 1)
        return REJECT(reader, type, "a scalar must be one number; pass its parts apart, or as a Vector");
    return read_member(reader, object, memory == MEMORY_SCALAR ? "FillValue" : "Size",
                       cJSON_Number | cJSON_String | cJSON_True | cJSON_False, REQUIRED, &member) &&
           read_formula(reader, member, &argument->formula);
}

bool read_arguments(struct reader *reader, const cJSON *kernel)
{
    struct spec *spec = reader->spec;
    const cJSON *list, *item;
    if (!read_member(reader, kernel, "Arguments", cJSON_Array, OPTIONAL, &list))
        return false;
    cJSON_ArrayForEach (item, list) {
        if (spec->argument_count == LAUNCH_ARGUMENTS_MAX)
            return REJECT(reader, item, "a kernel may have %d arguments", LAUNCH_ARGUMENTS_MAX);
        if (!read_argument(reader, item, &spec->arguments[spec->argument_count++]))
            return false;
    }
    return true;
}

/* Leaves the tolerance alone unless the object gives a threshold. */
static bool read_tolerance(struct reader *reader, const cJSON *object, struct tolerance *tolerance)
{
    enum { EACH, RELATIVE, SUMMED };
    const cJSON *threshold;
    int method = EACH;
    if (!read_choice(reader, object, "ValidationMethod",
                     WORDS("SideBySideComparison", "SideBySideRelativeComparison", "AbsoluteDifference"),
                     OPTIONAL, &method) ||
        !read_member(reader, object, "ValidationThreshold", cJSON_Number, OPTIONAL, &threshold))
        return false;
    if (!threshold)
        return true;
    double value = threshold->valuedouble;
    *tolerance =
        (struct tolerance){method == RELATIVE ? 0 : value, method == RELATIVE ? value : 0, method == SUMMED};
    return (value >= 0 && isfinite(value)) || REJECT(reader, threshold, "a threshold must be 0 or more");
}

static bool read_expectation(struct reader *reader, const cJSON *object)
{
    struct spec *spec = reader->spec;
    const cJSON *target;
    if (!read_member(reader, object, "TargetName", cJSON_String, REQUIRED, &target))
        return false;
    struct spec_argument *argument = spec->arguments, *end = argument + spec->argument_count;
    while (argument < end && !text_equal(argument->name, target->valuestring))
        argument++;
    if (argument == end || !argument->is_written || argument->is_checked)
        return REJECT(reader, target,
                      "\"%s\" must name a Vector that is not ReadOnly, and has no other reference",
                      target->valuestring);
    argument->is_checked = true;
    return read_fill(reader, object, argument->type, &argument->expected) &&
           read_tolerance(reader, object, &argument->tolerance) &&
           (argument->expected.kind != FILL_NONE || spec->reference.entry ||
            REJECT(reader, object, "\"FillType\" is missing; add it, or a \"ReferenceKernel\""));
}

bool read_expectations(struct reader *reader, const cJSON *kernel)
{
    struct spec *spec = reader->spec;
    const cJSON *list, *item, *reference = json_member(kernel, "ReferenceKernel");
    bool marks_outputs = false;
    for (int i = 0; i < spec->argument_count; i++) {
        struct spec_argument *argument = &spec->arguments[i];
        marks_outputs |= argument->is_output;
        argument->tolerance = element_usual_tolerance(argument->type);
        if (spec->reference.entry && !read_tolerance(reader, reference, &argument->tolerance))
            return false;
    }
    if (!read_member(reader, kernel, "ReferenceArguments", cJSON_Array, OPTIONAL, &list))
        return false;
    cJSON_ArrayForEach (item, list)
        if (!read_expectation(reader, item))
            return false;
    for (int i = 0; spec->reference.entry && i < spec->argument_count; i++) {
        struct spec_argument *argument = &spec->arguments[i];
        argument->is_checked |= argument->is_written && (argument->is_output || !marks_outputs);
    }
    return !spec->reference.entry || spec_is_verified(spec) ||
           REJECT(reader, reference, "there is no output to compare; make a Vector WriteOnly or ReadWrite");
}

bool spec_is_verified(const struct spec *spec)
{
    for (int i = 0; i < spec->argument_count; i++)
        if (spec->arguments[i].is_checked)
            return true;
    return false;
}
