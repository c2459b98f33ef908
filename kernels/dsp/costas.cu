/* Costas loops: each is serial, so many run at once.
 * Layout:  cf in[steps][streams] -> cf out[steps][streams]; loops[streams] last from call to call.
 * Mapping: a thread owns a stream, and loads each sample a step ahead. */
#include "kernels/dsp/costas.h"

KERNEL void BLOCK_LIMIT(BLOCK_SIZE)
    costas(GLOBAL const cf *RESTRICT in, GLOBAL cf *RESTRICT out, GLOBAL struct loop *loops, int count,
           int streams, int order, float bandwidth, float bandwidth_rest, int is_first)
{
    int stream = (int)block_index() * BLOCK_SIZE + thread_index();
    if (stream >= streams)
        return;
    struct loop_gains gains = loop_gains_of((real)bandwidth + bandwidth_rest);
    struct loop loop = {0, 0};
    if (!is_first)
        loop = loops[stream];
    cf next = in[stream];
    for (int at = stream; at < count; at += streams) {
        cf sample = next;
        if (at + streams < count)
            next = in[at + streams];
        out[at] = loop_step(&loop, gains, order, sample);
    }
    loops[stream] = loop;
}
