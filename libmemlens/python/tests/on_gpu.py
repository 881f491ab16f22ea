"""PyTorch, CuPy and JAX on a real GPU. pytest runs this file only when it is named, as CTest's example.pytorch does."""

import math
import os
import time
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


def test_a_capture_that_fails_leaves_pytorch_usable():
    table, step, _ = broadcast(torch)
    side = torch.cuda.Stream()

    def never_joins():
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            step()

    for failing in (lambda: torch.rand_like(table).sum().item(), never_joins):
        torch.manual_seed(1)
        expected = torch.rand(4, device="cuda")
        with pytest.raises(RuntimeError, match="captur"):
            memlens.tune(failing, table, capture=True)
        torch.manual_seed(1)
        assert torch.equal(torch.rand(4, device="cuda"), expected)
        torch.empty(2**30, dtype=torch.uint8, device="cuda")
        reserved = torch.cuda.memory_reserved()
        torch.cuda.empty_cache()
        assert torch.cuda.memory_reserved() <= reserved - 2**30
    assert memlens.tune(step, table, capture=True).advice == "apply"


@pytest.mark.parametrize("capture", [False, True])
def test_a_training_step_runs_once(capture):
    model = torch.nn.Linear(1024, 1024, device="cuda")
    optimizer, inputs, steps = torch.optim.SGD(model.parameters(), 1e-3), torch.ones(8, 1024, device="cuda"), []

    def train():
        optimizer.zero_grad()
        model(inputs).sum().backward()
        steps.append(optimizer.step())

    with pytest.raises(memlens.Error, match=r"changes hot data.*\(array 'weight'\)"):
        memlens.tune(train, model, capture=capture)
    assert len(steps) == 1 + capture  # a capture records the step, and does not run it


def test_the_checksum_sees_one_bit_of_a_view_and_nothing_beside_it():
    whole = torch.zeros(4099, 4096, dtype=torch.uint8, device="cuda")
    view = whole[1:, 3:1000]
    for row, column in [(1, 3), (4098, 999), (2000, 500)]:
        with pytest.raises(memlens.Error, match="changes hot data"):
            memlens.census(lambda place=(row, column): whole[place].add_(1), view)
    memlens.census(lambda: (whole[0].add_(1), whole[:, :3].add_(1), whole[:, 1000:].add_(1)), view)


def test_a_step_in_another_stream_is_refused_at_once():
    table, step, _ = broadcast(torch)
    side, steps = torch.cuda.Stream(), []

    def elsewhere():
        with torch.cuda.stream(side):
            steps.append(step())

    with pytest.raises(memlens.Error, match="stream is idle"):
        memlens.tune(elsewhere, table)
    assert len(steps) < 200
    assert memlens.tune(elsewhere, table, stream=side).advice == "apply"


def test_a_step_that_the_host_paces_is_told_to_capture():
    table, step, _ = broadcast(torch)
    assert "capture=True" in memlens.tune(lambda: (step(), time.sleep(0.002)), table, seconds=2).reason


def test_takes_modules_and_sparse_matrices():
    sparse = pytest.importorskip("cupyx.scipy.sparse")
    dense, places = torch.eye(256, device="cuda"), cupy.arange(10**6 + 1, dtype="i")
    hot = {
        "norm": torch.nn.BatchNorm1d(8, affine=False, device="cuda"),
        "layer": torch.nn.Linear(8, 8, device="cuda").named_parameters(),
        "coo": dense.to_sparse(),
        "csc": dense.to_sparse_csc(),
        "cupy": sparse.csr_matrix((cupy.ones(10**6), places[:-1], places), shape=(10**6, 10**6)),
    }
    assert " ".join(memlens.census(lambda: None, hot)) == (
        "norm.running_mean norm.running_var norm.num_batches_tracked layer.weight layer.bias coo.values coo.indices "
        "csc.values csc.ccol_indices csc.row_indices cupy.data cupy.indices cupy.indptr"
    )


@pytest.mark.parametrize("capture", [False, True])
def test_a_saved_plan_serves_new_arrays(tmp_path, capture):
    tuned_table, tuned_step, _ = broadcast(torch)
    memlens.tune(tuned_step, {"table": tuned_table}, capture=capture).save(tmp_path / "plan.json")
    table, step, _ = broadcast(torch)
    assert_it_keeps(memlens.load(tmp_path / "plan.json", {"table": table}, step=step, capture=capture), table)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_tunes_jax_arrays(dtype):
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = pytest.importorskip("jax")
    table = jax.numpy.ones((ROWS, 4096 // jax.numpy.dtype(dtype).itemsize), dtype)
    inputs, add = jax.numpy.ones((48, *table.shape), dtype), jax.jit(jax.numpy.add)
    with ThreadPoolExecutor() as new_thread:
        plan = new_thread.submit(memlens.tune, lambda: add(inputs, table), {"params": {"table": table}}).result()
    assert plan.method == "marks", (plan, plan.scatter, plan.resident_before, plan.baseline_seconds)
    assert (list(plan.kept), memlens.classify(table).kind) == (["params.table"], "device")
    assert_it_keeps(plan, table)
