import ctypes as c
from typing import Any

from . import _library
from ._frameworks import Step
from ._program import Program


def census(step: Step, arrays: object, *, reset: Step | None = None, stream: object = None) -> dict[Any, float]:
    """Each array's share in L2 after `step`, from 0 to 1, by its name in a mapping or its position in a sequence.

    The step runs three times for each array. One that L2 does not keep, such as host memory, gets NaN and a warning.
    """
    program = Program(arrays, step, reset, stream)
    shares = (_library.Share * len(program.arrays))()
    program.call("memlens_census", c.byref(program.struct), shares)
    return {name: share.resident for name, share in zip(program.arrays, shares, strict=True)}
