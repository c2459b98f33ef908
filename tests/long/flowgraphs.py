"""Runs the module's blocks beside GNU Radio's own, in one flowgraph each, on $TEST_DEVICE."""

import gc
import json
import os
import pathlib
import subprocess
import sys
import threading
import time
import unittest
import weakref

import numpy as np
import pmt
import xengine
from gnuradio import analog, blocks, digital, fft, filter, gr
from numpy.testing import assert_allclose

DEVICE = os.environ.get("TEST_DEVICE", "cpu")
COUNT = 100 * 1024
TAPS = filter.firdes.low_pass(1, 48000, 5000, 1000)
random = np.random.default_rng(1)
SIGNAL = np.exp(1j * (np.pi * random.integers(2, size=COUNT) + 0.01 * np.arange(COUNT)))
SIGNAL += 0.1 * random.standard_normal(2 * COUNT).view(complex)
POWER = abs(SIGNAL) ** 2


def ours(name, /, **params):
    return xengine.block(name, DEVICE, **params)


def chain(*steps, **members):
    pathlib.Path("chain.json").write_text(json.dumps({"inputs": ["x"], "blocks": steps, **members}))
    return ours("chain.json")


def decimator(factor, **members):
    return {"block": "fir_filter", "params": {"values": [1, 2], "decimation": factor}, **members}


def tag(offset, key="mark", value=None):
    value = offset if value is None else value
    return gr.python_to_tag(
        {"offset": offset, "key": pmt.intern(key), "value": pmt.to_pmt(value), "srcid": pmt.intern("test")}
    )


def source_of(signal, tags=()):
    kind = blocks.vector_source_c if np.iscomplexobj(signal) else blocks.vector_source_f
    return kind(signal, False, 1, list(tags))


def sink_for(block, port=0):
    is_complex = block.output_signature().sizeof_stream_item(port) == 8
    return blocks.vector_sink_c() if is_complex else blocks.vector_sink_f()


def tags_of(sink):
    return sorted((each.offset, str(each.key), str(each.value), str(each.srcid)) for each in sink.tags())


def native_fft(size, window):
    transform = fft.fft_vcc(size, True, window, True)
    return [blocks.stream_to_vector(8, size), transform, blocks.vector_to_stream(8, size)]


class Case(unittest.TestCase):
    def agree(self, mine, theirs, signals=(SIGNAL,), tolerance=1e-5, tags=(), most=4096):
        """Two rows of blocks give the same samples and tags, and ours no fewer. Returns our sink."""
        graph = gr.top_block()
        sinks = sink_for(mine[-1]), sink_for(theirs[-1])
        for port, signal in enumerate(signals):
            source = source_of(signal, tags)
            for row in mine, theirs:
                graph.connect(source, (row[0], port))
        graph.connect(*mine, sinks[0])
        graph.connect(*theirs, sinks[1])
        graph.run(most)
        self.compare(*sinks, tolerance)
        return sinks[0]

    def compare(self, mine, theirs, tolerance=1e-5):
        got, right = np.array(mine.data()), np.array(theirs.data())
        self.assertTrue(0 < len(right) <= len(got), (len(got), len(right)))
        assert_allclose(got[: len(right)], right, rtol=0, atol=tolerance)
        self.assertEqual([each for each in tags_of(mine) if each[0] < len(right)], tags_of(theirs))


