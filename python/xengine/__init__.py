"""libxengine from Python. `block` needs GNU Radio, and imports it when it is first used."""

from typing import Any

from ._binding import ArgumentError, DeviceError, Error
from .library import Block

__all__ = ["ArgumentError", "Block", "DeviceError", "Error"]


def __getattr__(name: str) -> Any:
    if name == "block":
        from ._gnuradio import block

        return block
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
