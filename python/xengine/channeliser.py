"""The channeliser: raw voltages in, visibilities out."""

import ctypes
import os
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._binding import Address, ArgumentError, Count, check, declare, destroy_with, library

# The options for each type of array. Unsigned codes have their zero at the middle, as RTL-SDR's do.
FORMATS: dict[str, dict[str, Any]] = {
    "int8": {"sample_bits": 8},
    "int16": {"sample_bits": 16},
    "uint8": {"sample_bits": 8, "coding": "centred"},
    "uint16": {"sample_bits": 16, "coding": "centred"},
    "float32": {"sample_bits": 32},
    "complex64": {"sample_bits": 32, "complex": 1},
}


class Received(ctypes.Structure):
    _fields_ = (
        ("first_spectrum", Count),
        ("spectra", Count),
        ("visibilities", ctypes.POINTER(ctypes.c_double)),
        ("sums", ctypes.POINTER(Count)),
        ("valid", ctypes.POINTER(Count)),
        ("gains", ctypes.POINTER(ctypes.c_float)),
        ("clipped", ctypes.POINTER(Count)),
    )


Receiver = ctypes.CFUNCTYPE(None, Address, ctypes.POINTER(Received))
declare(
    {
        "channeliser_create": (
            ctypes.c_int,
            [Address, Count, Count, ctypes.c_char_p, Address, Address, Address, Receiver, Address],
        ),
        "channeliser_destroy": (None, [Address]),
        "channeliser_push": (ctypes.c_int, [Address, Address, Count, Count]),
        "channeliser_flush": (ctypes.c_int, [Address]),
        "channeliser_finish": (ctypes.c_int, [Address]),
        "channeliser_describe": (ctypes.c_char_p, [Address]),
        "channeliser_warning": (ctypes.c_char_p, [Address]),
    }
)


@dataclass(frozen=True)
class Integration:
    first_spectrum: int
    spectra: int
    visibilities: NDArray[np.float64]  # (channels, baselines, 2), with the gains divided out
    sums: NDArray[np.int64]  # the same, exact, with the gains in
    valid: NDArray[np.int64]  # (baselines,): the spectra in which neither input touched lost data
    gains: NDArray[np.float32]  # (inputs, channels)
    clipped: NDArray[np.int64]  # (inputs,): in all integrations so far


def as_voltages(data: ArrayLike, is_iq: bool) -> NDArray[Any]:
    """An array of one of the FORMATS, of shape (samples, inputs, bands, parts)."""
    array = np.asanyarray(data)
    if isinstance(array, np.ma.MaskedArray) or array.dtype.kind in "fc":
        if array.dtype.kind == "u":
            array = array - np.iinfo(array.dtype).max / 2
        array = array.astype(np.complex64 if array.dtype.kind == "c" else np.float32, copy=False)
        array = np.ma.filled(array, np.nan)
    if array.dtype.name not in FORMATS:
        raise ArgumentError(
            f"the voltages are {array.dtype}; give floats, complex numbers, or integers of 8 or 16 bits"
        )
    axes = array.ndim - is_iq
    if axes not in (2, 3) or (is_iq and (array.shape[-1] != 2 or array.dtype.kind == "c")):
        parts = ", 2" if is_iq else ""
        raise ArgumentError(
            f"the voltages are {array.dtype} of shape {array.shape}; "
            f"give (samples, inputs{parts}) or (samples, inputs, bands{parts})"
        )
    array = array.astype(array.dtype.name, copy=False)  # in the host's byte order
    return array.reshape(*array.shape[:2], array.shape[2] if axes == 3 else 1, 1 + is_iq)


def spread(name: str, values: ArrayLike, shape: tuple[int, int]) -> NDArray[np.float64]:
    """From one value for all, one for each input, or a row for each input."""
    array = np.asarray(values, np.float64)
    try:
        return np.broadcast_to(array[:, None] if array.ndim == 1 else array, shape)
    except ValueError:
        raise ArgumentError(f"the {name} have shape {array.shape}; give (), {shape[:1]} or {shape}") from None


