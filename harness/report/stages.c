#include "harness/report/stages.h"

#include <string.h>

#include "harness/base/text.h"

void stage_names_add(struct stage_names *stages, const cJSON *figures)
{
    int next = 0; /* a new stage goes after the one that came before it in this record */
    const cJSON *stage;
    cJSON_ArrayForEach (stage, figures) {
        int place = 0;
        while (place < stages->count && !text_equal(stages->names[place], stage->string))
            place++;
        if (place == stages->count && stage->string && stages->count < STAGE_NAMES_MAX) {
            place = next;
            memmove(&stages->names[place + 1], &stages->names[place],
                    (size_t)(stages->count++ - place) * sizeof(char *));
            stages->names[place] = stage->string;
        }
        next = (int)min_i64(place + 1, stages->count);
    }
}
