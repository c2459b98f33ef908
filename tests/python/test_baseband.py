"""examples/channelise.py on baseband's own samples, against NumPy. It writes in the current directory."""

import contextlib
import io
import runpy
import sys
import unittest
from pathlib import Path

import baseband
import baseband.data
import numpy as np
from test_channeliser import as_complex, correlate, scale_of, spectra_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "channelise.py"


class Formats(unittest.TestCase):
    def check(self, path, channels, **facts):
        sys.argv[1:] = [path, str(channels), "out.npy", *(f"{key}={value}" for key, value in facts.items())]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(str(EXAMPLE))
        with baseband.open(path, "rs", fill_value=np.nan, **facts) as recording:
            voltages = recording.read().astype(float)
        expected = correlate(np.nan_to_num(spectra_of(voltages, channels, 4)))
        errors = abs(as_complex(np.load("out.npy")) - expected) / scale_of(expected, voltages.shape[1])
        self.assertLess(errors.max(), 0.02)
        return printed.getvalue()

    def test_mark_4_whose_two_headers_each_replace_5_frames(self):
        self.assertIn(
            f"{1247 - 5 - (5 + 3)} of 1247 spectra", self.check(baseband.data.SAMPLE_MARK4, 64, decade=2010)
        )

    def test_mark_5b(self):
        self.assertIn("622 of 622 spectra", self.check(baseband.data.SAMPLE_MARK5B, 16, kday=56000, nchan=8))


if __name__ == "__main__":
    unittest.main()
