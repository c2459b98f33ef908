/* The speed of the fastest step against the best peer's: a cluster for each size, and a bar for each layout.
 */
#include <inttypes.h>
#include <math.h>

#include "harness/base/text.h"
#include "harness/report/charts.h"
#include "harness/report/peers.h"
#include "harness/report/published.h"
#include "harness/report/resident.h"

enum { CLUSTERS_MAX = 32, BARS_MAX = 8 };

struct bars {
    int size_count, form_count;
    struct values sizes[CLUSTERS_MAX], forms[BARS_MAX];
    double gains[CLUSTERS_MAX][BARS_MAX]; /* 0 where there is none */
};

/* The place of some values in a list, to which they are added if they are new; or -1 if it is full. */
static int place_in(struct values *list, int *count, int room, struct values values)
{
    for (int i = 0; i < *count; i++)
        if (values_equal(list + i, &values))
            return i;
    if (*count == room)
        return -1;
    list[*count] = values;
    return (*count)++;
}

static void gather(const struct view_request *request, const cJSON *set, struct bars *bars)
{
    const struct workload *workload = request->results->workload;
    for (size_t i = 0; i < request->results->count; i++) {
        const struct result *rival = peer_rival(request, set, i);
        if (!rival || !rival->variant || rival->variant->is_baseline)
            continue;
        int size = place_in(bars->sizes, &bars->size_count, CLUSTERS_MAX,
                            peer_dimensions(workload, &rival->shape, false));
        int form = place_in(bars->forms, &bars->form_count, BARS_MAX,
                            peer_dimensions(workload, &rival->shape, true));
        if (size >= 0 && form >= 0)
            bars->gains[size][form] =
                fmax(bars->gains[size][form], peer_ms(set, &rival->shape) / resident_ms(rival));
    }
}

bool chart_peers(const struct chart_request *request, struct figure *figure)
{
    struct bars bars = {0};
    cJSON *sets = published_load(request->view.results->workload, "peers");
    const cJSON *set = sets ? sets->child : NULL;
    if (text_equal(json_text(set, "device"), request->device))
        gather(&request->view, set, &bars);
    figure_set_text(figure, "peer", "%s", json_text(set, "label"));
    cJSON_Delete(sets);

    figure_begin_data(figure, "bars"); /* a row of headings; then a size, and each bar's gain */
    figure_label(figure, "shape");
    for (int form = 0; form < bars.form_count; form++)
        figure_label(figure, bars.forms[form].count ? values_describe(bars.forms + form).text : "default");
    figure_end_row(figure);
    for (int size = 0; size < bars.size_count; size++) {
        char label[128] = "";
        for (int i = 0; i < bars.sizes[size].count; i++)
            text_append(label, sizeof label, "%s%" PRId64, i ? " x " : "", bars.sizes[size].items[i].number);
        figure_label(figure, label);
        for (int form = 0; form < bars.form_count; form++)
            figure_number(figure, bars.gains[size][form] > 0 ? bars.gains[size][form] : NAN);
        figure_end_row(figure);
    }
    figure_end_data(figure);

    char dimensions[256] = "";
    for (int i = 0; i < bars.sizes->count; i++)
        text_append(dimensions, sizeof dimensions, "%s%s", i ? " x " : "", bars.sizes->items[i].name);
    figure_set_text(figure, "dimensions", "%s", dimensions);
    figure_set_number(figure, "bar_count", bars.form_count);
    return bars.size_count > 0;
}
