"""The channeliser against NumPy, on the device that TEST_DEVICE names."""

import os
import unittest
import warnings

import numpy as np
import xengine

DEVICE = os.environ.get("TEST_DEVICE", "cpu")
random = np.random.default_rng(1)


def spectra_of(voltages, channels, taps):
    """The definition: (samples, inputs[, bands]) -> (spectra, inputs, channels)."""
    x = voltages.reshape(len(voltages), voltages.shape[1], -1)
    is_complex = np.iscomplexobj(x)
    size = channels if is_complex else 2 * channels
    weights = np.sinc((np.arange(taps * size) + 0.5) / size - taps / 2) * np.hamming(taps * size)
    weights = weights.reshape(taps, size, 1, 1) if taps > 1 else np.ones((1, size, 1, 1))
    frames = x[: len(x) // size * size].reshape(-1, size, *x.shape[1:])
    count = len(frames) - taps + 1
    bins = np.fft.fft(sum(weights[tap] * frames[tap : tap + count] for tap in range(taps)), axis=1)
    bins = np.fft.fftshift(bins, axes=1) if is_complex else bins[:, :channels]
    return bins.transpose(0, 2, 3, 1).reshape(count, x.shape[1], -1)


def correlate(spectra):
    i, j = np.triu_indices(spectra.shape[1])
    return (spectra[:, i] * spectra[:, j].conj()).sum(0).T


def as_complex(visibilities):
    return visibilities[..., 0] + 1j * visibilities[..., 1]


def scale_of(visibilities, inputs):
    i, j = np.triu_indices(inputs)
    power = visibilities[:, i == j].real
    return np.sqrt(power[:, i] * power[:, j])


def noise(*shape):
    """Half of it is common to the inputs."""
    return random.normal(size=shape) + random.normal(size=(shape[0], 1, *shape[2:]))


def channelise(*arguments, **options):
    return xengine.channelise(*arguments, device=DEVICE, **options)


class Case(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error", RuntimeWarning)

    def assert_near(self, integration, expected):
        errors = abs(as_complex(integration.visibilities) - expected) / scale_of(
            expected, len(integration.gains)
        )
        self.assertLess(errors.max(), 0.02)


class Values(Case):
    def test_real_bytes_in_either_order(self):
        voltages = (20 * noise(128 * 500 + 77, 3)).clip(-128, 127).astype(np.int8)
        result = channelise(np.asfortranarray(voltages), 64)
        self.assert_near(result, correlate(spectra_of(voltages, 64, 4)))
        self.assertEqual(
            (result.spectra, list(result.valid), list(result.clipped)), (497, [497] * 6, [0] * 3)
        )
        self.assert_near(channelise(voltages, 64), correlate(spectra_of(voltages, 64, 4)))

    def test_complex_codes_in_bands_and_an_odd_number_of_channels(self):
        codes = (127.5 + 20 * noise(15 * 400, 2, 3, 2)).clip(0, 255).astype(np.uint8)
        expected = correlate(spectra_of(as_complex(codes - 127.5), 15, 1))
        self.assert_near(channelise(codes, 15, 1, iq=True), expected)

    def test_given_gains_give_the_sums_and_the_clipping_of_rounded_spectra(self):
        voltages = noise(64 * 100, 2).astype(np.float32)
        gains = random.uniform(0.4, 0.8, (2, 32)).astype(np.float32)
        exact = spectra_of(voltages.astype(float), 32, 4) * gains
        parts = np.stack([exact.real, exact.imag], -1)
        with self.assertWarnsRegex(RuntimeWarning, r"% of input \d's channelised samples clipped at 4 bits"):
            result = channelise(voltages, 32, bits=4, gains=gains)
        doubtful = (abs(parts % 1 - 0.5) < 1e-5).any((0, 1, 3))
        self.assertLess(doubtful.sum(), 3)
        expected = correlate(as_complex(np.rint(parts).clip(-7, 7)))
        np.testing.assert_array_equal(as_complex(result.sums)[~doubtful], expected[~doubtful])
        np.testing.assert_array_equal(result.clipped, (abs(parts) > 7.5).any(-1).sum((0, 2)))

    def test_cuts_change_nothing(self):
        voltages = np.asfortranarray((20 * noise(128 * 900, 3)).clip(-128, 127).astype(np.int8))
        results = []
        for cuts in [], np.sort(random.integers(0, len(voltages), 50)):
            channeliser = xengine.Channeliser(64, integration=100, delays=[0, 37.3, -500], device=DEVICE)
            parts = [it for part in np.split(voltages, cuts) for it in channeliser.push(part)]
            results.append(parts + channeliser.finish())
        self.assertEqual([it.spectra for it in results[0]], [100] * 8 + [97])
        for whole, cut in zip(*results, strict=True):
            np.testing.assert_array_equal(cut.visibilities, whole.visibilities)


class Streams(Case):
    def test_gains_follow_a_steep_band_with_a_strong_tone(self):
        spectrum = np.fft.rfft(noise(256 * 400, 2), axis=0)
        voltages = np.fft.irfft(spectrum * np.logspace(0, -2.5, len(spectrum))[:, None], axis=0)
        voltages += 10 * np.cos(0.3 * np.arange(len(voltages)))[:, None]
        self.assert_near(channelise(voltages, 128, 8), correlate(spectra_of(voltages, 128, 8)))

    def test_an_input_that_starts_silent_gets_its_gains_later(self):
        voltages = noise(32 * 1500, 2)
        voltages[: 32 * 530, 1] = 0
        self.assert_near(channelise(voltages, 16), correlate(spectra_of(voltages, 16, 4)))

    def test_spectra_that_touch_lost_samples_are_left_out(self):
        voltages = noise(32 * 400, 2)
        voltages[1000:1003, 0] = voltages[32 * 200, 1] = np.nan
        spectra = np.nan_to_num(spectra_of(voltages, 16, 4))
        for given in voltages, np.ma.array(np.nan_to_num(voltages), mask=np.isnan(voltages)):
            result = channelise(given, 16)
            self.assertEqual(list(result.valid), [393, 389, 393])
            self.assert_near(result, correlate(spectra))

    def test_delays_and_rates_are_taken_out(self):
        time = np.arange(64 * 600.0)
        delay, delay_rate, phase_rate, phase = 137.4, 2e-4, 3e-4, 0.2
        frequencies, amplitudes = random.uniform(-0.45, 0.45, 300), np.exp(2j * np.pi * random.random(300))

        def sky(at):
            return sum(a * np.exp(2j * np.pi * f * at) for f, a in zip(frequencies, amplitudes, strict=True))

        sky_time = (time - delay) / (1 + delay_rate)
        late = sky(sky_time) * np.exp(2j * np.pi * (phase + phase_rate * sky_time))
        model = {"delays": delay, "delay_rates": delay_rate, "phase_rates": phase_rate, "phases": phase}
        for kind, part, channels in ("complex", lambda x: x, 64), ("real", np.real, 32):
            if kind == "real":  # a phase turns the upper sideband
                frequencies = abs(frequencies) * 0.9 + 0.03
                late = sky(sky_time) * np.exp(2j * np.pi * (phase + phase_rate * sky_time))
            voltages = part(np.stack([sky(time), late], 1))
            corrected = channelise(voltages, channels, **{name: [0, value] for name, value in model.items()})
            self.assertEqual(list(corrected.valid), [597, 594, 594])
            power, cross, _ = as_complex(corrected.visibilities).T
            strong = power.real > np.median(power.real) / 2
            self.assertLess(abs(np.angle(cross[strong])).max(), 0.02)
            self.assertGreater(abs(cross.sum()) / power.real.sum(), 0.98)
            plain = as_complex(channelise(voltages, channels).visibilities)
            self.assertLess(abs(plain[:, 1]).sum() / power.real.sum(), 0.5)

    def test_a_flush_ends_an_integration_and_the_filter_goes_on(self):
        voltages = noise(32 * 700, 2)
        channeliser = xengine.Channeliser(16, device=DEVICE)
        (first,) = channeliser.push(voltages[: 32 * 300 + 5]) + channeliser.flush()
        (second,) = channeliser.push(voltages[32 * 300 + 5 :]) + channeliser.finish()
        self.assertEqual((first.spectra, second.first_spectrum, second.spectra), (297, 297, 400))
        (again,) = channeliser.push(voltages) + channeliser.finish()
        np.testing.assert_array_equal(again.sums, first.sums + second.sums)

    def test_refusals_name_the_cause(self):
        voltages = noise(1000, 2)
        for message, given, options in [
            ("int64", voltages.astype(int), {}),
            (r"give \(samples, inputs\)", voltages[:, 0], {}),
            ("no whole spectrum", voltages[:100], {}),
            ("give 4 or 8", voltages, {"bits": 5}),
            ("taps", voltages, {"taps": 0}),
            (r"delays have shape \(3,\)", voltages, {"delays": [1, 2, 3]}),
            ("input 1: its delay is nan", voltages, {"delays": [0, np.nan]}),
            ("smaller delays", voltages, {"delays": [0, 1e11]}),
            ("delay rate", voltages, {"delay_rates": 0.1}),
            ("turns a spectrum", voltages, {"phase_rates": 0.1}),
            ("gain of input 1", voltages, {"gains": [1, 0]}),
        ]:
            with self.subTest(message), self.assertRaisesRegex(xengine.ArgumentError, message):
                channelise(given, 16, **options)
        channeliser = xengine.Channeliser(16, device=DEVICE)
        channeliser.push(voltages)
        self.assertRaisesRegex(xengine.ArgumentError, "before", channeliser.push, noise(10, 3))
        self.assertEqual(channeliser.finish()[0].spectra, 28)


if __name__ == "__main__":
    unittest.main()
