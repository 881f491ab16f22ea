"""Tunes L2 persistence for a position-embedding lookup in PyTorch, replayed as a CUDA graph.

    python3 embedding.py [path/to/libmemlens.so]
"""

import ctypes as c
import sys

import torch


class Setting(c.Structure):
    _fields_ = [("set_aside", c.c_size_t), ("window_base", c.c_void_p), ("window_bytes", c.c_size_t),
                ("hit_ratio", c.c_float), ("misses_stream", c.c_int), ("variant", c.c_int), ("index", c.c_int)]


Callback = c.CFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(Setting), c.c_void_p)


class Workload(c.Structure):
    _fields_ = [("hot", c.c_void_p), ("hot_bytes", c.c_size_t), ("stream", c.c_void_p), ("step", Callback),
                ("reset", Callback), ("user", c.c_void_p), ("variants", c.c_int), ("ranking", c.c_void_p),
                ("ranking_capacity", c.c_size_t), ("reserved", c.c_uint64 * 4)]


class Tuning(c.Structure):
    _fields_ = [("advice", c.c_int), ("reason", c.c_char_p), ("setting", Setting), ("speedup", c.c_double),
                ("low", c.c_double), ("high", c.c_double), ("baseline_seconds", c.c_double),
                ("resident_before", c.c_double), ("resident_after", c.c_double), ("copy_speed", c.c_double),
                ("ranked", c.c_size_t), ("reserved", c.c_uint64 * 4)]


class Reading(c.Structure):
    _fields_ = [("resident", c.c_double), ("error", c.c_double), ("map", c.c_double * 64)]


memlens = c.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libmemlens.so")


def call(name: str, *arguments: object) -> None:
    error = c.create_string_buffer(256)
    if getattr(memlens, name)(*arguments, error) != 0:
        raise RuntimeError(f"{name}: {error.value.decode()}")


stream = torch.cuda.Stream()
torch.cuda.set_stream(stream)
rows = torch.cuda.get_device_properties(0).L2_cache_size // 2 // 1024
table = torch.randn(rows, 256, device="cuda")
indices = torch.arange(rows, device="cuda").repeat(16)  # the positions of 16 sequences
output = torch.index_select(table, 0, indices)
graphs: dict[int, torch.cuda.CUDAGraph] = {}


def replay(index: int) -> None:
    """A graph keeps the window that the stream had at capture, so each candidate gets its own."""
    if index not in graphs:
        graphs[index] = torch.cuda.CUDAGraph()
        graphs[index].capture_begin()
        torch.index_select(table, 0, indices, out=output)
        graphs[index].capture_end()
    graphs[index].replay()


@Callback
def step(_user: int, candidate: "c._Pointer[Setting]", _stream: int) -> int:
    try:
        replay(candidate.contents.index)
    except Exception as exception:  # ctypes would swallow it, and the search would go on
        print(exception, file=sys.stderr)
        return 1
    return 0


hot, hot_bytes, handle = c.c_void_p(table.data_ptr()), c.c_size_t(table.nbytes), c.c_void_p(stream.cuda_stream)
tuning, residency, reading, undo = Tuning(), c.c_void_p(), Reading(), (c.c_uint64 * 12)()
call("memlens_tune", c.byref(Workload(hot, hot_bytes, handle, step)), c.byref(tuning))
print(f"{tuning.reason.decode()}: {tuning.speedup:.3f} times as fast with {tuning.setting.set_aside} bytes set aside")


def show_residency(when: str, index: int) -> None:
    replay(index)
    replay(index)
    call("memlens_residency_read", residency, c.byref(reading))
    print(f"{when}: {reading.resident:.2f} (+-{reading.error:.2f}) of the table is in L2")


call("memlens_residency_create", hot, hot_bytes, handle, c.byref(residency))
show_residency("before", 0)
call("memlens_apply", c.byref(tuning.setting), handle, undo)
output.zero_()
show_residency("after", tuning.setting.index)
call("memlens_restore", undo)
memlens.memlens_residency_destroy(residency)
assert torch.equal(output, table[indices])
