"""Holds what examples/channelise.py wrote against NumPy. It takes the same arguments."""

import sys

import baseband
import numpy as np
from test_channeliser import as_complex, correlate, scale_of, spectra_of

path, channels, output, *words = sys.argv[1:]
facts = {key: int(value) for key, value in (word.split("=") for word in words)}
with baseband.open(path, "rs", fill_value=np.nan, **facts) as recording:
    voltages = recording.read().astype(float)
expected = correlate(np.nan_to_num(spectra_of(voltages, int(channels), 4)))
errors = abs(as_complex(np.load(output)) - expected) / scale_of(expected, voltages.shape[1])
assert errors.max() < 0.02, errors.max()
