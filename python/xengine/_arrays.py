"""One view of NumPy, CuPy and PyTorch arrays. It imports neither of the last two."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np


@cache
def type_name(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


class Array:
    """An array in host memory, and the base of those on a card. Strides are in bytes."""

    card: int | None = None  # the N of cuda:N

    def __init__(self, data: Any) -> None:
        self.data = data
        self.shape: tuple[int, ...] = data.shape
        self.strides: Sequence[int] = data.strides
        self.item_bytes: int = data.itemsize
        self.type = type_name(data.dtype)

    @property
    def address(self) -> int:
        return int(self.data.ctypes.data)

    @property
    def is_writeable(self) -> bool:
        return self.card is not None or bool(self.data.flags.writeable)

    def is_dense(self, axes: Sequence[int] | None = None) -> bool:
        """True if it has no gaps, and its axes lie in this order, slowest first. The default is their own."""
        size = self.item_bytes
        for axis in reversed(range(len(self.shape)) if axes is None else axes):
            if self.shape[axis] != 1 and self.strides[axis] != size:
                return 0 in self.shape
            size *= self.shape[axis]
        return True

    def dense(self) -> "Array":
        return self if self.is_dense() else type(self)(self.data.copy(order="C"))

    def empty(self, shape: tuple[int, ...], kind: str) -> "Array":
        """A new array of the same library, in the same place."""
        return Array(np.empty(shape, kind))

    def on_its_card(self) -> AbstractContextManager[object]:
        """Makes its card the current one for a while. The other methods need that."""
        return nullcontext()

    def stream(self) -> int:
        """Where its library now queues work."""
        return 0


class CupyArray(Array):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.card = data.device.id

    @property
    def address(self) -> int:
        return int(self.data.data.ptr)

    def empty(self, shape: tuple[int, ...], kind: str) -> Array:
        return CupyArray(sys.modules["cupy"].empty(shape, kind))

    def on_its_card(self) -> Any:
        return sys.modules["cupy"].cuda.Device(self.card)

    def stream(self) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream().ptr)


class TorchArray(Array):
    def __init__(self, data: Any) -> None:
        self.data = data
        self.shape = tuple(data.shape)
        self.item_bytes = data.element_size()
        self.strides = [stride * self.item_bytes for stride in data.stride()]
        self.type = type_name(data.dtype)
        self.card = data.get_device()

    @property
    def address(self) -> int:
        return int(self.data.data_ptr())

    def dense(self) -> Array:
        return self if self.is_dense() else TorchArray(self.data.contiguous())

    def empty(self, shape: tuple[int, ...], kind: str) -> Array:
        return TorchArray(self.data.new_empty(shape, dtype=getattr(sys.modules["torch"], kind)))

    def on_its_card(self) -> Any:
        return sys.modules["torch"].cuda.device(self.card)

    def stream(self) -> int:
        return int(sys.modules["torch"].cuda.current_stream(self.card).cuda_stream)


def view(data: Any) -> Array:
    """Anything that is not on a card goes through NumPy."""
    cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
    if cupy and isinstance(data, cupy.ndarray):
        return CupyArray(data)
    if torch and isinstance(data, torch.Tensor) and data.is_cuda:
        return TorchArray(data)
    return Array(np.asarray(data))
