#include "harness/report/published.h"

#include "harness/base/embedded.h"
#include "harness/base/text.h"

cJSON *published_load(const struct workload *workload, const char *view)
{
    cJSON *sets = cJSON_Parse(embedded_text("results/published.json"));
    for (cJSON *set = sets ? sets->child : NULL, *next; set; set = next) {
        next = set->next;
        if (!text_equal(json_text(set, "workload"), workload->name) ||
            !text_equal(json_text(set, "view"), view))
            cJSON_Delete(cJSON_DetachItemViaPointer(sets, set));
    }
    return sets;
}

bool published_has_shape(const struct workload *workload, const cJSON *figure, const struct values *shape)
{
    struct values own;
    return workload_read_shape(workload, json_member(figure, "shape"), &own, &(struct error){0}) &&
           workload_shapes_agree(workload, &own, shape, false);
}
