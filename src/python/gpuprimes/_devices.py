"""The OpenCL devices, and which of them a forked process can still use."""

from __future__ import annotations

import os
import warnings
from typing import NamedTuple

from . import _native

_AFTER_FORK = (
    "OpenCL was started before this process was forked, and does not survive that;"
    ' start processes with multiprocessing.get_context("spawn")'
)
_has_lost_driver = False


class DeviceError(RuntimeError):
    """A device is missing or has failed, or a check of its results has."""


class Device(NamedTuple):
    """An OpenCL device. Engine(device=...) takes its number, or a part of its name."""

    number: int
    name: str
    type: str
    platform: str
    compute_units: int
    memory_bytes: int
    usable: bool


def devices() -> list[Device]:
    """Every OpenCL device. The host needs no driver, and is not among them."""
    if _has_lost_driver:
        raise DeviceError(_AFTER_FORK)
    return [Device(*row) for row in _native.devices()]


def reachable(device: str) -> str:
    """What to ask the library for in this process."""
    if not _has_lost_driver or device == "host":
        return device
    if device != "auto":
        raise DeviceError(f'{_AFTER_FORK}, or use device="host"')
    if _native.has_found_gpu():
        warnings.warn(f"the host answers in place of the GPU: {_AFTER_FORK}", RuntimeWarning, stacklevel=2)
    return "host"


def _note_fork() -> None:
    global _has_lost_driver
    _has_lost_driver = _native.has_started_driver()


os.register_at_fork(after_in_child=_note_fork)
