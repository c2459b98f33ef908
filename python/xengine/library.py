"""The blocks of libxengine, on NumPy arrays. This file needs no GNU Radio."""

import ctypes
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._binding import Address, ArgumentError, Count, check, declare, destroy_with, library

TYPES: dict[int, type] = {1: np.float32, 2: np.complex64, 3: np.int32, 4: np.uint8}
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "block_create": (ctypes.c_int, [Address, ctypes.c_char_p, Address, ctypes.c_char_p]),
    "block_destroy": (None, [Address]),
    "block_input_type": (ctypes.c_int, [Address, ctypes.c_int]),
    "block_output_type": (ctypes.c_int, [Address, ctypes.c_int]),
    "block_slack": (Count, [Address]),
    "block_process": (ctypes.c_int, [Address, Address, Count, Address, Count, Address]),
    "block_finish": (ctypes.c_int, [Address, Address, Count, Address]),
    "block_set": (ctypes.c_int, [Address, Address]),
    "block_set_phase": (ctypes.c_int, [Address, ctypes.c_double]),
    "block_locate": (Count, [Address, ctypes.c_int, ctypes.c_int, Count]),
    "block_remaining": (Count, [Address]),
    "block_describe": (ctypes.c_char_p, [Address]),
    "block_warning": (ctypes.c_char_p, [Address]),
}

declare(SIGNATURES)


def to_word(key: str, value: object) -> bytes:
    """KEY=VALUE. A list becomes numbers between commas."""
    if not isinstance(value, (str, os.PathLike)):
        numbers = np.atleast_1d(np.squeeze(np.asarray(value)))
        if numbers.ndim > 1:
            raise ArgumentError(f"{key} has the shape {numbers.shape}; give one row of numbers")
        kind = complex if np.iscomplexobj(numbers) else float
        value = ",".join(f"{kind(number):.17g}" for number in numbers)
    return os.fsencode(f"{key}={value}")


def to_words(params: Mapping[str, object]) -> Any:
    words = [to_word(key, value) for key, value in params.items() if value is not None]
    return (ctypes.c_char_p * (len(words) + 1))(*words, None)


def addresses(arrays: Sequence[NDArray[Any]]) -> Any:
    return (Address * len(arrays))(*(array.ctypes.data for array in arrays))


class Block:
    """One stream through a block or a chain. Parameters that are None are left out."""

    def __init__(self, name: str, params: Mapping[str, object], device: str = "auto") -> None:
        self.params = dict(params)
        self.handle = Address()
        check(
            library.xengine_block_create(
                ctypes.byref(self.handle), os.fsencode(name), to_words(params), device.encode()
            )
        )
        destroy_with(self, library.xengine_block_destroy, self.handle)
        self.input_types = list(self.types(library.xengine_block_input_type))
        self.output_types = list(self.types(library.xengine_block_output_type))
        self.slack: int = library.xengine_block_slack(self.handle)
        self.description: str = library.xengine_block_describe(self.handle).decode()
        self.warning = os.fsdecode(library.xengine_block_warning(self.handle))

    def types(self, type_of: Callable[[Address, int], int]) -> Iterator[type]:
        codes = (type_of(self.handle, port) for port in itertools.count())
        return (TYPES[code] for code in itertools.takewhile(bool, codes))

    def set(self, changes: Mapping[str, object]) -> None:
        """Changes some parameters, and goes on with the stream. After an ArgumentError none has changed."""
        params = {**self.params, **changes}
        check(library.xengine_block_set(self.handle, to_words(params)))
        self.params = params
        self.slack = library.xengine_block_slack(self.handle)

    def set_phase(self, radians: float) -> None:
        """Of each Costas loop, for the next sample that reaches it."""
        check(library.xengine_block_set_phase(self.handle, radians))

    def locate(self, source: int, output: int, index: int) -> int:
        """The sample of an output that stands for one of an input, or -1."""
        return int(library.xengine_block_locate(self.handle, source, output, index))

    def remaining(self) -> int:
        """The samples that its sources have yet to make."""
        return int(library.xengine_block_remaining(self.handle))

    def process(self, inputs: Sequence[NDArray[Any]], count: int) -> list[NDArray[Any]]:
        """Takes the first `count` samples of each input."""
        arrays: list[NDArray[Any]] = [
            np.ascontiguousarray(a[:count], kind) for a, kind in zip(inputs, self.input_types, strict=True)
        ]
        if any(array.shape != (count,) for array in arrays):
            raise ValueError(f"each input must be a row of at least {count} samples")
        return self.collect(count, library.xengine_block_process, addresses(arrays), count)

    def finish(self) -> list[NDArray[Any]]:
        """What was held back. A new stream then begins."""
        return self.collect(0, library.xengine_block_finish)

    def collect(self, count: int, call: Callable[..., int], *arguments: object) -> list[NDArray[Any]]:
        room = count + self.slack
        outputs: list[NDArray[Any]] = [np.empty(room, kind) for kind in self.output_types]
        written = (Count * len(outputs))()
        check(call(self.handle, *arguments, addresses(outputs), room, written))
        return [output[:length] for output, length in zip(outputs, written, strict=True)]
