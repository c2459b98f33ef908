#include "harness/space/datum.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

bool datum_is_true(struct datum datum)
{
    if (datum_is_number(datum))
        return datum.kind == DATUM_REAL ? datum.real != 0 : datum.integer != 0;
    return datum.kind == DATUM_TEXT ? datum.text[0] != '\0' : datum.count > 0;
}

int datum_compare(struct datum a, struct datum b)
{
    if (datum_is_whole(a) && datum_is_whole(b))
        return (a.integer > b.integer) - (a.integer < b.integer);
    if (datum_is_number(a) && datum_is_number(b))
        return (datum_number(a) > datum_number(b)) - (datum_number(a) < datum_number(b));
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    if (a.kind == DATUM_TEXT)
        return strcmp(a.text, b.text);
    for (uint32_t i = 0; i < a.count && i < b.count; i++) {
        int order = datum_compare(a.items[i], b.items[i]);
        if (order)
            return order;
    }
    return (a.count > b.count) - (a.count < b.count);
}

bool datum_from_json(struct datum *datum, const cJSON *item)
{
    int64_t integer;
    if (cJSON_IsBool(item))
        *datum = datum_boolean(cJSON_IsTrue(item));
    else if (json_to_integer(item, &integer))
        *datum = datum_integer(integer);
    else if (cJSON_IsNumber(item) && isfinite(item->valuedouble))
        *datum = datum_real(item->valuedouble);
    else if (cJSON_IsRaw(item))
        *datum = datum_real(strtod(item->valuestring, NULL));
    else if (cJSON_IsString(item))
        *datum = (struct datum){.kind = DATUM_TEXT, .text = item->valuestring};
    else
        return false;
    return true;
}

cJSON *datum_to_json(struct datum datum)
{
    if (datum.kind == DATUM_BOOLEAN)
        return cJSON_CreateBool(datum.integer != 0);
    return datum.kind == DATUM_TEXT ? cJSON_CreateString(datum.text)
                                    : cJSON_CreateNumber(datum_number(datum));
}

struct datum_text datum_spell(struct datum datum)
{
    struct datum_text result = {{0}};
    if (datum_is_whole(datum)) {
        text_format(result.text, sizeof result.text, "%" PRId64, datum.integer);
    } else if (datum.kind == DATUM_TEXT) {
        text_copy(result.text, sizeof result.text, datum.text);
    } else if (datum.kind == DATUM_REAL) {
        for (int digits = 15; digits <= 17 && (digits == 15 || strtod(result.text, NULL) != datum.real);
             digits++)
            text_format(result.text, sizeof result.text, "%.*g", digits, datum.real);
        if (!strpbrk(result.text, ".e"))
            text_append(result.text, sizeof result.text, ".0");
    }
    return result;
}