class Samples(Case):
    def test_arithmetic(self):
        one, two, tags = [SIGNAL], [SIGNAL, SIGNAL[:-50][::-1]], [tag(7), tag(5000)]
        for mine, theirs, signals in (
            (ours("add"), blocks.add_cc(), two),
            (ours("subtract"), blocks.sub_cc(), two),
            (ours("multiply"), blocks.multiply_cc(), two),
            (ours("multiply_conjugate"), blocks.multiply_conjugate_cc(), two),
            (ours("multiply_const", re=2, im=-1), blocks.multiply_const_cc(2 - 1j), one),
            (ours("conjugate"), blocks.conjugate_cc(), one),
            (ours("complex_to_mag"), blocks.complex_to_mag(), one),
            (ours("complex_to_arg"), blocks.complex_to_arg(), one),
            (ours("mag_phase_to_complex"), blocks.magphase_to_complex(), [POWER, SIGNAL.real]),
        ):
            with self.subTest(mine.name()):
                self.agree([mine], [theirs], signals, tags=tags)

    def test_logarithms_of_silence(self):
        powers = np.concatenate([[0, -1, 1e-42], POWER])
        got = self.agree([ours("log10", n=10)], [blocks.nlog10_ff(10)], [powers], 1e-4).data()
        assert_allclose(got[:2], -379.2978)
        theirs = [blocks.divide_ff(), blocks.nlog10_ff(10), blocks.abs_ff()]
        self.agree([ours("snr_helper", n=10)], theirs, [powers, POWER], 1e-4)

    def test_filters(self):
        design = {"design": "low_pass", "samp_rate": 48000, "cutoff": 5000, "transition": 1000}
        for form, params in ("fir_filter", {"values": TAPS}), ("fft_filter", design):
            sink = self.agree([ours(form, decimation=3, **params)], [filter.fir_filter_ccf(3, TAPS)])
            self.assertEqual(len(sink.data()), -(-COUNT // 3))

    def test_complex_taps(self):
        band = filter.firdes.complex_band_pass(1, 48000, 1000, 5000, 1000)
        for form in "fir_filter", "fft_filter":
            for taps in [1 + 2j, 3 + 4j], np.complex64(band), (1, 2j):
                self.agree([ours(form, values=taps)], [filter.fir_filter_ccc(1, taps)])
            self.agree([ours(form, values=band, type="float")], [filter.fir_filter_fcc(1, band)], [POWER])

    def test_the_end_of_a_stream(self):
        for tap_count, count, decimation in (
            (115, 1000, 1),
            (11570, 30000, 1),
            (4096, 9000, 2),
            (4097, 40000, 3),
        ):
            taps = random.standard_normal(tap_count) / tap_count
            mine = ours("fft_filter", values=taps, decimation=decimation)
            self.agree([mine], [filter.fft_filter_ccf(decimation, taps)], [SIGNAL[:count]])
        mine = chain({"block": "fft_filter", "params": {"values": list(TAPS)}}, {"block": "conjugate"})
        self.agree([mine], [filter.fir_filter_ccf(1, TAPS), blocks.conjugate_cc()], [SIGNAL[:1000]])

    def test_ffts(self):
        mine = ours("fft_forward", size=1024, window="hann", shift=True)
        self.agree([mine], native_fft(1024, fft.window.hann(1024)), [SIGNAL[:-5]], 5e-4, [tag(2048)])

    def test_a_demodulator(self):
        self.agree(
            [
                ours("costas", order=2, loop_bw=0.05),
                ours("add_const", re=3),
                ours("quadrature_demod", gain=2),
            ],
            [digital.costas_loop_cc(0.05, 2), blocks.add_const_cc(3), analog.quadrature_demod_cf(2)],
            tolerance=2e-5,
        )

    def test_sources(self):
        tone = {"samp_rate": 64, "freq": 3, "n": COUNT}

        def theirs():
            return [analog.sig_source_c(64, analog.GR_COS_WAVE, 3, 1), blocks.head(8, COUNT)]

        drift = 2e-2  # of GNU Radio's oscillator
        self.assertEqual(len(self.agree([ours("signal_source", **tone)], theirs(), [], drift).data()), COUNT)
        sparse = chain({"block": "signal_source", "params": tone}, decimator(10000), inputs=[])
        self.agree([sparse], [*theirs(), filter.fir_filter_ccf(10000, [1, 2])], [], 3 * drift)

    def test_an_unknown_key_is_refused(self):
        with self.assertRaisesRegex(ValueError, 'unknown key "gain"'):
            ours("conjugate", gain=2)


class Tags(Case):
    def test_decimation(self):
        marks = [tag(40), tag(80), tag(400)]
        for mine in chain(decimator(4)), ours("fir_filter", values=[1, 2], decimation=4.0):
            sink = self.agree([mine], [filter.fir_filter_ccf(4, [1, 2])], tags=marks)
            self.assertEqual([each[0] for each in tags_of(sink)], [10, 20, 100])
            self.assertEqual(mine.relative_rate(), 0.25)
            self.assertEqual(mine.gateway.relative_rate(), 0.25)  # as the scheduler has it, once started

    def test_a_tag_on_every_sample_however_the_stream_is_cut(self):
        marks = [tag(offset) for offset in range(990)]
        for most in 7, 64, 4096:
            theirs = [filter.fir_filter_ccf(5, [1, 2]), filter.fir_filter_ccf(2, [1, 2])]
            self.agree([chain(decimator(5), decimator(2))], theirs, [SIGNAL[:1003]], tags=marks, most=most)

    def test_outputs_of_two_rates(self):
        graph, source = gr.top_block(), source_of(SIGNAL, [tag(41), tag(9000)])
        mine = chain({"block": "conjugate", "name": "all"}, decimator(8, name="few"), outputs=["few", "all"])
        conjugate, slow = blocks.conjugate_cc(), filter.fir_filter_ccf(8, [1, 2])
        sinks = [blocks.vector_sink_c() for _ in range(4)]
        graph.connect(source, mine, sinks[0])
        graph.connect(source, conjugate, slow, sinks[1])
        graph.connect((mine, 1), sinks[2])
        graph.connect(conjugate, sinks[3])
        graph.run()
        self.compare(*sinks[:2])
        self.compare(*sinks[2:])

    def test_a_phase_estimate_sets_a_costas_loop(self):
        bursts = np.exp(1j * np.repeat([2.5, -0.4, 3], 3000))
        marks = [tag(0, "phase_est", 2.5), tag(3000, "phase_est", -0.4), tag(6000, "phase_est", 3.0)]
        sink = self.agree(
            [ours("costas", loop_bw=0.05)], [digital.costas_loop_cc(0.05, 2)], [bursts], tags=marks
        )
        assert_allclose(sink.data(), 1, atol=1e-5)
        mine = chain(decimator(4), {"block": "costas", "params": {"loop_bw": 0.05}})
        theirs = [filter.fir_filter_ccf(4, [1, 2]), digital.costas_loop_cc(0.05, 2)]
        self.agree([mine], theirs, [bursts / 3], tags=marks)

    def test_a_second_run_counts_from_zero(self):
        mine, theirs = ours("fir_filter", values=[1], decimation=4), filter.fir_filter_ccf(4, [1])
        graph, source, sinks = (
            gr.top_block(),
            source_of(SIGNAL[:400], [tag(40)]),
            [sink_for(mine), sink_for(mine)],
        )
        graph.connect(source, mine, sinks[0])
        graph.connect(source, theirs, sinks[1])
        for _ in range(2):
            graph.run()
            self.compare(*sinks)
            source.rewind()
            for sink in sinks:
                sink.reset()


class Sliders(Case):
    def test_gnu_radios_setters(self):
        for mine, theirs, setter, value in (
            (ours("multiply_const", re=1), blocks.multiply_const_cc(1), "set_k", 2 - 3j),
            (ours("add_const", re=1), blocks.add_const_cc(1), "set_k", 5),
            (ours("quadrature_demod"), analog.quadrature_demod_cf(1), "set_gain", 0.1),
            (ours("costas", loop_bw=0.5), digital.costas_loop_cc(0.5, 2), "set_loop_bandwidth", 0.05),
            (ours("fft_filter", values=[1]), filter.fft_filter_ccf(1, [1] * len(TAPS)), "set_taps", TAPS),
        ):
            with self.subTest(setter):
                for block in mine, theirs:
                    getattr(block, setter)(value)
                self.agree([mine], [theirs], [np.concatenate([[1], SIGNAL])], 2e-5)

    def test_a_running_source_is_tuned_without_a_jump(self):
        for source in (
            ours("signal_source", samp_rate=1000, freq=10),
            analog.sig_source_c(1000, analog.GR_COS_WAVE, 10, 1),
        ):
            graph, sink = gr.top_block(), blocks.vector_sink_c()
            graph.connect(source, blocks.throttle(8, 2e5), sink)
            graph.start()
            for frequency in 30, 50:
                goal = sink.nitems_read(0) + 30000
                while sink.nitems_read(0) < goal:
                    time.sleep(0.01)
                source.set_frequency(frequency)
            graph.stop()
            graph.wait()
            tone = np.array(sink.data())
            steps = np.angle(tone[1:] / tone[:-1]) * 1000 / (2 * np.pi)
            self.assertLessEqual({10, 30}, set(steps.round()))
            self.assertLessEqual(set(steps.round()), {10, 30, 50})

    def test_taps_change_while_samples_flow(self):
        graph, mine, sink = gr.top_block(), ours("fir_filter", values=[1]), blocks.vector_sink_c()
        graph.connect(source_of(np.ones(20 * COUNT, complex)), mine, sink)
        graph.start()
        for length in range(1, 40):
            mine.set_taps([1] + [0] * length)
        graph.wait()
        assert_allclose(sink.data(), np.ones(20 * COUNT))


class Doubler(gr.hier_block2):
    def __init__(self):
        signature = gr.io_signature(1, 1, 8)
        super().__init__("doubler", signature, signature)
        self.connect(self, ours("multiply_const", re=2), self)


class Lifetime(Case):
    def test_a_script_need_not_hold_its_first_block(self):
        script = """if True:
            import gc, xengine
            from gnuradio import blocks, gr
            graph, sink = gr.top_block(), blocks.vector_sink_c()
            graph.connect(blocks.vector_source_c([1j]), xengine.block("conjugate", "cpu"), sink)
            gc.collect()
            graph.run()
            print(sink.data()[0].imag)"""
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script], text=True), "-1.0\n")

    def test_a_running_flowgraph_may_be_dropped_or_left_at_exit(self):
        script = """if True:
            import xengine
            from gnuradio import blocks, gr
            for _ in range(2):
                graph = gr.top_block()
                graph.connect(blocks.null_source(8), xengine.block("conjugate", "cpu"), blocks.null_sink(8))
                graph.start()"""
        subprocess.run([sys.executable, "-c", script], check=True, timeout=60)

    def test_a_script_need_not_hold_the_hierarchical_blocks_around_one(self):
        graph, sink = gr.top_block(), blocks.vector_sink_c()
        graph.connect(source_of([1j]), Doubler(), Doubler(), sink)
        gc.collect()
        graph.run()
        self.assertEqual(sink.data(), [4j])

    def test_a_block_is_freed_with_its_flowgraph_or_its_connections(self):
        graph, ends = gr.top_block(), (blocks.null_source(8), blocks.null_sink(8))
        first = weakref.ref(block := ours("conjugate"))
        graph.connect(ends[0], block, ends[1])
        graph.start()
        graph.lock()
        graph.disconnect(ends[0], block, ends[1])
        second = weakref.ref(block := ours("copy"))
        graph.connect(ends[0], block, ends[1])
        del block
        gc.collect()
        graph.unlock()
        time.sleep(0.1)
        graph.stop()
        graph.wait()
        gc.collect()
        self.assertEqual((first() is None, second() is None), (True, False))
        del graph
        gc.collect()
        self.assertIsNone(second())


