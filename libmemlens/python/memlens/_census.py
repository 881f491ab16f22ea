import ctypes as c
from typing import Any

from . import _library
from ._frameworks import Step
from ._program import Program


def census(
    step: Step, arrays: object, *, reset: Step | None = None, stream: object = None, changes_hot: bool = False
) -> dict[Any, float]:
    """Each array's share in L2 after `step`, from 0 to 1, by its name. The arguments are as for `tune`.

    The step runs three times for each array. One that L2 does not keep, such as host memory, gets NaN and a warning.
    """
    program = Program(arrays, stream)
    program.set_steps([(step, 1)], reset, changes_hot)
    shares = (_library.Share * len(program.arrays))()
    program.call("memlens_census", c.byref(program.struct), shares)
    return {name: share.resident for name, share in zip(program.arrays, shares, strict=True)}
