"""The correlator, on NumPy, CuPy and PyTorch arrays."""

import ctypes
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, view
from ._binding import Address, ArgumentError, Count, check, declare, destroy_with, library

Order = Literal["upper", "xgpu"]
Option = str | int | os.PathLike[str]

DEFAULT_LAYOUT = "time,input,channel"
LAYOUTS = (DEFAULT_LAYOUT, "time,channel,input", "channel,input,time", "input,channel,time")
POL_LAYOUTS = ("channel,input,time,pol", "input,channel,time,pol")
SAMPLE_BITS = {"uint8": 4, "int8": 8}
COPIED_BYTES = 64 << 20  # at a time, of a host array with gaps
KEPT_CORRELATORS = 4

Status = ctypes.c_int
declare(
    {
        "create": (Status, [Address, Count, Count, ctypes.c_int, ctypes.c_char_p, Address]),
        "destroy": (None, [Address]),
        "describe": (ctypes.c_char_p, [Address]),
        "visibility_bytes": (Count, [Address]),
        "allocate": (Status, [Address, Count, Address]),
        "push": (Status, [Address, Address, Count]),
        "push_async": (Status, [Address, Address, Count, Address]),
        "read_bytes": (Status, [Address, Address, Count, Address]),
        "read_async": (Status, [Address, Address, Count, Address, Address]),
        "correlate_async": (Status, [Address, Address, Count, Address, Count, Address]),
        "submit": (Status, [Address, Address, Count, Address, Count]),
        "wait": (Status, [Address, Address]),
        "ready": (Count, [Address]),
    }
)


class Samples:
    """An array, and the sizes that its type and its layout give it. Masked samples count as zero."""

    def __init__(self, data: Any, layout: str) -> None:
        if layout not in LAYOUTS + POL_LAYOUTS:
            raise ArgumentError(f"unknown layout {layout!r}; use {' | '.join(LAYOUTS + POL_LAYOUTS)}")
        self.array = array = view(data.filled(0) if isinstance(data, np.ma.MaskedArray) else data)
        self.axes = layout.split(",")
        self.bits = SAMPLE_BITS.get(array.type, 0)
        sizes = dict(zip(self.axes, array.shape, strict=False))
        parts = (2,) if self.bits == 8 else ()
        if not self.bits or len(sizes) < len(self.axes) or array.shape[len(self.axes) :] != parts:
            axes = ", ".join(self.axes)
            raise ArgumentError(
                f"the samples are {array.type} of shape {array.shape}; give int8 of shape ({axes}, 2), "
                f"or 4-bit pairs in uint8 of shape ({axes})"
            )
        if sizes.get("pol", 2) != 2:
            raise ArgumentError(f"the samples' pol axis has length {sizes['pol']}, not 2")
        self.spectra, self.channels = sizes["time"], sizes["channel"]
        self.inputs = sizes["input"] * sizes.get("pol", 1)
        self.is_in_place = array.is_dense()  # else they are copied into the order of their axes

    def find_layout(self) -> str:
        """The layout in which they lie in memory and are then taken in place, or else that of their axes."""
        given = ",".join(self.axes)
        parts = [len(self.axes)] if self.bits == 8 else []
        for layout in () if self.is_in_place else POL_LAYOUTS if given in POL_LAYOUTS else LAYOUTS:
            if self.array.is_dense([self.axes.index(axis) for axis in layout.split(",")] + parts):
                self.is_in_place = True
                return layout
        return given


class Handle:
    """Owns a handle of the library. Arrays in its pinned memory keep it alive."""

    def __init__(
        self, inputs: int, channels: int, bits: int, device: str, options: dict[str, Option]
    ) -> None:
        words = [os.fsencode(f"{key}={value}") for key, value in options.items()]
        texts = (ctypes.c_char_p * (len(words) + 1))(*words, None)
        if max(abs(inputs), abs(channels), abs(bits)) >= 2**31:  # ctypes would wrap it
            raise ArgumentError(f"{inputs} inputs and {channels} channels of {bits} bits are out of range")
        self.address = Address()
        check(
            library.xengine_create(ctypes.byref(self.address), inputs, channels, bits, device.encode(), texts)
        )
        self.lock = threading.Lock()
        destroy_with(self, library.xengine_destroy, self.address)

    def call(self, function: Callable[..., int], *arguments: object) -> None:
        with self.lock:
            check(function(self.address, *arguments))


