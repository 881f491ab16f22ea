"""The few calls of the CUDA driver that the frameworks do not offer."""

import ctypes as c
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from ._library import Error

_RELAXED_CAPTURE = 2


@cache
def _driver() -> c.CDLL:
    try:
        return c.CDLL("libcuda.so.1")
    except OSError:
        raise Error("no CUDA driver is installed") from None


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_driver(), name)(*arguments):
        raise Error(f"{name} gave CUDA's error {status}")


def gpu_name() -> str:
    """Of the current context's GPU."""
    device, name = c.c_int(), c.create_string_buffer(256)
    _call("cuCtxGetDevice", c.byref(device))
    _call("cuDeviceGetName", name, len(name), device)
    return name.value.decode()


@contextmanager
def primary_context(device: int) -> Iterator[None]:
    context = c.c_void_p()
    _call("cuDevicePrimaryCtxRetain", c.byref(context), device)
    _call("cuCtxPushCurrent_v2", context)
    try:
        yield
    finally:
        _call("cuCtxPopCurrent_v2", c.byref(context))
        _call("cuDevicePrimaryCtxRelease_v2", device)


def restart_capture(stream: int) -> None:
    """Drops the stream's capture, whether it is sound, spoilt or over, and begins an empty one."""
    graph = c.c_void_p()
    _driver().cuStreamEndCapture(c.c_void_p(stream), c.byref(graph))
    if graph:
        _call("cuGraphDestroy", graph)
    _call("cuStreamBeginCapture_v2", c.c_void_p(stream), _RELAXED_CAPTURE)
