import ctypes as c
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _library
from ._frameworks import Graph, Step, stream_handle
from ._program import Program

_applied: set["Plan"] = set()  # so that dropping the last reference does not undo one


class Plan:
    """What `tune` found. It keeps the arrays and the step alive."""

    def __init__(self, handle: c.c_void_p, summary: _library.PlanSummary, step: Step, program: Program) -> None:
        tuning = summary.tuning
        self.step: Step = step
        self.advice: str = _library.ADVICE[tuning.advice]
        self.reason: str = tuning.reason.decode()
        self.method: str = _library.METHODS[summary.method]
        self.set_aside: int = tuning.setting.set_aside
        self.kept: dict[Any, float] = {name: summary.kept[i] for i, name in enumerate(program.arrays)}
        self.speedup: float = tuning.speedup
        self.low: float = tuning.low
        self.high: float = tuning.high
        self.scatter: float = summary.scatter
        self.baseline_seconds: float = tuning.baseline_seconds
        self.resident_before: float = tuning.resident_before
        self.resident_after: float = tuning.resident_after
        self.copy_speed: float = tuning.copy_speed
        self.window_reaches: bool | None = _library.ANSWERS[summary.window_reaches]
        self._handle, self._program = handle, program
        # At exit a graph or the context may be gone already, and the driver lets go of everything anyway.
        weakref.finalize(self, _library.library.memlens_plan_destroy, handle).atexit = False

    def __repr__(self) -> str:
        if self.advice != "apply":
            return f"change nothing: {self.reason}"
        return (
            f"{self.speedup:.3f} times as fast ({self.low:.3f} to {self.high:.3f}) by {self.method}, "
            f"with {self.set_aside / 2**20:.4g} MiB set aside; an unhinted copy runs at {self.copy_speed:.0%}"
        )

    def _stream_handle(self) -> c.c_void_p:
        return c.c_void_p(stream_handle(self._program.stream, self._program.frameworks))

    def apply(self) -> None:
        """Puts it in force, for the current stream or the one that `tune` was given."""
        self._program.call("memlens_plan_apply", self._handle, self._stream_handle())
        _applied.add(self)

    def renew(self) -> None:
        """Marks the kept lines again, without waiting. Other methods need none of that, and do nothing."""
        self._program.call("memlens_plan_renew", self._handle, self._stream_handle())

    def undo(self) -> None:
        _applied.discard(self)
        self._program.call("memlens_plan_undo", self._handle)

    @contextmanager
    def applied(self) -> Iterator["Plan"]:
        self.apply()
        try:
            yield self
        finally:
            self.undo()


def tune(
    step: Step,
    hot: object,
    *,
    reset: Step | None = None,
    stream: object = None,
    graph: object = None,
    capture: bool = False,
) -> Plan:
    """Times `step` with parts of the `hot` arrays kept in L2, and returns the plan that is surely fastest.

    step: enqueues one repeatable step in the current stream, and is run a few thousand times. It may be a graph's
        `replay` or `launch`.
    hot: the arrays that it reads again and again: one, a sequence or a mapping.
    reset: runs before every step, and is not timed.
    stream: where the step's work goes, if that is not the current stream of the arrays' framework.
    graph: the torch.cuda.CUDAGraph(keep_graph=True) that a step of your own replays. Its nodes may then get windows.
    capture: captures the step as a graph and tunes that, which is then the plan's `step`.
    """
    if capture and graph is not None:
        raise ValueError("pass either graph= or capture=True")
    program, handle, summary = Program(hot, step, reset, stream), c.c_void_p(), _library.PlanSummary()
    launched = Graph(step, getattr(step, "__self__", None) if graph is None else graph)
    raw_graph, framework = c.c_void_p(launched.handle()), program.frameworks[0]
    if graph is not None and not raw_graph:
        raise TypeError("graph must be a captured torch.cuda.CUDAGraph(keep_graph=True)")

    def warm_up() -> None:
        if reset is not None:
            reset()
        step()

    def capture_anew() -> None:
        nonlocal launched
        launched = framework.capture(step, warm_up)
        raw_graph.value = launched.handle()

    def replay() -> None:
        launched.replay()

    if capture:
        program.set_callback("step", replay)
        program.set_callback("capture", capture_anew)
    program.set_callback("instantiate", lambda: launched.native.instantiate())
    program.struct.graph = c.pointer(raw_graph)
    program.call("memlens_plan_create", c.byref(program.struct), c.byref(handle), c.byref(summary))
    return Plan(handle, summary, replay if capture else step, program)
