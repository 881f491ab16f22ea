"""A memlens_program whose callbacks are Python functions."""

import ctypes as c
import re
import warnings
from collections.abc import Generator
from functools import partial

from . import _library
from ._arrays import buffer_of, named
from ._frameworks import Step, frameworks_of, stream_handle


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


class Program:
    def __init__(self, arrays: object, step: Step, reset: Step | None, stream: object) -> None:
        self.arrays, self.stream = named(arrays), stream
        buffers = [buffer_of(name, array) for name, array in self.arrays.items()]
        self.frameworks = frameworks_of(self.arrays.values())
        self.struct = _library.Program(
            (_library.Buffer * len(buffers))(*buffers), len(buffers), stream_handle(stream, self.frameworks)
        )
        self._raised: list[BaseException] = []
        self.set_callback("step", step)
        if reset is not None:
            self.set_callback("reset", reset)

    def set_callback(self, name: str, function: Step) -> None:
        if not callable(function):
            raise TypeError(f"{name} must be a function without arguments, not {type(function).__name__}")
        answers = _answers(function, self._raised)
        next(answers)
        setattr(self.struct, name, _library.Callback(partial(next, answers)))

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
