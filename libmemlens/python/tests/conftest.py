"""The tests use the installed package, and the stand-in driver of tests/library that MEMLENS_FAKE_DRIVER names."""

import ctypes as c
import os
from collections.abc import Iterator

import pytest

KIB = 1024
DEFAULT_SET_ASIDE = 256 * KIB
FIRST, SECOND = 0x40000000, 0x42000000  # two of the stand-in's allocations


class Array:
    def __init__(self, address, shape=(128, KIB), strides=None, typestr="<f4", stream=None):
        self.__cuda_array_interface__ = {
            "data": (address, False),
            "shape": shape,
            "strides": strides,
            "typestr": typestr,
            "stream": stream,
            "version": 3,
        }


class State(c.Structure):
    _fields_ = (
        ("set_aside", c.c_size_t),
        ("persisting_bytes", c.c_size_t),
        ("window_base", c.c_void_p),
        ("window_bytes", c.c_size_t),
        ("window_properties", c.c_int * 3),
        ("context", c.c_void_p),
        ("last_stream", c.c_void_p),
        ("calls", c.c_long),
        ("failing_call", c.c_long),
        ("interrupted_call", c.c_long),
        ("held", c.c_long),
        ("seconds", c.c_double),
        ("host_seconds", c.c_double),
        ("elsewhere", c.c_double),
        ("marked_at", c.c_double),
        ("contents", c.c_uint64 * 8),
    )


class FakeGpu:
    def __init__(self, path: str) -> None:
        self.driver = c.CDLL(path)
        self.driver.fake_gpu_start()
        self.state = State.in_dll(self.driver, "fake_gpu")

    def step(self, runs: list[tuple[int, int]], bulk: bool = True) -> None:
        """Reads the runs of bytes, and then other data. It takes 1 ms if they are in L2, and 2 ms if none is."""
        read = self.driver.fake_bulk_read if bulk else self.driver.fake_read
        read.restype, read.argtypes = c.c_double, (c.c_void_p, c.c_size_t)
        self.state.seconds += 0.001 + 0.001 * sum(read(*run) for run in runs) / len(runs)
        self.driver.fake_traffic(c.c_size_t(4 << 20))

    def is_untouched(self) -> bool:
        state = self.state
        return (state.set_aside, state.persisting_bytes, state.window_bytes, state.held) == (DEFAULT_SET_ASIDE, 0, 0, 0)


@pytest.fixture
def gpu() -> Iterator[FakeGpu]:
    fake = FakeGpu(os.environ["MEMLENS_FAKE_DRIVER"])
    yield fake
    assert fake.is_untouched()


@pytest.fixture
def step(gpu):
    return lambda: gpu.step([(SECOND, 512 * KIB)])
