"""Correlates a NumPy array with libxengine."""

from ctypes import CDLL, byref, c_char_p, c_int64, c_void_p

import numpy as np

library = CDLL("libxengine.so.1")
library.xengine_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(library.xengine_error().decode())


spectra, inputs, channels = 1000, 4, 16
rng = np.random.default_rng(1)
parts = rng.integers(-128, 128, (spectra, inputs, channels, 2), dtype=np.int8)
sums = np.empty((channels, inputs * (inputs + 1) // 2, 2), dtype=np.int64)

engine = c_void_p()
shape = c_int64(inputs), c_int64(channels), 8
check(library.xengine_create(byref(engine), *shape, b"auto", None))
try:
    check(library.xengine_push(engine, parts.ctypes, c_int64(spectra)))
    check(library.xengine_read(engine, sums.ctypes, c_int64(sums.size), None))
finally:
    library.xengine_destroy(engine)

x = parts[..., 0] + 1j * parts[..., 1].astype(float)
i, j = np.triu_indices(inputs)
expected = np.einsum("tic,tjc->cij", x, x.conj())[:, i, j]
print("equal to NumPy:", np.array_equal(sums[..., 0] + 1j * sums[..., 1], expected))