@unittest.skipUnless(DEVICE == "cpu", "it is about the host")
class Threads(Case):
    def test_a_block_keeps_one_python_state_while_it_runs(self):
        local, states = threading.local(), []

        class Watched(xengine.block):
            def take(self, inputs, count):
                if not hasattr(local, "state"):
                    local.state = set()
                    states.append(weakref.ref(local.state))
                super().take(inputs, count)

        self.agree([Watched("conjugate", "cpu")], [blocks.conjugate_cc()])
        self.assertEqual([state() for state in states], [None])

    def test_a_decimator_takes_long_buffers_and_still_gives_a_single_sample(self):
        counts = []

        class Watched(xengine.block):
            def take(self, inputs, count):
                counts.append(count)
                super().take(inputs, count)

        for signal in SIGNAL[:20], SIGNAL:
            mine = Watched("fir_filter", "cpu", values=TAPS, decimation=20)
            mine.set_max_output_buffer(0, 256)
            self.agree([mine], [filter.fir_filter_ccf(20, TAPS)], [signal], most=COUNT)
        self.assertGreater(max(counts), 2 * 8192)

    def test_a_host_block_starts_no_threads_that_could_spin(self):
        counts = []
        for block in (
            filter.fir_filter_ccf(1, TAPS),
            ours("fir_filter", values=TAPS),
            ours("fir_filter", values=TAPS, threads=3),
        ):
            graph, sink = gr.top_block(), blocks.null_sink(8)
            graph.connect(blocks.null_source(8), block, sink)
            graph.start()
            while sink.nitems_read(0) < COUNT:
                time.sleep(0.01)
            counts.append(len(os.listdir("/proc/self/task")))
            graph.stop()
            graph.wait()
        self.assertEqual(counts[1], counts[0])
        self.assertGreater(counts[2], counts[0])


if __name__ == "__main__":
    unittest.main()