class Correlator:
    """Sums the visibilities of a stream of spectra. The arguments are those of `correlate`."""

    def __init__(
        self,
        inputs: int,
        channels: int,
        bits: int = 4,
        *,
        layout: str = DEFAULT_LAYOUT,
        order: Order = "upper",
        sum_bits: int = 64,
        device: str = "auto",
        **options: Option,
    ) -> None:
        options = {"layout": layout, "order": order, "sum_bits": sum_bits, **options}
        self._open_handle: Handle | None = Handle(inputs, channels, bits, device, options)
        self._output_bytes: int = library.xengine_visibility_bytes(self._handle.address)
        self._home = Array(np.empty(0))  # of the library and on the card of the latest samples
        self._is_mapping = False
        self.inputs, self.channels, self.bits, self.layout = inputs, channels, bits, layout
        self.dtype = f"int{sum_bits}"
        self.shape = (channels, self._output_bytes // (channels * sum_bits // 4), 2)  # of the visibilities
        self.spectra = 0  # that the latest read summed

    def __enter__(self) -> "Correlator":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the device now, or as soon as no array from `empty` is left."""
        self._open_handle = None

    @property
    def description(self) -> str:
        """The variant and the device."""
        return os.fsdecode(library.xengine_describe(self._handle.address))

    def empty(self, spectra: int) -> NDArray[Any]:
        """An array for samples in pinned memory, which crosses the link fastest. Reuse it: that memory is
        freed only with the correlator."""
        pols = 2 if self.layout in POL_LAYOUTS else 1
        sizes = {"time": spectra, "input": self.inputs // pols, "channel": self.channels, "pol": pols}
        shape = [sizes[axis] for axis in self.layout.split(",")] + [2] * (self.bits == 8)
        address = Address()
        self._handle.call(library.xengine_allocate, min(math.prod(shape), 2**62), ctypes.byref(address))
        memory: Any = (ctypes.c_char * math.prod(shape)).from_address(address.value or 0)
        memory.owner = self._handle
        return np.ndarray(shape, np.int8 if self.bits == 8 else np.uint8, memory)

    def push(self, samples: Any) -> None:
        """Adds spectra to the sum. For an array on a card, it queues the work on the current stream."""
        self._push(self._check(samples))

    def read(self, out: Any = None) -> Any:
        """Gives the sum, in an array like the latest samples or in `out`, and starts a new one."""
        with self._home.on_its_card():
            output = self._output(out, self._home)
        spectra = Count()
        arguments = (output.address, self._output_bytes, ctypes.byref(spectra))
        if output.card is None:
            self._handle.call(library.xengine_read_bytes, *arguments)
        else:
            with output.on_its_card():
                self._handle.call(library.xengine_read_async, *arguments, output.stream())
        self.spectra = spectra.value
        return output.data if out is None else out

    def map(self, integrations: Iterable[Any], depth: int = 8) -> Iterator[NDArray[Any]]:
        """Yields the visibilities of each host array, in order and apart from the pushed sum. Up to
        `depth` are in progress, and each must stay as it is until its result has been yielded."""
        if depth < 1 or self._is_mapping:
            raise ArgumentError("a correlator runs one map at a time, with a depth of at least 1")
        handle = self._handle
        pending: deque[tuple[Array, NDArray[Any]]] = deque()

        def take() -> NDArray[Any]:
            handle.call(library.xengine_wait, None)
            return pending.popleft()[1]

        self._is_mapping = True
        try:
            for data in integrations:
                samples = self._check(data)
                array, output = samples.array.dense(), np.empty(self.shape, self.dtype)
                pending.append((array, output))
                arguments = (array.address, samples.spectra, output.ctypes.data, self._output_bytes)
                handle.call(library.xengine_submit, *arguments)
                while len(pending) == depth or library.xengine_ready(handle.address):
                    yield take()
            while pending:
                yield take()
        finally:  # the library's threads must be done with the arrays before they go
            while library.xengine_wait(handle.address, None) == 0:
                pass
            self._is_mapping = False

    @property
    def _handle(self) -> Handle:
        if self._open_handle is None:
            raise ArgumentError("the correlator is closed")
        return self._open_handle

    def _check(self, data: Any) -> Samples:
        samples = Samples(data, self.layout)
        if (samples.inputs, samples.channels, samples.bits) != (self.inputs, self.channels, self.bits):
            raise ArgumentError(
                f"as {self.layout}, the samples have {samples.inputs} inputs and {samples.channels} channels "
                f"of {samples.bits} bits, not {self.inputs} and {self.channels} of {self.bits}"
            )
        return samples

    def _output(self, out: Any, like: Array) -> Array:
        if out is None:
            return like.empty(self.shape, self.dtype)
        output = view(out)
        if not hasattr(out, "dtype") or (output.shape, output.type) != (self.shape, self.dtype):
            raise ArgumentError(f"out must be an array of {self.dtype} of shape {self.shape}")
        if not output.is_dense() or not output.is_writeable:
            raise ArgumentError("out must be C-contiguous and writeable")
        return output

    def _push(self, samples: Samples) -> None:
        array = samples.array
        if array.card is not None:
            with array.on_its_card():
                array = array if samples.is_in_place else array.dense()
                self._handle.call(library.xengine_push_async, array.address, samples.spectra, array.stream())
        elif samples.is_in_place:
            self._handle.call(library.xengine_push, array.address, samples.spectra)
        else:
            self._push_copies(samples)
        if (type(array), array.card) != (type(self._home), self._home.card):
            with array.on_its_card():
                self._home = array.empty((1,), "int8")

    def _push_copies(self, samples: Samples) -> None:
        """32-bit sums take it in one piece, so that a refusal leaves them as they were."""
        spectrum_bytes = self.inputs * self.channels * self.bits // 4
        step = max(1, COPIED_BYTES // spectrum_bytes) if self.dtype == "int64" else samples.spectra
        before = (slice(None),) * samples.axes.index("time")
        for first in range(0, samples.spectra, step):
            piece = np.ascontiguousarray(samples.array.data[(*before, slice(first, first + step))])
            self._handle.call(library.xengine_push, piece.ctypes.data, piece.nbytes // spectrum_bytes)

    def _correlate(self, samples: Samples, out: Any) -> Any:
        array = samples.array
        with array.on_its_card():
            output = self._output(out, array)
            if array.card is not None and output.card == array.card and output.address % 16 == 0:
                array = array if samples.is_in_place else array.dense()
                arguments = (array.address, samples.spectra, output.address, self._output_bytes)
                self._handle.call(library.xengine_correlate_async, *arguments, array.stream())
            else:
                self._push(samples)
                self.read(output.data)
        return output.data if out is None else out


# Idle correlators, the latest used last. One that is in use is taken out, so no two calls share a sum.
kept: dict[tuple[object, ...], Correlator] = {}
kept_lock = threading.Lock()
os.register_at_fork(after_in_child=kept.clear)


def correlate(
    samples: Any,
    *,
    layout: str = DEFAULT_LAYOUT,
    order: Order = "upper",
    sum_bits: int = 64,
    out: Any = None,
    device: str = "auto",
    **options: Option,
) -> Any:
    """The exact visibilities of one integration: V(i,j), the sum over time of x_i conj(x_j).

    samples: int8 of shape (spectra, inputs, channels, 2), or uint8 of shape (spectra, inputs, channels) with
        the real part in the high nibble; of any strides. CuPy and PyTorch arrays stay on their card, where
        the work is queued on the current stream.
    layout: the names of the samples' axes, if they are in another order.
    order: "upper" for the baselines (0,0), (0,1), ... (1,1), ..., or "xgpu".
    sum_bits: 32 for int32, which is refused if the sums could overflow.
    out: an array to write and return.
    device: "cuda:N", "opencl:N", "cpu" or "auto".
    options: any others of xengine_create, such as variant="v0.9" or db="results.db".

    It returns int64 of shape (channels, baselines, 2), in an array like the samples.
    """
    given = Samples(samples, layout)
    if device == "auto" and given.array.card is not None:
        device = f"cuda:{given.array.card}"
    sizes = (given.inputs, given.channels, given.bits)
    settings: dict[str, Any] = dict(
        options, layout=given.find_layout(), order=order, sum_bits=sum_bits, device=device
    )
    key = (*sizes, *settings.items())
    with kept_lock:
        correlator = kept.pop(key, None)
    correlator = correlator or Correlator(*sizes, **settings)
    visibilities = correlator._correlate(given, out)
    with kept_lock:
        kept[key] = correlator
        if len(kept) > KEPT_CORRELATORS:
            del kept[next(iter(kept))]
    return visibilities
