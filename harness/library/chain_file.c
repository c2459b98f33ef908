#include "harness/library/chain_file.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "reference/dsp_words.h"

/* An input or a block that others can name. */
struct named {
    const char *name, *device_id;
    int wire, output_count;
    struct block *waiting; /* a source without a length, until a reader gives it a pace */
};

struct loading {
    struct json_file file;
    struct chain *chain;
    const char *directory, *device_id;
    int count;
    struct named names[CHAIN_PORTS_MAX + CHAIN_BLOCKS_MAX];
    struct error *error;
};

#define REFUSE(loading, item, ...)                     \
    (FAIL((loading)->error, ERROR_INPUT, __VA_ARGS__), \
     json_file_blame(&(loading)->file, item, (loading)->error), failed())

struct member {
    const char *key;
    int type;
};

static bool check_object(struct loading *loading, const cJSON *object, const struct member *members)
{
    char known[128] = "";
    for (const struct member *member = members; member->key; member++)
        text_list(known, sizeof known, member->key);
    if (!cJSON_IsObject(object))
        return REFUSE(loading, object, "this is no object; give one with the keys %s", known);
    const cJSON *item;
    cJSON_ArrayForEach (item, object) {
        const struct member *member = members;
        while (member->key && !text_equal(member->key, item->string))
            member++;
        if (!member->key)
            return REFUSE(loading, item, "unknown key \"%s\"; use %s", item->string, known);
        if (!(item->type & member->type))
            return REFUSE(loading, item, "%s has the wrong type; give %s", item->string,
                          member->type == cJSON_String  ? "text"
                          : member->type == cJSON_Array ? "a list"
                                                        : "an object");
    }
    return true;
}

static struct named *add_name(struct loading *loading, const cJSON *item)
{
    const char *name = cJSON_GetStringValue(item);
    bool is_new = !item || (name && name[0] && !strchr(name, '.'));
    for (int i = 0; is_new && name && i < loading->count; i++)
        is_new = !text_equal(loading->names[i].name, name);
    if (!is_new) {
        REFUSE(loading, item, "this name is taken or malformed; give new text without a dot");
        return NULL;
    }
    loading->names[loading->count] =
        (struct named){.name = name ? name : "", .wire = NO_WIRE, .output_count = 1};
    return &loading->names[loading->count++];
}

/* "NAME" or "NAME.0" is a first output, and "NAME.1" a second. */
static struct named *find_name(struct loading *loading, const cJSON *item, int *output)
{
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    size_t length = strcspn(text, ".");
    *output = text_equal(text + length, ".1");
    bool is_sound = length > 0 && (!text[length] || *output || text_equal(text + length, ".0"));
    for (struct named *named = loading->names; is_sound && named < loading->names + loading->count; named++)
        if (strlen(named->name) == length && strncmp(named->name, text, length) == 0 &&
            *output < named->output_count)
            return named;
    REFUSE(loading, item, "\"%s\" is not made before this place; name an input or an earlier block", text);
    return NULL;
}

static char *to_word(const cJSON *item)
{
    char *word = NULL;
    size_t size_bytes;
    FILE *stream = open_memstream(&word, &size_bytes);
    if (!stream)
        return NULL;
    fprintf(stream, "%s=", item->string);
    bool is_list = cJSON_IsArray(item);
    for (const cJSON *part = is_list ? item->child : item; part; part = is_list ? part->next : NULL) {
        char *text = cJSON_IsString(part) ? NULL : cJSON_PrintUnformatted(part);
        fprintf(stream, "%s%s",
                text                   ? text
                : cJSON_IsString(part) ? part->valuestring
                                       : "",
                is_list && part->next ? "," : "");
        cJSON_free(text);
    }
    if (fclose(stream) == 0)
        return word;
    free(word);
    return NULL;
}

static struct block *read_block(struct loading *loading, const cJSON *object)
{
    char *words[WORDS_MAX + 1];
    int count = 0;
    bool ok = true;
    const cJSON *item;
    cJSON_ArrayForEach (item, json_member(object, "params"))
        if (ok && count <= WORDS_MAX)
            ok = (words[count++] = to_word(item)) || FAIL_MEMORY(loading->error);
    struct block *block = ok ? block_create(json_text(object, "block"), (const char *const *)words, count,
                                            loading->directory, loading->error)
                             : NULL;
    while (count > 0)
        free(words[--count]);
    if (!block)
        json_file_blame(&loading->file, object, loading->error);
    return block;
}

static bool place(struct loading *loading, struct named *named, struct block *block, const int inputs[2],
                  const cJSON *item)
{
    named->waiting = NULL;
    named->wire = chain_add_block(loading->chain, block, named->device_id, inputs, loading->error);
    return named->wire != NO_WIRE || json_file_blame(&loading->file, item, loading->error);
}

