import ctypes as c
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _library, _saved
from ._frameworks import Step, stream_handle
from ._program import Program

_applied: set["Plan"] = set()  # so that dropping the last reference does not undo one


class Plan:
    """What `tune` found. It keeps the arrays and the steps alive."""

    def __init__(self, handle: c.c_void_p, summary: _library.PlanSummary, step_count: int, program: Program) -> None:
        tuning = summary.tuning
        self.steps: list[Step] = program.steps
        self.advice: str = _library.ADVICE[tuning.advice]
        self.reason: str = tuning.reason.decode()
        self.method: str = _library.METHODS[summary.method]
        self.set_aside: int = tuning.setting.set_aside
        self.kept: dict[Any, float] = {name: summary.kept[i] for i, name in enumerate(program.arrays)}
        self.speedup: float = tuning.speedup
        self.speedups: list[float] = summary.step_speedups[:step_count]
        self.low: float = tuning.low
        self.high: float = tuning.high
        self.scatter: float = summary.scatter
        self.baseline_seconds: float = tuning.baseline_seconds
        self.resident_before: float = tuning.resident_before
        self.resident_after: float = tuning.resident_after
        self.copy_speed: float = tuning.copy_speed
        self.window_reaches: bool | None = _library.ANSWERS[summary.window_reaches]
        self.renew_seconds: float | None = summary.renew_seconds or None
        self._handle, self._summary, self._program = handle, summary, program
        # At exit a graph or the context may be gone already, and the driver lets go of everything anyway.
        weakref.finalize(self, _library.library.memlens_plan_destroy, handle).atexit = False

    @property
    def step(self) -> Step:
        """The only step, or the first."""
        if not self.steps:
            raise AttributeError("this plan was loaded without step=")
        return self.steps[0]

    def __repr__(self) -> str:
        if self.advice != "apply":
            return f"change nothing: {self.reason}"
        sentences = [
            f"{self.speedup:.3f} times as fast ({self.low:.3f} to {self.high:.3f}) by {self.method}, "
            f"with {self.set_aside / 2**20:.4g} MiB set aside"
        ]
        if len(self.speedups) > 1:
            sentences.append("Step by step: " + ", ".join(f"{speedup:.3f}" for speedup in self.speedups))
        sentences.append(
            f"Other kernels share the set-aside: an unhinted copy runs at {self.copy_speed:.0%} of its speed"
        )
        if self.renew_seconds:
            sentences.append(f"The marks fade: call renew() every {self.renew_seconds:.2g} s")
        else:
            sentences.append("No fading was seen" if self.method == "marks" else "It needs no renewing")
        return ". ".join(sentences) + "."

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as JSON, for `load`."""
        _saved.write(path, self._summary, len(self.speedups), self._program)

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
