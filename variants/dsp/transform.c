#include "variants/dsp/transform.h"

#include <stdlib.h>

#include "reference/dft.h"

struct transform {
    int64_t size;
    bool uses_cufft;
    struct cufft_plans cufft;
    struct host_fft *host;
};

bool uses_cufft(const struct stage *stage)
{
    return stage->info.backend == BACKEND_CUDA && !cufft_absence();
}

cf *transform_space(const struct stage *stage, int thread, int which)
{
    return host_fft_frame(stage->transform->host, thread, which);
}

void transform_describe(struct stage *stage, int64_t size, int sign)
{
    struct transform *transform = stage->transform = allocate(1, sizeof *transform, &stage->failure);
    if (!transform)
        return;
    *transform = (struct transform){size, uses_cufft(stage), {.size = size, .sign = sign}, NULL};
    if (stage_is_host(stage))
        transform->host =
            host_fft_create((struct host_fft_settings){.size = size,
                                                       .sign = sign,
                                                       .threads = stage->info.compute_units,
                                                       .is_measured = stage->settings.is_baseline},
                            &stage->failure);
    if (stage_is_host(stage) || transform->uses_cufft || !dft_check_size(size, &stage->failure))
        return;
    cf *roots = stage_table(stage, ROOTS, size * (int64_t)sizeof(cf));
    for (int64_t k = 0; roots && k < size; k++)
        roots[k] = polar(1, sign * remainder((double)k / (double)size, 1));
    stage->tables[SPARE].hop_bytes = size * (int64_t)sizeof(cf);
    stage_kernel(stage, "", "kernels/dsp/fft_passes.cu", "pass");
}

void transform_destroy(struct stage *stage)
{
    struct transform *transform = stage->transform;
    if (!transform)
        return;
    cufft_release(&transform->cufft);
    host_fft_destroy(transform->host);
    free(transform);
}

bool transform_frames(struct stage *stage, const struct work *work, const struct buffer *in,
                      const struct buffer *out, int64_t frames, struct error *error)
{
    int64_t size = stage->transform->size, passes = 0;
    if (stage->transform->uses_cufft)
        return cufft_queue(&stage->transform->cufft, stage->device, work->stream, in, out, frames, error);
    for (int64_t rest = size; rest > 1; rest /= dft_radix(rest))
        passes++;
    for (int64_t done = 1; done < size; done *= dft_radix(size / done)) {
        const struct buffer *to = passes-- % 2 ? out : &stage->tables[SPARE].buffer;
        stage_launch(stage, work, PASS_KERNEL, frames * size,
                     PASS(AS_BUFFER(in), AS_BUFFER(to), AS_TABLE(stage, ROOTS), AS_INT(frames * size),
                          AS_INT(size), AS_INT(done), AS_INT(dft_radix(size / done))));
        in = to;
    }
    return true;
}

void transform_frame(const struct stage *stage, int thread)
{
    host_fft_run(stage->transform->host, thread, transform_space(stage, thread, 0),
                 transform_space(stage, thread, 1));
}
