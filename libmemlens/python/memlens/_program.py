"""A memlens_program whose callbacks are Python functions."""

import ctypes as c
import re
import warnings
from collections.abc import Generator
from functools import partial
from typing import Any

from . import _driver, _library
from ._arrays import buffer_of
from ._frameworks import Graph, Step, frameworks_of, stream_handle
from ._nesting import named


def _answers(function: Step, raised: list[BaseException]) -> Generator[int, None, None]:
    """Calls the function each time that it is resumed.

    ctypes prints and drops an exception that leaves a callback. A plain function would lose a Ctrl-C that way, which
    arrives while the library waits and is raised as Python is entered, before any `try`. This is entered inside one.
    """
    answer = 0
    while True:
        try:
            while True:
                yield answer
                function()
                answer = 0
        except GeneratorExit:
            raise
        except BaseException as exception:
            raised.append(exception)
            answer = 1


def _checked(name: str, function: Step) -> Step:
    if not callable(function):
        raise TypeError(f"{name} must be a function without arguments, not {type(function).__name__}")
    return function


class Program:
    """No callback refers to it, so it and its arrays go as soon as its plan does."""

    def __init__(self, arrays: object, stream: object) -> None:
        self.arrays, self.stream = named(arrays), stream
        buffers = [buffer_of(name, array) for name, array in self.arrays.items()]
        self.frameworks = frameworks_of(self.arrays.values())
        self.struct = _library.Program(
            (_library.Buffer * len(buffers))(*buffers), len(buffers), stream_handle(stream, self.frameworks)
        )
        self.steps: list[Step] = []  # as the user is to run them
        self._raised: list[BaseException] = []

    def _callback(self, function: Step) -> Any:
        answers = _answers(function, self._raised)
        next(answers)
        return _library.Callback(partial(next, answers))

    def set_steps(
        self,
        weighted: list[tuple[Step, float]],
        reset: Step | None = None,
        changes_hot: bool = False,
        graph: object = None,
        capture: bool = False,
    ) -> None:
        if capture and graph is not None:
            raise ValueError("pass either graph= or capture=True")
        given, framework = [_checked("step", step) for step, _ in weighted], self.frameworks[0]
        launched = [Graph(step, getattr(step, "__self__", None) if graph is None else graph) for step in given]
        raw_graph = c.c_void_p()

        def find_graph() -> None:
            raw_graph.value = launched[0].handle() if len(launched) == 1 else 0

        def warm_up(step: Step) -> None:
            if reset is not None:
                reset()
            step()

        def capture_anew() -> None:
            launched[:] = [framework.capture(step, partial(warm_up, step)) for step in given]
            find_graph()

        def replay(which: int) -> None:
            launched[which].replay()

        find_graph()
        if graph is not None and not raw_graph:
            raise TypeError("graph must be a captured torch.cuda.CUDAGraph(keep_graph=True), and serves one step")
        self.steps = [partial(replay, which) for which in range(len(given))] if capture else given
        steps = [
            _library.Step(self._callback(framework.timed(step)), weight)
            for step, (_, weight) in zip(self.steps, weighted, strict=True)
        ]
        self.struct.steps, self.struct.step_count = (_library.Step * len(steps))(*steps), len(steps)
        self.struct.changes_hot = bool(changes_hot)
        self.struct.graph = c.pointer(raw_graph)
        self.struct.instantiate = self._callback(lambda: launched[0].native.instantiate())
        if reset is not None:
            self.struct.reset = self._callback(framework.timed(_checked("reset", reset)))
        if capture:
            self.struct.capture = self._callback(capture_anew)

    def gpu_name(self) -> str:
        with self.frameworks[0].on_device():
            return _driver.gpu_name()

    def call(self, name: str, *arguments: object) -> None:
        """Raises a callback's exception, after the library has put everything back."""
        cause = _library.Cause()
        with self.frameworks[0].on_device():
            status = getattr(_library.library, name)(*arguments, c.byref(cause))
        if self._raised:
            del self._raised[1:]
            raise self._raised.pop()
        if status == _library.OK:
            return
        names = list(self.arrays)
        words = re.sub(r"\(buffer (\d+)\)$", lambda found: f"(array {names[int(found[1])]!r})", cause.message.decode())
        if status != _library.UNCLEAR:
            raise _library.Error(words)
        warnings.warn(words, RuntimeWarning, stacklevel=3)
