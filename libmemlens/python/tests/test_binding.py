import ctypes as c
import gc
import os
import signal
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

import memlens
from memlens import _library

KIB = 1024
FIRST, SECOND = 0x40000000, 0x42000000  # two of the stand-in's allocations


class Array:
    def __init__(self, address, shape=(128, KIB), strides=None, typestr="<f4", stream=None):
        self.__cuda_array_interface__ = {
            "data": (address, False),
            "shape": shape,
            "strides": strides,
            "typestr": typestr,
            "stream": stream,
            "version": 3,
        }


@pytest.fixture
def step(gpu):
    return lambda: gpu.step([(SECOND, 512 * KIB)])


def test_a_plan_speeds_up_the_same_step(gpu, step):
    def seconds():
        step()
        start = gpu.state.seconds
        step()
        return gpu.state.seconds - start

    plan = memlens.tune(step, hot={"unused": Array(FIRST), "table": Array(SECOND)})
    assert (plan.advice, plan.method, plan.window_reaches) == ("apply", "marks", False)
    assert plan.kept["table"] == 1 > plan.kept["unused"]
    assert plan.set_aside == 768 * KIB
    assert str(plan).startswith("2.000 times as fast")
    assert seconds() == pytest.approx(plan.baseline_seconds)
    with plan.applied():
        assert seconds() == pytest.approx(0.001)
        assert memlens.census(step, [Array(SECOND), Array(FIRST + 1024 * KIB)]) == {0: 1, 1: 0}
        gpu.driver.cuCtxResetPersistingL2Cache()
        assert seconds() == pytest.approx(0.002)
        plan.renew()
        assert seconds() == pytest.approx(0.001)
        with pytest.raises(memlens.Error, match="already applied"):
            plan.apply()


def test_a_plan_without_a_gain_says_why(step):
    plan = memlens.tune(step, hot=Array(FIRST))
    assert (plan.method, plan.speedup, plan.kept) == ("none", 1, {0: 0})
    assert str(plan).startswith("change nothing: a window does not reach")


@pytest.mark.parametrize(
    "view",
    [
        Array(FIRST, (32, 4 * KIB), (64 * KIB, 4)),
        Array(FIRST, (4 * KIB, 32), (4, 64 * KIB)),
        Array(FIRST + 31 * 64 * KIB, (32, 1, 2 * KIB), (-64 * KIB, 7, 8), "<M8[ns]"),
    ],
    ids=["columns", "transposed", "reversed"],
)
def test_a_strided_view_is_kept_whole(gpu, view):
    plan = memlens.tune(lambda: gpu.step([(FIRST + row * 64 * KIB, 16 * KIB) for row in range(32)]), hot=view)
    assert (plan.resident_after, plan.speedup) == (1, pytest.approx(2))


def test_the_window_goes_to_the_arrays_stream_unless_one_is_given(gpu):
    def step():
        gpu.step([(FIRST, 512 * KIB)], bulk=False)

    class Stream:
        def __cuda_stream__(self):
            return 0, 2**40

    for given, expected in [(None, 77), (5, 5), (Stream(), 2**40)]:
        with memlens.tune(step, Array(FIRST, stream=77), stream=given).applied():
            assert (gpu.state.last_stream, gpu.state.window_base) == (expected, FIRST)


def test_a_reset_is_not_timed(gpu, step):
    def reset():
        gpu.state.seconds += 1

    assert memlens.tune(step, Array(SECOND), reset=reset).baseline_seconds == pytest.approx(0.002)


@pytest.mark.parametrize("function", [memlens.tune, memlens.census])
@pytest.mark.parametrize("exception", [ZeroDivisionError(), StopIteration(), SystemExit()])
def test_an_exception_in_the_step_comes_through(gpu, step, function, exception):
    def failing():
        step()
        if function is memlens.census or gpu.state.persisting_bytes:
            raise exception

    with pytest.raises(type(exception)) as caught:
        function(failing, Array(SECOND))
    assert caught.value is exception


def test_an_interrupt_while_the_library_waits_ends_the_search(gpu, step):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    gpu.state.interrupted_call = 2000
    with pytest.raises(KeyboardInterrupt):
        memlens.tune(step, Array(SECOND))
    assert gpu.state.calls < 2200


def test_an_exception_undoes_an_applied_plan(step):
    with pytest.raises(KeyError), memlens.tune(step, Array(SECOND)).applied():
        raise KeyError


def test_an_applied_plan_keeps_itself_and_its_arrays_alive(gpu, step):
    array = Array(SECOND)
    plan = memlens.tune(step, [array])
    plan.apply()
    plan, array = weakref.ref(plan), weakref.ref(array)
    gc.collect()
    assert array() is not None
    assert not gpu.is_untouched()
    plan().undo()
    assert (plan(), array()) == (None, None)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"hot": []}, ValueError, "at least one"),
        ({"hot": 7}, TypeError, "not int"),
        ({"hot": {"bias": [1.0]}}, TypeError, "'bias' is no GPU array"),
        ({"hot": Array(FIRST, (0, 4))}, ValueError, "is empty"),
        ({"hot": Array(FIRST, (2,) * 9, (4,) * 9)}, ValueError, "over 8 axes"),
        ({"hot": {"a": Array(FIRST), "b": Array(64)}}, memlens.Error, r"not CUDA memory .*\(array 'b'\)"),
        ({"step": None}, TypeError, "step must be a function"),
        ({"stream": "main"}, TypeError, "stream must be"),
        ({"graph": object()}, TypeError, "graph must be"),
        ({"capture": True}, TypeError, "needs PyTorch or CuPy"),
    ],
)
def test_bad_input_is_named(step, arguments, error, words):
    with pytest.raises(error, match=words):
        memlens.tune(**{"step": step, "hot": Array(FIRST), **arguments})


@pytest.mark.usefixtures("gpu")
def test_classify():
    assert memlens.classify(Array(SECOND + 8)) == memlens.Pointer("device", 0, SECOND, 32 << 20)
    assert memlens.classify(64) == memlens.Pointer("pageable", None, 0, 0)
    with pytest.raises(ValueError, match="not an address"):
        memlens.classify(-1)


def test_without_a_gpu_it_imports_and_says_so():
    program = """
import memlens, sys
class Array:
    __cuda_array_interface__ = {"data": (4096, False), "shape": (4,), "typestr": "<f4"}
print(memlens.classify(4096).kind, {"torch", "cupy", "numpy"} & set(sys.modules))
memlens.tune(print, Array())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "unknown set()\n"
    assert any(f"Error: {cause}" in done.stderr for cause in ("no CUDA driver", "this thread has no current CUDA"))


def test_the_structs_match_the_header():
    names = {"error": _library.Cause, "plan_summary": _library.PlanSummary}
    for name in ("pointer", "axis", "buffer", "program", "setting", "tuning", "share"):
        names[name] = getattr(_library, name.title())
    facts = []
    for name, struct in names.items():
        facts.append(f"sizeof(struct memlens_{name}) == {c.sizeof(struct)}")
        facts += [f"offsetof(struct memlens_{name}, {m}) == {getattr(struct, m).offset}" for m, _ in struct._fields_]
    for prefix, words in (("KIND", _library.KINDS), ("ADVICE", _library.ADVICE), ("METHOD", _library.METHODS)):
        facts += [f"MEMLENS_{prefix}_{word.upper().replace('-', '_')} == {i}" for i, word in enumerate(words)]
    source = "#include <memlens.h>\n" + "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts)
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", "-xc", "-", "-I", Path(__file__).parents[2] / "include"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
