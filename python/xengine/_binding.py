"""Loads libxengine, and turns its statuses into exceptions."""

import ctypes
import os
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

BAD_ARGUMENT = 2
OMP_PAUSE_HARD = 2

Address = ctypes.c_void_p
Count = ctypes.c_int64


class Error(Exception):
    """A call of libxengine failed."""


class ArgumentError(Error, ValueError):
    """The call was refused, and changed nothing."""


class DeviceError(Error, RuntimeError):
    """A device, its compiler or the system failed. The object that raised it is of no more use."""


# pip puts the library in the package. `make install` puts it where the system looks.
bundled = Path(__file__).with_name("libxengine.so")
library = ctypes.CDLL(str(bundled) if bundled.exists() else "libxengine.so.1")


def declare(signatures: Mapping[str, tuple[Any, list[Any]]]) -> None:
    """Gives functions, named without "xengine_", their types of result and arguments."""
    for suffix, signature in signatures.items():
        function = getattr(library, "xengine_" + suffix)
        function.restype, function.argtypes = signature


def check(status: int) -> None:
    if status != 0:
        kind = ArgumentError if status == BAD_ARGUMENT else DeviceError
        raise kind(os.fsdecode(library.xengine_error()))


def destroy_with(owner: object, destroy: Callable[[Address], None], handle: Address) -> None:
    """Destroys a handle when its owner goes; but not in a forked child, which has neither its threads nor its
    device, nor at exit, when a generator may still use it."""
    process = os.getpid()
    weakref.finalize(owner, lambda: destroy(handle) if os.getpid() == process else None).atexit = False


declare({"error": (ctypes.c_char_p, [])})

# A forked child would wait for ever for OpenMP's threads, unless they are ended first.
os.register_at_fork(before=lambda: library.omp_pause_resource_all(OMP_PAUSE_HARD))
