"""The Python package against NumPy, on $TEST_DEVICE. On CUDA, CuPy and PyTorch are tried too."""

import gc
import importlib
import itertools
import multiprocessing
import os
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import xengine
from numpy.testing import assert_array_equal
from xengine.correlator import LAYOUTS, POL_LAYOUTS

DEVICE = os.environ.get("TEST_DEVICE", "cpu")
rng = np.random.default_rng(1)


def noise(spectra, inputs=6, channels=5, bits=8):
    if bits == 4:
        return rng.integers(0, 256, (spectra, inputs, channels), np.uint8)
    return rng.integers(-128, 128, (spectra, inputs, channels, 2), np.int8)


def matrices(samples):
    if samples.dtype == np.uint8:
        samples = np.stack([samples.view(np.int8) >> 4, (samples << 4).view(np.int8) >> 4], axis=-1)
    x = samples[..., 0] + 1j * samples[..., 1].astype(float)
    products = np.einsum("tic,tjc->cij", x, x.conj())
    return np.stack([products.real, products.imag], axis=-1).astype(np.int64)


def expected(samples):
    i, j = np.triu_indices(samples.shape[1])
    return matrices(samples)[:, i, j]


def laid_out(samples, layout):
    axes = ["time", "input", "channel"]
    if layout in POL_LAYOUTS:
        axes.insert(2, "pol")
        samples = samples.reshape(len(samples), -1, 2, *samples.shape[2:])
    order = [axes.index(axis) for axis in layout.split(",")]
    return np.ascontiguousarray(samples.transpose(*order, *range(len(axes), samples.ndim)))


def correlate(samples, **options):
    return xengine.correlate(samples, device=DEVICE, **options)


def total(seed):
    return int(xengine.correlate(np.full((100000, 2, 64), seed, np.uint8), device="cpu").sum())


