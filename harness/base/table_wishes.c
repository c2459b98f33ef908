/* The option --columns. */
#include <string.h>

#include "harness/base/table_parts.h"
#include "harness/base/text.h"

static bool read_pairs(const struct table *table, struct wishes *wishes, struct error *error)
{
    const struct csv_row *list = &table->row;
    for (int i = 0; i < list->count; i++) {
        char *name = list->cells[i], *item = strchrnul(name, '='), names[128] = "";
        if (*item)
            *item++ = '\0';
        int k = 0;
        for (; table->keys[k].words && !text_is_among(name, table->keys[k].words); k++)
            text_list(names, sizeof names, text_first_word(table->keys[k].words).text);
        if (!table->keys[k].words || !*item)
            return FAIL(error, ERROR_INPUT, "--columns has \"%s\"; give NAME=COLUMN, where NAME is one of %s",
                        name, names);
        text_copy(wishes->items[k], ITEM_BYTES, item);
    }
    wishes->has_own_words = true;
    return true;
}

/* Items that are all words of the keys mean those keys. Others are a label, if there are four, and the
 * coordinates in order. */
static void read_list(const struct table *table, struct wishes *wishes)
{
    const struct csv_row *list = &table->row;
    int matched = 0;
    wishes->header_width = list->count;
    wishes->header_axes = headings_match(list, table->keys, wishes->as_header);
    for (int k = 0; wishes->header_axes && k < KEYS_MAX; k++)
        matched += wishes->as_header[k].column >= 0;
    wishes->has_own_words = matched == list->count;
    for (int k = 0; k < KEYS_MAX; k++) {
        int column = list->count <= AXES ? k : k < AXES ? k + 1 : k == AXES ? 0 : -1;
        text_copy(wishes->items[k], ITEM_BYTES,
                  csv_cell(list, wishes->has_own_words    ? wishes->as_header[k].column
                                 : list->count > AXES + 1 ? -1
                                                          : column));
    }
}

/* From 0, or -1 for a heading. */
static int column_numbered(const char *item)
{
    int64_t number;
    return text_to_integer(item, &number) && number >= 1 && number <= CSV_CELLS_MAX ? (int)number - 1 : -1;
}

bool wishes_read(struct table *table, struct wishes *wishes, struct error *error)
{
    const char *text = table->columns;
    if (!text)
        return true;
    csv_split(&table->row, text, text + strlen(text), ',');
    if (!strchr(text, '='))
        read_list(table, wishes);
    else if (!read_pairs(table, wishes, error))
        return false;
    for (int k = 0; k < KEYS_MAX; k++)
        wishes->has_headings |= wishes->items[k][0] && column_numbered(wishes->items[k]) < 0;
    return true;
}

int wishes_name_columns(struct table *table, const struct wishes *wishes)
{
    struct heading *headings = table->headings;
    bool names_axes = wishes->items[0][0] && wishes->items[1][0];
    int axes = headings_match(&table->header_row, table->keys, headings);
    if (!axes && !wishes->has_headings)
        return 0;
    for (int k = 0; k < KEYS_MAX; k++) {
        const char *item = wishes->items[k];
        int column = !*item                       ? -1
                     : column_numbered(item) >= 0 ? column_numbered(item)
                                                  : heading_find(&table->header_row, item);
        if (*item && column < 0)
            return 0;
        if (*item || (names_axes && k < AXES))
            headings[k] = heading_at(&table->header_row, column);
    }
    return headings[0].column < 0 || headings[1].column < 0 ? 0 : headings[2].column < 0 ? 2 : AXES;
}

bool wishes_apply(struct table *table, const struct wishes *wishes, struct error *error)
{
    if (wishes->has_headings &&
        (!wishes->header_axes || (table->header.start && wishes->header_width != table->width)))
        return FAIL(
            error, ERROR_INPUT,
            "no header has the headings of --columns %s; check them, or give the columns' numbers, from 1",
            table->columns);
    for (int k = 0; k < KEYS_MAX; k++) {
        int column = wishes->header_axes ? wishes->as_header[k].column : column_numbered(wishes->items[k]);
        table->headings[k] = heading_at(&table->header_row, column);
        if (wishes->header_axes && wishes->as_header[k].unit)
            table->headings[k].unit = wishes->as_header[k].unit;
    }
    if (table->headings[0].column < 0 || table->headings[1].column < 0)
        return FAIL(error, ERROR_INPUT,
                    "--columns is \"%s\"; name two or three coordinates, by heading or by number from 1",
                    table->columns);
    table->named_axes = table->headings[2].column < 0 ? 2 : AXES;
    table->has_own_words |= wishes->header_axes > 0;
    return true;
}
