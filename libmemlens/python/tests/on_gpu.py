"""PyTorch and CuPy on a real GPU. pytest runs this file only when it is named, as CTest's example.pytorch does."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

import memlens

torch = pytest.importorskip("torch")
cupy = pytest.importorskip("cupy")
L2 = torch.cuda.get_device_properties(0).L2_cache_size
ROWS = L2 // 3 // 4096  # of 1,024 floats


def set_aside():
    return cupy.cuda.runtime.deviceGetLimit(6)  # cudaLimitPersistingL2CacheSize


@pytest.fixture(autouse=True)
def _leaves_the_set_aside():
    before = set_aside()
    yield
    assert set_aside() == before


def broadcast(xp, table=None):
    """A table, a step that adds it to a batch, and a test of the result."""
    place = {"device": "cuda"} if xp is torch else {}
    table = xp.ones((ROWS, 1024), dtype=xp.float32, **place) if table is None else table
    inputs, output = (xp.ones((12, ROWS, 1024), dtype=xp.float32, **place) for _ in range(2))
    return table, lambda: xp.add(inputs, table, out=output), lambda: bool((output == 2).all())


def assert_it_keeps(plan, table):
    assert plan.advice == "apply"
    assert memlens.census(plan.step, table)[0] < 0.7
    with plan.applied():
        assert memlens.census(plan.step, table)[0] > 0.85


@pytest.mark.parametrize("xp", [torch, cupy], ids=["torch", "cupy"])
def test_finds_the_current_stream(xp):
    with torch.cuda.stream(torch.cuda.Stream()) if xp is torch else cupy.cuda.Stream(non_blocking=True):
        table, step, is_right = broadcast(xp)
        assert memlens.tune(step, table).window_reaches
        assert is_right()


@pytest.mark.parametrize("xp", [torch, cupy], ids=["torch", "cupy"])
def test_captures_a_step_and_survives_an_exception_in_it(xp):
    table, step, is_right = broadcast(xp)
    calls = []

    def fails_in_the_capture():
        calls.append(step())
        if len(calls) == 2:
            raise KeyError

    with pytest.raises(KeyError):
        memlens.tune(fails_in_the_capture, table, capture=True)
    plan = memlens.tune(step, table, capture=True)
    assert plan.window_reaches is False
    step()[:] = 0
    plan.step()
    assert is_right()


def test_keeps_a_column_slice():
    table, step, _ = broadcast(torch, torch.ones(ROWS, 4096, device="cuda")[:, 1024:2048])
    assert_it_keeps(memlens.tune(step, table), table)


@pytest.mark.parametrize("keep_graph", [False, True])
def test_reaches_a_graph_that_was_captured_beforehand(keep_graph):
    table, step, _ = broadcast(torch)
    graph = torch.cuda.CUDAGraph(keep_graph=keep_graph)
    with torch.cuda.graph(graph):
        step()
    plan = memlens.tune(graph.replay, table)
    assert plan.method in (("node-windows", "marks") if keep_graph else ("marks",))
    assert_it_keeps(plan, table)


def test_counts_many_tensors_and_small_ones():
    sizes = [L2 // 4 // 80] * 20 + [1, 100, 1000, 10000]
    hot, cold = ([torch.ones(size, device="cuda") for size in sizes] for _ in range(2))
    traffic = torch.ones(L2, device="cuda")

    def step():
        for tensor in [*cold, traffic, *hot]:
            tensor.sum()

    with ThreadPoolExecutor() as new_thread:
        shares = list(new_thread.submit(memlens.census, step, hot + cold).result().values())
    assert min(shares[: len(hot)]) > 0.9
    assert max(shares[len(hot) :]) < 0.1


def test_host_memory_gets_no_figure():
    pinned = torch.ones(2**20).pin_memory()
    assert memlens.classify(pinned).kind == "pinned"
    with pytest.raises(ValueError, match="not on a CUDA GPU"):
        memlens.census(print, pinned)

    class Mapped:
        __cuda_array_interface__ = property(lambda _: pinned.numpy().__array_interface__)

    with pytest.warns(RuntimeWarning, match="hits cannot be told"):
        assert math.isnan(memlens.census(lambda: None, Mapped())[0])
