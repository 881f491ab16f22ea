"""The two ways to get a plan."""

import ctypes as c
import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from . import _library, _saved
from ._frameworks import Step
from ._plan import Plan
from ._program import Program

Steps = Step | Sequence[Step] | Mapping[Step, float]


def _weighted(step: Steps) -> list[tuple[Step, float]]:
    if isinstance(step, Mapping):
        return list(step.items())
    return [(one, 1) for one in step] if isinstance(step, Sequence) else [(step, 1)]


@contextmanager
def _progress(seconds: float) -> Iterator[None]:
    """A line on a terminal, from a thread of its own so that no step's time includes it."""
    start, done, terminal = time.monotonic(), threading.Event(), sys.stderr

    def show() -> None:
        line = ""
        while not done.wait(0.5):
            line = f"memlens: tuning for {time.monotonic() - start:.0f} s; the search takes {seconds:g} s at most"
            print(line, end="\r", file=terminal, flush=True)
        if line:
            print(" " * len(line), end="\r", file=terminal, flush=True)

    if terminal is None or not terminal.isatty():
        yield
        return
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def tune(
    step: Steps,
    hot: object,
    *,
    reset: Step | None = None,
    stream: object = None,
    graph: object = None,
    capture: bool = False,
    changes_hot: bool = False,
    seconds: float = 10,
) -> Plan:
    """Times `step` with parts of the `hot` arrays kept in L2, and returns the plan that is surely fastest.

    step: enqueues one repeatable step in the current stream, and is run up to thousands of times. It may be a graph's
        `replay` or `launch`. With a list of steps, or a mapping of steps to how often each runs, none gets slower.
    hot: the arrays that it reads again and again: a module, sparse matrices, or arrays in any nesting.
    reset: runs before every step, and is not timed.
    stream: where the step's work goes, if that is not the current stream of the arrays' framework.
    graph: the torch.cuda.CUDAGraph(keep_graph=True) that a step of your own replays. Its nodes may then get windows.
    capture: captures the step as a graph and tunes that, which is then the plan's `step`.
    changes_hot: the step is meant to change its hot arrays. Otherwise a change that `reset` leaves raises Error.
    seconds: the search ends within this time of its first step.
    """
    if not seconds > 0:
        raise ValueError(f"seconds must be above 0, not {seconds}")
    program, handle, summary = Program(hot, stream), c.c_void_p(), _library.PlanSummary()
    program.set_steps(_weighted(step), reset, changes_hot, graph, capture)
    program.struct.seconds = seconds
    with _progress(seconds):
        program.call("memlens_plan_create", c.byref(program.struct), c.byref(handle), c.byref(summary))
    return Plan(handle, summary, len(program.steps), program)


def load(
    path: str | os.PathLike[str],
    hot: object,
    *,
    step: Steps = (),
    reset: Step | None = None,
    stream: object = None,
    graph: object = None,
    capture: bool = False,
) -> Plan:
    """The plan that `Plan.save` wrote, for arrays of the same names and sizes on the same model of GPU.

    The other arguments are as for `tune`. `step` is needed only to capture it, or if it replays a graph.
    """
    program, handle, weighted = Program(hot, stream), c.c_void_p(), _weighted(step)
    if not weighted and (capture or graph is not None):
        raise ValueError("capture=True and graph= need step=")
    summary, step_count = _saved.read(path, program)
    program.set_steps(weighted, reset, graph=graph, capture=capture)
    program.call("memlens_plan_load", c.byref(program.struct), c.byref(summary), c.byref(handle))
    return Plan(handle, summary, step_count, program)
