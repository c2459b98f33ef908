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


def channelise(voltages, channels, taps):
    """The polyphase filter of voltages[time][input][band], as spectra[time][input][channel]."""
    is_real = np.isrealobj(voltages)
    size = channels * (2 if is_real else 1)
    place = (np.arange(taps * size) + 0.5) / size - taps / 2
    weights = np.sinc(place) * np.hamming(taps * size) if taps > 1 else np.ones(size)
    count = len(voltages) // size
    frames = voltages[: count * size].reshape(count, size, *voltages.shape[1:])
    summed = sum(
        frames[t : count - taps + 1 + t] * weights[t * size :][:size, None, None] for t in range(taps)
    )
    bins = np.fft.fft(summed, axis=1)
    bins = bins[:, :channels] if is_real else np.fft.fftshift(bins, axes=1)
    return bins.transpose(0, 2, 3, 1).reshape(len(bins), bins.shape[2], -1)


def worst_error(got, expected):
    """Of visibilities[channel][baseline], as a share of sqrt(V(i,i) V(j,j))."""
    i, j = np.triu_indices(int((2 * expected.shape[1]) ** 0.5))
    powers = expected[:, i == j].real
    assert got.shape == expected.shape
    return (abs(got - expected) / np.sqrt(powers[:, i] * powers[:, j])).max()


def delayed(signal, delay):
    """A complex signal, late by any number of samples."""
    turns = np.fft.fftfreq(len(signal)) * delay
    return np.fft.ifft(np.fft.fft(signal) * np.exp(-2j * np.pi * turns))
