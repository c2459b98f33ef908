"""libxengine from Python. `block` needs GNU Radio, and imports it when it is first used."""

from typing import Any

from ._binding import ArgumentError, DeviceError, Error
from .channeliser import Channeliser, Integration, channelise
from .library import Block

__all__ = ["ArgumentError", "Block", "Channeliser", "DeviceError", "Error", "Integration", "channelise"]


def __getattr__(name: str) -> Any:
    if name == "block":
        from ._gnuradio import block

        return block
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
