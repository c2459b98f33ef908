"""Runs the module's blocks beside GNU Radio's own, in one flowgraph each, on the host and on OpenCL."""

import numpy as np
import xengine
from gnuradio import analog, blocks, digital, fft, filter, gr

COUNT = 100 * 1024
random = np.random.default_rng(1)
signal = np.exp(1j * (np.pi * random.integers(2, size=COUNT) + 0.01 * np.arange(COUNT)))
signal += 0.1 * random.standard_normal(2 * COUNT).view(complex)


def agree(ours, theirs, tolerance, length, sink=blocks.vector_sink_c, has_input=True):
    graph = gr.top_block()
    source = [blocks.vector_source_c(signal)] if has_input else []
    sinks = sink(), sink()
    graph.connect(*source, *ours, sinks[0])
    graph.connect(*source, *theirs, sinks[1])
    graph.run()
    got, right = (np.array(each.data()) for each in sinks)
    held = sum(block.engine.slack for block in ours)
    assert length - held <= len(got) <= length and length - 2 <= len(right) <= length, (len(got), len(right))
    error = abs(got[: len(right)] - right[: len(got)]).max()
    assert error <= tolerance, (ours, error)


for device in "cpu", "opencl:0":
    taps = filter.firdes.low_pass(1, 48000, 5000, 1000)
    design = {"design": "low_pass", "samp_rate": 48000, "cutoff": 5000, "transition": 1000}
    for form, params in ("fir_filter", {"values": taps}), ("fft_filter", design):
        agree(
            [xengine.block(form, device, decimation=3, **params)],
            [filter.fir_filter_ccf(3, taps)],
            1e-5,
            -(-COUNT // 3),
        )
    agree(
        [xengine.block("fft_forward", device, size=1024, window="hann", shift=1)],
        [
            blocks.stream_to_vector(8, 1024),
            fft.fft_vcc(1024, True, fft.window.hann(1024), True),
            blocks.vector_to_stream(8, 1024),
        ],
        5e-4,
        COUNT,
    )
    agree(
        [
            xengine.block("costas", "cpu", order=2, loop_bw=0.05),
            xengine.block("add_const", device, re=3),
            xengine.block("quadrature_demod", device, gain=2),
        ],
        [digital.costas_loop_cc(0.05, 2), blocks.add_const_cc(3), analog.quadrature_demod_cf(2)],
        2e-5,
        COUNT,
        blocks.vector_sink_f,
    )
    agree(
        [xengine.block("signal_source", device, samp_rate=64, freq=3, n=COUNT)],
        [analog.sig_source_c(64, analog.GR_COS_WAVE, 3, 1), blocks.head(8, COUNT)],
        2e-2,  # GNU Radio's oscillator drifts
        COUNT,
        has_input=False,
    )

try:
    xengine.block("conjugate", gain=2)
except ValueError as error:
    assert 'unknown key "gain"' in str(error)
else:
    raise AssertionError("an unknown key was accepted")
