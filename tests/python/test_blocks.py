"""What a flowgraph asks of the blocks, against NumPy, on $TEST_DEVICE. It needs no GNU Radio."""

import json
import os
import pathlib
import unittest

import numpy as np
from numpy.testing import assert_allclose
from xengine import ArgumentError, Block

DEVICE = os.environ.get("TEST_DEVICE", "cpu")
rng = np.random.default_rng(1)


def noise(count):
    return rng.standard_normal(2 * count, np.float32).view(np.complex64)


def make(name, /, **params):
    return Block(name, params, DEVICE)


def give(block, *inputs):
    return block.process(inputs, len(inputs[0]))[0]


def convolved(signal, taps):
    size = len(signal) + len(taps)
    return np.fft.ifft(np.fft.fft(signal, size) * np.fft.fft(taps, size))[: len(signal)]


class Blocks(unittest.TestCase):
    def test_silence_has_a_level(self):
        powers = np.float32([0, -1, 1e-45, 100, np.inf, np.nan])
        levels = [-379.2978, -379.2978, -379.2978, 20, np.inf, np.nan]
        assert_allclose(give(make("log10", n=10), powers), levels, rtol=1e-6)
        assert_allclose(give(make("snr_helper", n=10), powers, np.ones(6)), np.abs(levels), rtol=1e-6)

    def test_complex_taps_need_no_saying(self):
        taps = [1 + 2j, 3 + 4j]
        for params in {"values": taps}, {"values": "1+2j, 3+4j"}, {"values": [1, 2, 3, 4], "taps": "complex"}:
            assert_allclose(give(make("fir_filter", **params), [1, 0, 0, 0]), [*taps, 0, 0])
        with self.assertRaisesRegex(ArgumentError, "tap 0 is complex"):
            make("fir_filter", values=taps, taps="float")
        with self.assertRaisesRegex(ArgumentError, "one row"):
            make("fir_filter", values=[[1, 2], [3, 4]])

    def test_a_prompt_filter_gives_as_much_as_gnu_radios(self):
        for tap_count, count, made in (115, 1000, 1000), (11570, 30000, 21199):
            signal, taps = noise(count), noise(tap_count).real / tap_count**0.5
            block = make("fft_filter", values=taps, prompt=1)
            got = np.concatenate([give(block, piece) for piece in np.array_split(signal, 7)])
            assert_allclose(got, convolved(signal, taps)[:made], atol=1e-5)

    def test_a_source_keeps_its_phase_when_it_is_tuned(self):
        block = make("signal_source", samp_rate=1000, freq=7, start=3)
        block.set({"freq": 11})
        assert_allclose(block.process([], 100)[0], np.exp(2j * np.pi * 0.011 * np.arange(3, 103)), atol=1e-6)
        block.set({"freq": -40, "amplitude": 2})
        turns = 0.011 * 103 - 0.04 * np.arange(100)
        assert_allclose(block.process([], 100)[0], 2 * np.exp(2j * np.pi * turns), atol=1e-6)

    def test_a_filter_keeps_its_past_when_it_gets_new_taps(self):
        signal = noise(24000)
        for name in "fir_filter", "fft_filter":
            block = make(name, values=np.ones(100), decimation=3, prompt=1)
            give(block, signal[:601])
            for start, tap_count in (601, 97), (1202, 50):
                taps = noise(tap_count).real
                block.set({"values": taps})
                right = convolved(signal, taps)[start + -start % 3 : start + 601 : 3]
                assert_allclose(give(block, signal[start : start + 601]), right, atol=1e-4)

        # Nothing is lost of what a long filter holds. What a short one had forgotten counts as zeros.
        taps = noise(5000).real / 70
        block = make("fft_filter", values=[1], prompt=1)
        give(block, signal[:100])
        block.set({"values": taps})
        assert_allclose(give(block, signal[100:20000]), convolved(signal[100:], taps)[:11385], atol=1e-5)
        block.set({"values": [0, 2]})
        assert_allclose(give(block, signal[20000:]), 2 * signal[11484:-1], atol=1e-5)

    def test_an_fft_keeps_a_partial_frame_when_its_window_changes(self):
        signal, block = noise(64), make("fft_forward", size=64, window="hann")
        give(block, signal[:40])
        block.set({"window": "hamming"})
        assert_allclose(give(block, signal[40:]), np.fft.fft(signal * np.hamming(64)), atol=1e-4)

    def test_a_refused_change_leaves_the_block_as_it_was(self):
        block = make("fir_filter", values=[1, 1])
        give(block, [5])
        for change in {"decimation": 2}, {"type": "float"}, {"values": [np.nan]}, {"gian": 1}:
            with self.assertRaises(ArgumentError):
                block.set(change)
        assert_allclose(give(block, [1]), [6])

    def test_a_costas_loop_takes_a_phase_and_a_bandwidth(self):
        block = make("costas", loop_bw=0.05, streams=2)
        carriers = np.exp(1j * np.tile([2.5, 0], 50))
        block.set_phase(2.5)
        assert_allclose(give(block, carriers), 1, atol=1e-6)
        block.set({"loop_bw": 0})
        give(block, carriers[:1])
        block.set_phase(1)  # of the second stream, whose sample is next
        assert_allclose(give(block, carriers[1:]), np.tile([1, np.exp(-1j)], 50), atol=1e-6)
        block.finish()
        assert_allclose(give(block, carriers), carriers, atol=1e-6)

    def test_a_sample_is_traced_through_a_chain(self):
        halve = {"block": "fir_filter", "params": {"values": 1, "decimation": 2}}
        blocks = [{"block": "copy", "name": "same"}, {**halve, "in": ["a"]}, {**halve, "name": "quarter"}]
        chain = {"inputs": ["a", "b"], "blocks": blocks, "outputs": ["quarter", "same"]}
        pathlib.Path("chain.json").write_text(json.dumps(chain))
        block = Block("chain.json", {"threads": 1}, "cpu")
        self.assertEqual([block.locate(0, 0, index) for index in (0, 1, 40, 400)], [0, 1, 10, 100])
        self.assertEqual(
            [block.locate(*ports, 9) for ports in ((1, 1), (0, 1), (1, 0), (2, 0))], [9, -1, -1, -1]
        )
        with self.assertRaisesRegex(ArgumentError, "chain's parameters"):
            block.set({})


if __name__ == "__main__":
    unittest.main()
