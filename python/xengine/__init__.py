"""An exact cross-correlator for GPUs and CPUs, and signal-processing blocks.

`block` needs GNU Radio, and imports it when it is first used.
"""

from typing import Any

from ._binding import ArgumentError, DeviceError, Error
from .channeliser import Channeliser, Integration, channelise
from .correlator import Correlator, correlate
from .library import Block

__all__ = [
    "ArgumentError",
    "Block",
    "Channeliser",
    "Correlator",
    "DeviceError",
    "Error",
    "Integration",
    "channelise",
    "correlate",
]


def __getattr__(name: str) -> Any:
    if name == "block":
        from ._gnuradio import block

        return block
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