class OnTheHost(unittest.TestCase):
    def test_any_strides_give_numpys_sums(self):
        for bits in 4, 8:
            samples = noise(150, bits=bits)
            views = [samples, samples[::-1], samples[::2], samples[:, ::-1], samples[:0], samples[:1]]
            views += [np.asfortranarray(samples), np.broadcast_to(samples[:1], samples.shape)]
            views += [noise(150, 12, 9, bits)[3:, ::2, 2:7]]
            for axes in itertools.permutations(range(samples.ndim)):
                views.append(np.ascontiguousarray(samples.transpose(axes)).transpose(np.argsort(axes)))
            for view in views:
                with self.subTest(bits=bits, strides=view.strides):
                    sums = correlate(view)
                    self.assertEqual(sums.dtype, np.int64)
                    assert_array_equal(sums, expected(view))

    def test_a_view_of_another_layout_is_not_copied(self):
        samples = noise(150)
        view = laid_out(samples, "channel,input,time").transpose(2, 1, 0, 3)
        with mock.patch.object(np, "ascontiguousarray", side_effect=AssertionError):
            sums = correlate(view)
        assert_array_equal(sums, expected(samples))

    def test_a_stream_in_every_layout(self):
        samples = noise(200)
        for layout in LAYOUTS + POL_LAYOUTS:
            with (
                self.subTest(layout),
                xengine.Correlator(6, 5, 8, layout=layout, device=DEVICE) as correlator,
            ):
                pinned = correlator.empty(70)
                pinned[...] = laid_out(samples[:70], layout)
                correlator.push(pinned)
                with mock.patch("xengine.correlator.COPIED_BYTES", 3000):
                    correlator.push(np.asfortranarray(laid_out(samples[70:], layout)))
                assert_array_equal(correlator.read(), expected(samples))
                self.assertEqual(correlator.spectra, 200)
                self.assertFalse(correlator.read().any())

    def test_xgpus_order_in_32_bits(self):
        samples = noise(99)
        pairs = [
            (2 * a + p, 2 * b + q) for a in range(3) for b in range(a + 1) for p in (0, 1) for q in (0, 1)
        ]
        i, j = zip(*pairs, strict=True)
        out = np.empty((5, len(pairs), 2), np.int32)
        self.assertIs(correlate(samples, order="xgpu", sum_bits=32, out=out), out)
        assert_array_equal(out, matrices(samples)[:, i, j])

    def test_32_bits_are_refused_just_where_they_could_overflow(self):
        samples = np.broadcast_to(np.int8(-128), (65536, 6, 5, 2))
        correlator = xengine.Correlator(6, 5, 8, sum_bits=32, device=DEVICE)
        correlator.push(samples[1:])
        with self.assertRaisesRegex(ValueError, "overflow"):
            correlator.push(samples[:1])
        self.assertTrue((correlator.read() == [2**31 - 2**15, 0]).all())
        self.assertTrue((correlate(samples) == [2**31, 0]).all())

    def test_masked_samples_count_as_zero(self):
        samples = noise(50, bits=4)
        masked = np.ma.masked_greater(samples, 99)
        assert_array_equal(correlate(masked), expected(np.where(samples > 99, 0, samples)))

    def test_map_yields_each_integration_and_can_be_left(self):
        integrations = [noise(40 + n)[::-1] for n in range(20)]
        correlator = xengine.Correlator(6, 5, 8, device=DEVICE)
        with self.assertRaisesRegex(ValueError, "have 2 inputs"):
            list(correlator.map([*integrations, noise(1, 2)]))
        left = correlator.map(integrations)
        next(left)
        with self.assertRaisesRegex(ValueError, "one map at a time"):
            next(correlator.map(integrations))
        left.close()
        assert_array_equal(list(correlator.map(iter(integrations), depth=3)), [*map(expected, integrations)])

    def test_threads_share_no_sum(self):
        integrations = [noise(300) for _ in range(12)]
        with ThreadPoolExecutor(3) as threads:
            assert_array_equal(list(threads.map(correlate, integrations)), [*map(expected, integrations)])

    def test_a_forked_child_can_correlate(self):
        here = total(0x12)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(total, [0x12]).get(60), here)

    def test_pinned_memory_outlives_its_correlator(self):
        with xengine.Correlator(6, 5, 8, device=DEVICE) as correlator:
            samples = correlator.empty(20000)[::1000]
        with self.assertRaisesRegex(ValueError, "closed"):
            correlator.read()
        del correlator
        gc.collect()
        samples[...] = noise(20)
        assert_array_equal(correlate(samples), expected(samples))

    def test_errors_are_exceptions_that_name_the_cause(self):
        samples, out = noise(3), np.empty((5, 21, 2), np.int64)
        for cause, bad, options in [
            ("float64 of shape", samples.astype(float), {}),
            ("uint8 of shape .3, 6, 5, 2.; give", samples.view(np.uint8), {}),
            ("int8 of shape .3, 6, 5.; give", samples[..., 0], {}),
            ("antennas is 0", samples[:, :0], {}),
            ("unknown layout", samples, {"layout": "time,channel"}),
            ("pol axis has length 5", samples[:, :, None], {"layout": POL_LAYOUTS[0]}),
            ("order is .lower", samples, {"order": "lower"}),
            ("colour", samples, {"colour": 1}),
            ("out must be an array of int64", samples, {"out": out.astype(">i8")}),
            ("out must be an array of int64", samples, {"out": out.tolist()}),
            ("C-contiguous", samples, {"out": out[::-1]}),
            ("writeable", samples, {"out": np.broadcast_to(out, out.shape)}),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(xengine.ArgumentError, cause):
                correlate(bad, **options)
        with self.assertRaisesRegex(xengine.DeviceError, "no device cuda:99"):
            xengine.correlate(samples, device="cuda:99")
        with self.assertRaisesRegex(ValueError, "out of range"):
            xengine.Correlator(6, 5, 2**32 + 4)
        self.assertNotIn("gnuradio", sys.modules)


class OnACard:
    """The tests of a library of arrays on the card."""

    def setUp(self):
        if not DEVICE.startswith("cuda") or not importlib.util.find_spec(self.name):
            self.skipTest(f"there is no {self.name} on a CUDA device")
        self.library = importlib.import_module(self.name)

    def test_results_stay_on_the_card_for_any_view(self):
        samples = noise(300, 6, 5)
        here = self.to_card(samples)
        turned = self.to_card(laid_out(samples, "channel,input,time")).swapaxes(0, 2)
        for view, same in (
            (here, samples),
            (here[1:], samples[1:]),
            (here[::3], samples[::3]),
            (turned, samples),
        ):
            sums = xengine.correlate(view)
            self.assertIsInstance(sums, type(here))
            assert_array_equal(self.to_host(sums), expected(same))
        assert_array_equal(xengine.correlate(here, out=np.empty((5, 21, 2), np.int64)), expected(samples))
        with self.assertRaisesRegex(ValueError, "out of the reach of cpu"):
            xengine.correlate(here, device="cpu")

    def test_work_follows_the_current_stream_without_a_copy_or_a_wait(self):
        samples = noise(300, 6, 5)
        source, here, out = (
            self.to_card(samples),
            self.to_card(0 * samples),
            self.to_card(np.zeros((5, 21, 2), np.int64)),
        )
        xengine.correlate(here, out=out)
        here += source
        here -= source
        allocated = self.allocated_bytes()
        self.delay()
        self.to_host(out)
        stream = self.library.cuda.Stream()
        with self.using(stream):
            self.delay()
            here += source
            xengine.correlate(here, out=out)
            self.assertFalse(self.is_done(stream))
            self.assertEqual(self.allocated_bytes(), allocated)
        stream.synchronize()
        assert_array_equal(self.to_host(out), expected(samples))

    def test_a_stream_mixes_host_and_card(self):
        samples = noise(300, 2, 5)
        correlator = xengine.Correlator(2, 5, 8)
        correlator.push(samples[:100])
        correlator.push(self.to_card(samples[100:]))
        assert_array_equal(self.to_host(correlator.read()), expected(samples))

    def test_a_large_array_is_exact(self):
        samples = noise(64, 6, 5)
        large = self.library.tile(self.to_card(samples), (20000, 1, 1, 1))
        assert_array_equal(self.to_host(xengine.correlate(large)), 20000 * expected(samples))


class Cupy(OnACard, unittest.TestCase):
    name = "cupy"

    def to_card(self, array):
        return self.library.asarray(array)

    def to_host(self, array):
        return array.get()

    def using(self, stream):
        return stream

    def is_done(self, stream):
        return stream.done

    def allocated_bytes(self):
        return self.library.get_default_memory_pool().total_bytes()

    def delay(self):
        source = 'extern "C" __global__ void spin() { for (long long t = clock64(); clock64() - t < 4e8;); }'
        self.library.RawKernel(source, "spin")((1,), (1,), ())


class Torch(OnACard, unittest.TestCase):
    name = "torch"

    def to_card(self, array):
        return self.library.from_numpy(array).cuda()

    def to_host(self, array):
        return array.cpu().numpy()

    def using(self, stream):
        return self.library.cuda.stream(stream)

    def is_done(self, stream):
        return stream.query()

    def allocated_bytes(self):
        return self.library.cuda.max_memory_allocated()

    def delay(self):
        self.library.cuda._sleep(400_000_000)


if __name__ == "__main__":
    unittest.main()
