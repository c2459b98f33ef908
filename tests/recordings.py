"""Makes recordings for the tests of `harness correlate`, and their visibilities, with NumPy alone."""

import json
import struct
import subprocess

import numpy as np

TWO_BIT_LEVELS = np.array([-3.316505, -1, 1, 3.316505])


def noise(seed, *shape):
    """Complex, of power 1."""
    parts = np.random.default_rng(seed).normal(size=(*shape, 2))
    return (parts[..., 0] + 1j * parts[..., 1]) / np.sqrt(2)


def parts_of(values):
    return np.stack([values.real, values.imag], axis=-1)


def signed_bytes(values):
    return np.round(parts_of(values)).astype(np.int8)


def pack(codes, bits):
    """Unsigned codes, filling bytes from the low bits up."""
    flat = np.asarray(codes).reshape(-1)
    if bits >= 8:
        return flat.astype(f"<u{bits // 8}").tobytes()
    shifted = flat.reshape(-1, 8 // bits) << np.arange(0, 8, bits)
    return shifted.sum(axis=1).astype(np.uint8).tobytes()


def vdif_frames(codes, bits, samples, per_second=1000, khz=0, station=0):
    """The frames of codes[time][thread][channel]([re, im]), as a list in the order of time and thread."""
    frames = []
    for step in range(len(codes) // samples):
        for thread in range(codes.shape[1]):
            payload = pack(codes[step * samples : (step + 1) * samples, thread], bits)
            words = (
                100 + step // per_second,
                48 << 24 | step % per_second,
                (codes.shape[2].bit_length() - 1) << 24 | 4 + len(payload) // 8,
                (codes.ndim == 4) << 31 | bits - 1 << 26 | thread << 16 | station,
                khz and 1 << 24 | khz,
                khz and 0xACABFEED,
            )
            frames.append(struct.pack("<6I8x", *words) + payload)
    return frames


def write(path, *parts):
    with open(path, "wb") as file:
        file.writelines(parts)


def dada_header(**keys):
    keys = {"HDR_SIZE": 4096, "NBIT": 8, "NDIM": 2, "NPOL": 2, **keys}
    lines = "".join(f"{key} {value}\n" for key, value in keys.items())
    return lines.encode().ljust(4096, b"\0")


def visibilities(spectra):
    """Of spectra[time][input][channel], as complex [channel][baseline]."""
    i, j = np.triu_indices(spectra.shape[1])
    return np.einsum("tbc,tbc->cb", spectra[:, i], spectra[:, j].conj())


def load(path):
    values = np.load(path)
    return values[..., 0] + 1j * values[..., 1]


def run(harness, *arguments, status=0):
    """The JSON lines and the standard error of a command."""
    words = [harness, *map(str, arguments), "--json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr
