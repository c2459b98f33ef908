#include "harness/report/convergence.h"

#include "harness/base/text.h"
#include "harness/print/gnuplot.h"

bool convergence_check_path(const char *path, struct error *error)
{
    return figure_check_path(path, error);
}

bool convergence_draw(const char *path, const char *title, const char *quantity,
                      const struct convergence_curve *curves, int curve_count, struct error *error)
{
    struct figure figure;
    if (!figure_open(&figure, error))
        return false;
    figure_set_text(&figure, "heading", "%s", title);
    figure_set_text(&figure, "quantity", "%s", quantity);
    figure_set_number(&figure, "curve_count", curve_count);
    figure_begin_data(&figure, "curves");
    for (const struct convergence_curve *curve = curves; curve < curves + curve_count; curve++) {
        figure_label(&figure, curve->name);
        figure_end_row(&figure);
        for (int64_t n = 0; n < curve->count; n++) {
            if (n > 0 && n + 1 < curve->count && curve->values[n] == curve->values[n - 1])
                continue;
            figure_number(&figure, (double)n + 1);
            figure_number(&figure, curve->values[n]);
            figure_end_row(&figure);
        }
        figure_end_row(&figure);
        figure_end_row(&figure);
    }
    figure_end_data(&figure);
    bool ok = figure_draw(&figure, "convergence", path, error);
    figure_close(&figure);
    return ok;
}
