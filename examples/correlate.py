"""Correlates a NumPy array, whole and as a stream."""

import numpy as np
import xengine

spectra, inputs, channels = 1000, 4, 16
rng = np.random.default_rng(1)
parts = rng.integers(-128, 128, (spectra, inputs, channels, 2), dtype=np.int8)
sums = xengine.correlate(parts)

with xengine.Correlator(inputs, channels, bits=8) as correlator:
    for first in range(0, spectra, 300):
        correlator.push(parts[first : first + 300])
    assert np.array_equal(correlator.read(), sums)

x = parts[..., 0] + 1j * parts[..., 1].astype(float)
i, j = np.triu_indices(inputs)
expected = np.einsum("tic,tjc->cij", x, x.conj())[:, i, j]
print("equal to NumPy:", np.array_equal(sums[..., 0] + 1j * sums[..., 1], expected))
