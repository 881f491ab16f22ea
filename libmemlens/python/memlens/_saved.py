"""A plan's file: its summary, with the GPU's model and each array's name and size."""

import ctypes as c
import json
import math
import os
import uuid
from pathlib import Path
from typing import Any

from . import _library
from ._arrays import bytes_in
from ._program import Program

VERSION = 1
BYTES_MOST = 16 << 20
_DIFFERENCES_SHOWN = 5

# The numbers that are stored under their own names, by the struct that holds them.
_OF_SUMMARY = ("scatter", "renew_seconds")
_OF_TUNING = ("speedup", "low", "high", "baseline_seconds", "resident_before", "resident_after", "copy_speed")
_OF_SETTING = ("set_aside", "window_bytes", "hit_ratio", "misses_stream")


def _numbers(summary: _library.PlanSummary) -> list[tuple[c.Structure, str]]:
    holders = ((summary, _OF_SUMMARY), (summary.tuning, _OF_TUNING), (summary.tuning.setting, _OF_SETTING))
    return [(struct, name) for struct, names in holders for name in names]


def _sizes(program: Program) -> dict[str, int]:
    return {str(name): bytes_in(program.struct.buffers[i]) for i, name in enumerate(program.arrays)}


def write(path: str | os.PathLike[str], summary: _library.PlanSummary, step_count: int, program: Program) -> None:
    """A file that is there is replaced whole or not at all."""
    numbers = {name: getattr(struct, name) for struct, name in _numbers(summary)}
    saved = {
        "memlens_plan": VERSION,
        "gpu": program.gpu_name(),
        "advice": _library.ADVICE[summary.tuning.advice],
        "reason": summary.tuning.reason.decode(),
        "method": _library.METHODS[summary.method],
        "window_reaches": _library.ANSWERS[summary.window_reaches],
        **{name: None if math.isnan(number) else number for name, number in numbers.items()},
        "speedups": summary.step_speedups[:step_count],
        "arrays": {
            name: {"bytes": size, "kept": summary.kept[i]} for i, (name, size) in enumerate(_sizes(program).items())
        },
    }
    target = Path(path).resolve()
    draft = target.with_name(f"{target.name}.{uuid.uuid4().hex[:8]}")
    try:
        draft.write_text(json.dumps(saved, indent=2) + "\n")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _differences(saved: dict[str, Any], program: Program) -> list[str]:
    gpu, sizes, arrays = program.gpu_name(), _sizes(program), saved["arrays"]
    found = [] if saved["gpu"] == gpu else [f"it was tuned on {saved['gpu']}, and this is {gpu}"]
    for name, array in arrays.items():
        if name not in sizes:
            found.append(f"array {name!r} is missing")
        elif array["bytes"] != sizes[name]:
            found.append(f"array {name!r} had {array['bytes']} bytes, and has {sizes[name]}")
    return found + [f"array {name!r} is new" for name in sizes if name not in arrays]


def _word(saved: dict[str, Any], name: str, words: tuple[object, ...]) -> int:
    if saved[name] not in words:
        raise ValueError(f"{name} is {saved[name]!r}")
    return words.index(saved[name])


def _doubles(numbers: list[float]) -> Any:
    return (c.c_double * len(numbers))(*numbers)


def _summary(saved: dict[str, Any], program: Program) -> _library.PlanSummary:
    summary = _library.PlanSummary(
        _library.Tuning(_word(saved, "advice", _library.ADVICE), str.encode(saved["reason"])),
        _word(saved, "method", _library.METHODS),
        _word(saved, "window_reaches", _library.ANSWERS),
        kept=_doubles([saved["arrays"][str(name)]["kept"] for name in program.arrays]),
        step_speedups=_doubles(saved["speedups"]),
    )
    for struct, name in _numbers(summary):
        number = math.nan if saved[name] is None else saved[name]
        if not isinstance(number, type(getattr(struct, name)) | int) or number < 0 or number >= 2**63:
            raise ValueError(f"{name} is {saved[name]!r}")
        setattr(struct, name, number)
    return summary


def read(path: str | os.PathLike[str], program: Program) -> tuple[_library.PlanSummary, int]:
    """The summary, with its shares in the order of the program's arrays, and the number of steps that were tuned."""
    with open(path, "rb") as file:
        content = file.read(BYTES_MOST + 1)
    try:
        if len(content) > BYTES_MOST:
            raise ValueError(f"it has over {BYTES_MOST >> 20} MiB")
        saved = json.loads(content)
        if saved["memlens_plan"] != VERSION:
            raise _library.Error(f"{path} has format {saved['memlens_plan']!r}; this memlens reads format {VERSION}")
        if differences := _differences(saved, program):
            if len(differences) > _DIFFERENCES_SHOWN:
                differences[_DIFFERENCES_SHOWN:] = [f"and {len(differences) - _DIFFERENCES_SHOWN} more"]
            raise _library.Error(f"{path} does not fit: {'; '.join(differences)}")
        return _summary(saved, program), len(saved["speedups"])
    except KeyError as key:
        raise _library.Error(f"{path} is no plan: it lacks {key}") from None
    except (AttributeError, OverflowError, RecursionError, TypeError, ValueError) as cause:
        raise _library.Error(f"{path} is no plan: {cause}") from None
