import ctypes as c
import gc
import io
import os
import signal
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest
from conftest import FIRST, KIB, SECOND, Array

import memlens
from memlens import _library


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
    assert str(plan) == (
        "2.000 times as fast (2.000 to 2.000) by marks, with 0.75 MiB set aside. "
        "Other kernels share the set-aside: an unhinted copy runs at 82% of its speed. No fading was seen."
    )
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


class Sparse:
    """As SciPy's and CuPy's, which give one row after another."""

    shape = (10**6, 10**6)

    def __init__(self, part):
        self.data = self.indices = self.indptr = part

    def __iter__(self):
        raise AssertionError("walked row by row")


@pytest.mark.parametrize(
    ("hot", "names"),
    [
        (iter([("weight", Array(FIRST)), ("bias", Array(SECOND))]), ["weight", "bias"]),
        ({"layers": [(Array(FIRST), None), {"w": Array(FIRST)}], 7: Array(SECOND)}, ["layers.0.0", "layers.1.w", 7]),
        ([Array(FIRST), Sparse(Array(SECOND))], [0, "1.data", "1.indices", "1.indptr"]),
    ],
)
def test_nested_arrays_are_named_by_their_path(step, hot, names):
    assert list(memlens.census(step, hot)) == names


def test_a_sparse_matrix_on_the_host_is_refused(step):
    with pytest.raises(TypeError, match="'data' is no GPU array"):
        memlens.tune(step, Sparse(b"values"))


@pytest.mark.parametrize("function", [memlens.tune, memlens.census])
def test_a_training_step_runs_once_unless_that_is_meant(gpu, step, function):
    def train():
        step()
        gpu.state.contents[1] += 1

    hot = {"frozen": Array(FIRST), "trained": Array(SECOND)}
    with pytest.raises(memlens.Error, match=r"`reset`.*`changes_hot`.*\(array 'trained'\)"):
        function(train, hot)
    assert gpu.state.contents[1] == 1
    function(train, hot, changes_hot=True)
    assert gpu.state.contents[1] > 6


def test_several_steps_have_a_speedup_each(gpu, step):
    def other():
        gpu.state.seconds += 0.002

    plan = memlens.tune({step: 3, other: 1}, Array(SECOND))
    assert (plan.steps, plan.step) == ([step, other], step)
    assert (plan.speedup, *plan.speedups) == pytest.approx((8 / 5, 2, 1))
    assert "Step by step: 2.000, 1.000." in str(plan)
    assert memlens.tune([step, other], Array(SECOND)).speedup == pytest.approx(4 / 3)


def test_a_fading_plan_says_how_often_to_renew(gpu, step):
    def fading():
        step()
        gpu.state.seconds += 0.0001 * min(1, gpu.state.seconds - gpu.state.marked_at)

    plan = memlens.tune(fading, Array(SECOND))
    assert 0.01 < plan.renew_seconds < 0.02
    assert str(plan).endswith(f"call renew() every {plan.renew_seconds:.2g} s.")


def test_seconds_bound_the_search(step):
    assert memlens.tune(step, Array(SECOND), seconds=0.01).advice == "out-of-time"


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_progress_line(step, monkeypatch, is_terminal):
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    shown.isatty = lambda: is_terminal
    naps = iter(range(1000 if is_terminal else 70))

    def slow():
        while not shown.getvalue() and next(naps, None) is not None:
            time.sleep(0.01)
        step()

    memlens.tune(slow, Array(SECOND))
    assert ("10 s at most\r" in shown.getvalue(), shown.getvalue().endswith(" \r")) == (is_terminal, is_terminal)


def test_a_reset_is_not_timed(gpu, step):
    def reset():
        gpu.state.seconds += 0.01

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
        ({"hot": {"bias": [1.0]}}, TypeError, "'bias.0' is no GPU array"),
        ({"hot": ["table"]}, TypeError, "not str"),
        ({"hot": range(10**12)}, TypeError, "not int"),
        ({"hot": {"a.b": Array(FIRST), "a": {"b": Array(SECOND)}}}, ValueError, "two arrays are named 'a.b'"),
        ({"seconds": 0}, ValueError, "seconds must be above 0"),
        ({"step": []}, memlens.Error, "1 to 16 steps"),
        ({"step": {print: -1}}, memlens.Error, "weights"),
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
    for name in ("pointer", "axis", "buffer", "step", "program", "setting", "tuning", "share"):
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
