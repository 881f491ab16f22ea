"""memlens.h in ctypes."""

import ctypes as c
from pathlib import Path

AXES_MOST = 8
OK, UNCLEAR = 0, 4

# The enums' members, in the order of their values.
KINDS = ("unknown", "pageable", "pinned", "device", "managed")
ADVICE = ("apply", "already-resident", "too-large", "no-effect", "no-gain", "unavailable", "out-of-time")
METHODS = ("none", "set-aside", "window", "node-windows", "marks")
ANSWERS = (None, False, True)

# The library passes three arguments. Every supported ABI lets a function ignore them, and ours need none.
Callback = c.CFUNCTYPE(c.c_int)


class Error(RuntimeError):
    """libmemlens could not do what was asked: there is no GPU, a CUDA call failed, or it refused an argument."""


class Cause(c.Structure):
    _fields_ = (("message", c.c_char * 256),)


class Pointer(c.Structure):
    _fields_ = (
        ("kind", c.c_int),
        ("device", c.c_int),
        ("base", c.c_void_p),
        ("size", c.c_size_t),
        ("reserved", c.c_uint64 * 5),
    )


class Axis(c.Structure):
    _fields_ = (("count", c.c_size_t), ("stride", c.c_ssize_t))


class Buffer(c.Structure):
    _fields_ = (("base", c.c_void_p), ("bytes", c.c_size_t), ("axes", Axis * AXES_MOST))


class Step(c.Structure):
    _fields_ = (("run", Callback), ("weight", c.c_double))


class Program(c.Structure):
    _fields_ = (
        ("buffers", c.POINTER(Buffer)),
        ("buffer_count", c.c_size_t),
        ("stream", c.c_void_p),
        ("step", Callback),
        ("reset", Callback),
        ("user", c.c_void_p),
        ("variants", c.c_int),
        ("capture", Callback),
        ("graph", c.POINTER(c.c_void_p)),
        ("instantiate", Callback),
        ("steps", c.POINTER(Step)),
        ("step_count", c.c_int),
        ("changes_hot", c.c_int),
        ("seconds", c.c_double),
        ("reserved", c.c_uint64 * 1),
    )


class Setting(c.Structure):
    _fields_ = (
        ("set_aside", c.c_size_t),
        ("window_base", c.c_void_p),
        ("window_bytes", c.c_size_t),
        ("hit_ratio", c.c_float),
        ("misses_stream", c.c_int),
        ("variant", c.c_int),
        ("index", c.c_int),
    )


class Tuning(c.Structure):
    _fields_ = (
        ("advice", c.c_int),
        ("reason", c.c_char_p),
        ("setting", Setting),
        ("speedup", c.c_double),
        ("low", c.c_double),
        ("high", c.c_double),
        ("baseline_seconds", c.c_double),
        ("resident_before", c.c_double),
        ("resident_after", c.c_double),
        ("copy_speed", c.c_double),
        ("ranked", c.c_size_t),
        ("reserved", c.c_uint64 * 4),
    )


class PlanSummary(c.Structure):
    _fields_ = (
        ("tuning", Tuning),
        ("method", c.c_int),
        ("window_reaches", c.c_int),
        ("scatter", c.c_double),
        ("kept", c.POINTER(c.c_double)),
        ("step_speedups", c.POINTER(c.c_double)),
        ("renew_seconds", c.c_double),
        ("reserved", c.c_uint64 * 2),
    )


class Share(c.Structure):
    _fields_ = (("resident", c.c_double), ("error", c.c_double))


library = c.CDLL(str(Path(__file__).with_name("libmemlens.so")))