class Channeliser:
    """Splits a stream of voltages into channels, and correlates them.

    Voltages have shape (samples, inputs), or (samples, inputs, bands) if each input has several recorded
    channels. With `iq`, a last axis holds the real and the imaginary part. The first push fixes their type
    and shape. Masked values and NaN are lost.

    `integration` is its number of spectra, or 0 for up to each flush. `delays` (samples late), `delay_rates`
    (samples a sample), `phase_rates` (turns a sample) and `phases` (turns) are taken out of each input.
    Without `gains`, they are set from the data.
    """

    def __init__(
        self,
        channels: int,
        taps: int = 4,
        *,
        bits: int = 8,
        integration: int = 0,
        iq: bool = False,
        delays: ArrayLike = 0,
        delay_rates: ArrayLike = 0,
        phase_rates: ArrayLike = 0,
        phases: ArrayLike = 0,
        gains: ArrayLike | None = None,
        device: str = "auto",
    ) -> None:
        if not 0 < channels < 2**31:  # ctypes would wrap it
            raise ArgumentError(f"{channels} channels are out of range")
        self._channels, self._is_iq, self._gains, self._device = channels, bool(iq), gains, device
        self._options: dict[str, Any] = {"taps": taps, "bits": bits, "integration": integration}
        self._models = {
            "delays": delays,
            "delay rates": delay_rates,
            "phase rates": phase_rates,
            "phases": phases,
        }
        self._address = Address()
        self._form: tuple[str, tuple[int, ...]] | None = None  # of the voltages
        self._is_planar = False
        self._received: list[Integration | BaseException] = []
        self._has_warned = False
        self._lock = threading.Lock()

    @property
    def description(self) -> str:
        """The variants and the device, from the first push on."""
        return os.fsdecode(library.xengine_channeliser_describe(self._address))

    def push(self, voltages: ArrayLike) -> list[Integration]:
        """Adds the next samples, and gives the integrations that they complete."""
        array = as_voltages(voltages, self._is_iq)
        with self._lock:
            if self._form is None:
                self._start(array)
            if (array.dtype.name, array.shape[1:3]) != self._form:
                raise ArgumentError(
                    f"the type, inputs and bands of the voltages are {array.dtype.name, array.shape[1:3]}, "
                    f"and were {self._form} before"
                )
            rows = np.ascontiguousarray(np.moveaxis(array, 0, 2) if self._is_planar else array)
            row_bytes = len(array) * array.shape[3] * array.itemsize
            return self._call(library.xengine_channeliser_push, rows.ctypes.data, row_bytes, len(array))

    def flush(self) -> list[Integration]:
        """Ends an integration after the last spectrum that the samples so far make."""
        with self._lock:
            return self._call(library.xengine_channeliser_flush) if self._form else []

    def finish(self) -> list[Integration]:
        """Ends the stream and its last integration. Later pushes are a new stream, with the same gains."""
        with self._lock:
            return self._call(library.xengine_channeliser_finish) if self._form else []

    def _start(self, array: NDArray[Any]) -> None:
        _, inputs, bands, _ = array.shape
        channels, baselines = bands * self._channels, inputs * (inputs + 1) // 2
        models = np.stack([spread(*item, (inputs, bands)) for item in self._models.items()], -1).copy()
        gains = None
        if self._gains is not None:
            gains = np.ascontiguousarray(spread("gains", self._gains, (inputs, channels)), np.float32)
        # A float that is lost takes its whole row with it, so floats get a row for each stream.
        self._is_planar = array.dtype.kind in "fc" or not array.flags.c_contiguous
        options = {**FORMATS[array.dtype.name], **self._options, "bands": bands}
        options |= {"interleave": 1 if self._is_planar else inputs * bands} | (
            {"complex": 1} if self._is_iq else {}
        )
        words = [f"{key}={value}".encode() for key, value in options.items()]
        shapes = [(channels, baselines, 2)] * 2 + [(baselines,), (inputs, channels), (inputs,)]
        received = self._received

        def receive(_: int, pointer: Any) -> None:
            try:
                it = pointer.contents
                pointers = (it.visibilities, it.sums, it.valid, it.gains, it.clipped)
                arrays = [np.ctypeslib.as_array(*pair).copy() for pair in zip(pointers, shapes, strict=True)]
                received.append(Integration(it.first_spectrum, it.spectra, *arrays))
            except BaseException as error:  # ctypes would print it and go on
                received.append(error)

        self._receiver = Receiver(receive)
        check(
            library.xengine_channeliser_create(
                ctypes.byref(self._address),
                inputs,
                self._channels,
                self._device.encode(),
                (ctypes.c_char_p * (len(words) + 1))(*words, None),
                models.ctypes.data,
                None if gains is None else gains.ctypes.data,
                self._receiver,
                None,
            )
        )
        destroy_with(self, library.xengine_channeliser_destroy, self._address)
        self._form = (array.dtype.name, (inputs, bands))

    def _call(self, function: Callable[..., int], *arguments: object) -> list[Integration]:
        check(function(self._address, *arguments))
        integrations = []
        while self._received:
            item = self._received.pop(0)
            if isinstance(item, BaseException):
                raise item
            integrations.append(item)
        warning = library.xengine_channeliser_warning(self._address)
        if warning and integrations and not self._has_warned:
            self._has_warned = True
            warnings.warn(warning.decode(), RuntimeWarning, stacklevel=3)
        return integrations


def channelise(voltages: ArrayLike, channels: int, taps: int = 4, **options: Any) -> Integration:
    """All of the voltages as one integration. The arguments are those of `Channeliser`."""
    if "integration" in options:
        raise ArgumentError("channelise makes one integration; use a Channeliser for several")
    channeliser = Channeliser(channels, taps, **options)
    integrations = channeliser.push(voltages) + channeliser.finish()
    if not integrations:
        raise ArgumentError(f"the voltages make no whole spectrum of {channels} channels and {taps} taps")
    return integrations[0]
