"""Channelises and correlates a recording in any format that baseband reads, such as Mark 4, Mark 5B or GSB.

Usage: channelise.py RECORDING CHANNELS OUT.npy [KEY=NUMBER]...
The numbers say what the file does not: decade=2010 for Mark 4; kday=56000 nchan=8 for Mark 5B.
"""

import sys

import baseband
import numpy as np
import xengine

SAMPLES_AT_A_TIME = 1 << 20

path, channels, output, *words = sys.argv[1:]
facts = {key: int(value) for key, value in (word.split("=") for word in words)}
channeliser = xengine.Channeliser(int(channels))
# Samples that the recorder marked invalid become NaN, which the channeliser counts as lost.
with baseband.open(path, "rs", fill_value=np.nan, **facts) as recording:
    while left := recording.shape[0] - recording.tell():
        voltages = recording.read(min(left, SAMPLES_AT_A_TIME))
        channeliser.push(voltages.reshape(len(voltages), -1))
(integration,) = channeliser.finish()
np.save(output, integration.visibilities)
print(f"{integration.valid.min()} of {integration.spectra} spectra are valid on every baseline")
