#include "variants/xengine/turn.h"

enum { BLOCK_SIZE = 256, THREAD_SPECTRA = 16 };

const struct parameter turn_words = {
    "turn_words", "words that a corner-turn thread reads from each spectrum", 4, CHOICES(1, 2, 4), {0}};

int64_t turn_stage_spectra(const struct plan *plan)
{
    return 512 / plan_value(plan, "bits");
}

void turn_launch(struct plan *plan, const char *path, int input, int turned, int64_t spectra)
{
    struct xengine_shape shape = xengine_shape_of(&plan->shape);
    int64_t across = divide_up(xengine_spectrum_bytes(&shape), 4 * plan_value(plan, "turn_words"));
    int64_t down = round_up(spectra, turn_stage_spectra(plan)) / THREAD_SPECTRA;
    plan_stage(plan, "corner_turn");
    plan_launch(plan, plan_kernel(plan, path, "corner_turn"),
                GRID(divide_up(across * down, BLOCK_SIZE), BLOCK_SIZE),
                ARGUMENTS(ARG_BUFFER(input), ARG_BUFFER(turned), ARG_I64(spectra)));
}