/* Without "in", a block reads what is listed just before it. */
static bool read_inputs(struct loading *loading, const cJSON *object, const struct block *block,
                        int inputs[2])
{
    const cJSON *list = json_member(object, "in");
    int count = list ? cJSON_GetArraySize(list) : block->input_count > 0 && loading->count > 0,
        outputs[2] = {0};
    if (count != block->input_count)
        return REFUSE(loading, object, "%s takes %d inputs, not %d; list them under \"in\"", block->name,
                      block->input_count, count);
    struct named *from[2];
    int pace = NO_WIRE;
    for (int i = 0; i < count; i++) {
        from[i] = list ? find_name(loading, cJSON_GetArrayItem(list, i), &outputs[i])
                       : &loading->names[loading->count - 1];
        if (!from[i])
            return false;
        pace = from[i]->waiting ? pace : from[i]->wire;
    }
    for (int i = 0; i < count; i++) {
        if (from[i]->waiting && !place(loading, from[i], from[i]->waiting, (int[]){pace, NO_WIRE}, object))
            return false;
        inputs[i] = from[i]->wire + outputs[i];
    }
    return true;
}

static bool add_block(struct loading *loading, const cJSON *object)
{
    static const struct member members[] = {{"block", cJSON_String},  {"name", cJSON_String},
                                            {"in", cJSON_Array},      {"params", cJSON_Object},
                                            {"device", cJSON_String}, {0}};
    int inputs[2] = {NO_WIRE, NO_WIRE};
    struct block *block = check_object(loading, object, members) ? read_block(loading, object) : NULL;
    struct named *named = block && read_inputs(loading, object, block, inputs)
                              ? add_name(loading, json_member(object, "name"))
                              : NULL;
    if (!named) {
        block_destroy(block);
        return false;
    }
    named->output_count = block->output_count;
    named->device_id = json_member(object, "device") ? json_text(object, "device") : loading->device_id;
    named->waiting = block;
    return (block->input_count == 0 && block->length == ENDLESS) ||
           place(loading, named, block, inputs, object);
}

static bool add_output(struct loading *loading, struct named *named, int output, const cJSON *item)
{
    if (!named || (named->waiting && !place(loading, named, named->waiting, (int[]){NO_WIRE, NO_WIRE}, item)))
        return false;
    if (named - loading->names < loading->chain->input_count)
        return REFUSE(loading, item, "an input cannot be an output; pass it through a copy block");
    loading->chain->outputs[loading->chain->output_count++] = named->wire + output;
    return true;
}

static bool read_chain(struct loading *loading)
{
    static const struct member members[] = {{"description", cJSON_String},
                                            {"inputs", cJSON_Array},
                                            {"blocks", cJSON_Array},
                                            {"outputs", cJSON_Array},
                                            {0}};
    const cJSON *root = loading->file.root, *item;
    struct chain *chain = loading->chain;
    if (!check_object(loading, root, members))
        return false;
    const cJSON *inputs = json_member(root, "inputs"), *blocks = json_member(root, "blocks"),
                *outputs = json_member(root, "outputs");
    if (!blocks || !blocks->child || cJSON_GetArraySize(blocks) > CHAIN_BLOCKS_MAX ||
        cJSON_GetArraySize(inputs) > CHAIN_PORTS_MAX || cJSON_GetArraySize(outputs) > CHAIN_PORTS_MAX)
        return REFUSE(loading, root, "give 1 to %d blocks, and at most %d inputs and outputs",
                      CHAIN_BLOCKS_MAX, CHAIN_PORTS_MAX);
    cJSON_ArrayForEach (item, inputs) {
        struct named *named = add_name(loading, item);
        if (!named)
            return false;
        named->wire = chain_add_input(chain);
    }
    cJSON_ArrayForEach (item, blocks)
        if (!add_block(loading, item))
            return false;
    for (int i = 0; i < chain->input_count; i++)
        if (chain->wires[chain->inputs[i]].type == TYPE_NONE)
            return REFUSE(loading, cJSON_GetArrayItem(inputs, i), "no block reads this input; remove it");
    cJSON_ArrayForEach (item, outputs) {
        int output;
        struct named *named = find_name(loading, item, &output);
        if (!add_output(loading, named, output, item))
            return false;
    }
    struct named *last = &loading->names[loading->count - 1];
    for (int i = 0; (!outputs || !outputs->child) && i < last->output_count; i++)
        if (!add_output(loading, last, i, blocks))
            return false;
    return true;
}

bool chain_is_file(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && strcasecmp(ending, ".json") == 0;
}

bool chain_load(struct chain *chain, const char *path, const char *const *words, int word_count,
                const char *device_id, struct error *error)
{
    if (word_count > 0)
        return FAIL(error, ERROR_INPUT, "a chain takes no \"%s\"; put parameters in its file", words[0]);
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, path);
    struct loading loading = {
        .chain = chain, .directory = dirname(directory), .device_id = device_id, .error = error};
    bool ok = json_file_load(&loading.file, path, error) && read_chain(&loading);
    for (int i = 0; i < loading.count; i++)
        block_destroy(loading.names[i].waiting);
    json_file_destroy(&loading.file);
    return ok;
}
