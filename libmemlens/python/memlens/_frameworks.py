"""The current stream, the device and graphs, as PyTorch, CuPy and JAX have them."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from . import _driver
from ._arrays import belongs_to, is_jax_array, is_tensor

Step = Callable[[], object]


@dataclass(frozen=True)
class Graph:
    """A step that launches a graph."""

    replay: Step
    native: Any  # the framework's own object
    memory: object = None  # what the graph's temporary arrays live in

    def handle(self) -> int:
        """Its cudaGraph_t, or 0. Only PyTorch can instantiate a graph again, and only one that it was told to keep."""
        if belongs_to(self.native, "torch.cuda", "CUDAGraph"):
            with suppress(AttributeError, RuntimeError):
                return int(self.native.raw_cuda_graph())
        return 0


class Framework:
    """What holds for any array. The caller has made its context current."""

    def __init__(self, array: Any) -> None:
        self.array = array

    @contextmanager
    def on_device(self) -> Iterator[None]:
        yield

    def stream(self) -> int:
        return self.array.__cuda_array_interface__.get("stream") or 0

    def timed(self, step: Step) -> Step:
        """What to run so that the stream's time is the step's."""
        return step

    def capture(self, step: Step, warm_up: Step) -> Graph:
        raise TypeError("capture=True needs PyTorch or CuPy arrays, whose allocators must take part in a capture")


class Torch(Framework):
    @contextmanager
    def on_device(self) -> Iterator[None]:
        cuda = sys.modules["torch"].cuda
        with cuda.device(self.array.device):
            cuda.is_current_stream_capturing()  # gives a new thread its context
            yield

    def stream(self) -> int:
        return int(sys.modules["torch"].cuda.current_stream(self.array.device).cuda_stream)

    @cached_property
    def _side_stream(self) -> Any:
        """One for all captures, because cuBLAS keeps a workspace for each stream."""
        return sys.modules["torch"].cuda.Stream()

    def capture(self, step: Step, warm_up: Step) -> Graph:
        cuda = sys.modules["torch"].cuda
        try:
            graph = cuda.CUDAGraph(keep_graph=True)
        except TypeError:  # before PyTorch 2.8
            graph = cuda.CUDAGraph()

        def abandon() -> None:
            """Only a capture that ends well frees PyTorch's random generator and allocator, so it gets an empty one."""
            _driver.restart_capture(self._side_stream.cuda_stream)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                graph.capture_end()

        cuda.synchronize()
        cuda.empty_cache()  # an earlier capture's memory cannot be freed during this one
        with cuda.stream(self._side_stream):
            warm_up()  # libraries set up their workspace for a stream on first use, which a capture forbids
            cuda.synchronize()
            with _capturing(graph.capture_begin, abandon):
                step()
                graph.capture_end()
        return Graph(graph.replay, graph)


class CuPy(Framework):
    @contextmanager
    def on_device(self) -> Iterator[None]:
        with self.array.device as device:
            sys.modules["cupy"].cuda.runtime.setDevice(device.id)  # gives a new thread its context
            yield

    def stream(self) -> int:
        return int(sys.modules["cupy"].cuda.get_current_stream(self.array.device.id).ptr)

    def capture(self, step: Step, warm_up: Step) -> Graph:
        cuda = sys.modules["cupy"].cuda
        pool = cuda.MemoryPool()  # the shared one would lend the graph's temporary arrays to others
        self.array.device.synchronize()
        with cuda.Stream(non_blocking=True) as side, cuda.using_allocator(pool.malloc):
            warm_up()
            side.synchronize()
            with _capturing(side.begin_capture, side.end_capture):
                step()
            graph = side.end_capture()
        return Graph(graph.launch, graph, pool)


class Jax(Framework):
    """JAX shows neither its context nor its stream."""

    @contextmanager
    def on_device(self) -> Iterator[None]:
        (device,) = self.array.devices()
        with _driver.primary_context(device.local_hardware_id):
            yield

    def stream(self) -> int:
        return 0

    def timed(self, step: Step) -> Step:
        wait = sys.modules["jax"].block_until_ready
        return lambda: wait(step())


@contextmanager
def _capturing(begin: Step, abandon: Step) -> Iterator[None]:
    """A capture that is left open makes the process's later CUDA calls fail."""
    begin()
    try:
        yield
    except BaseException:
        with suppress(Exception):
            abandon()
        raise


def frameworks_of(arrays: Iterable[Any]) -> list[Framework]:
    """One for each framework that owns some of the arrays, or else the plain one."""
    plain, known = [], dict[type, Framework]()
    for array in arrays:
        if is_tensor(array):
            known.setdefault(Torch, Torch(array))
        elif belongs_to(array, "cupy", "ndarray"):
            known.setdefault(CuPy, CuPy(array))
        elif is_jax_array(array):
            known.setdefault(Jax, Jax(array))
        else:
            plain.append(array)
    return list(known.values()) or [Framework(plain[0])]


def stream_handle(stream: Any, frameworks: list[Framework]) -> int:
    """Of the given stream, or else of the current one."""
    if stream is None:
        current = {framework.stream() for framework in frameworks}
        if len(current) > 1:
            raise ValueError("the arrays' frameworks have different current streams; pass the step's as stream=")
        return current.pop()
    for name in ("cuda_stream", "ptr"):
        stream = getattr(stream, name, stream)
    if hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    if not isinstance(stream, int):
        raise TypeError(f"stream must be a CUDA stream or its handle, not {type(stream).__name__}")
    return stream
