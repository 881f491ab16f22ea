"""Steps of real programs, in PyTorch and CuPy. Each workload returns the arguments for memlens.tune."""

from collections.abc import Callable
from typing import Any

import cupy
import torch
from torch import nn
from torch.nn import functional

Arguments = dict[str, Any]
MIB = 2**20
SIDE = 2048  # a square of floats has 16 MiB

# A sweep of Poisson's equation, and a time step of the wave equation. Each leaves the border as it is.
STENCILS = """
#define INTERIOR const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; \\
    const int i = y * SIDE + x; \\
    if (x == 0 || y == 0 || x == SIDE - 1 || y == SIDE - 1) return
#define NEIGHBOURS(a) (a[i - 1] + a[i + 1] + a[i - SIDE] + a[i + SIDE])
extern "C" __global__ void jacobi(float *next, const float *now, const float *source)
{
    INTERIOR;
    next[i] = 0.25f * (NEIGHBOURS(now) + source[i]);
}
extern "C" __global__ void wave(float *next, const float *now, const float *before)
{
    INTERIOR;
    next[i] = 1.6f * now[i] - before[i] + 0.1f * NEIGHBOURS(now);
}
"""


def random(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, device="cuda", dtype=dtype)


def captured(step: Callable[[], object], keep_graph: bool = False) -> Callable[[], None]:
    graph = torch.cuda.CUDAGraph(keep_graph=keep_graph)
    step()
    with torch.cuda.graph(graph):
        step()
    graph.user_data = step  # the graph does not keep its arrays alive
    return graph.replay


def adding(table: torch.Tensor, batch: int) -> Callable[[], object]:
    inputs, output = random(batch, *table.shape), random(batch, *table.shape)
    return lambda: torch.add(inputs, table, out=output)


def stencil(name: str, order: list[tuple[int, int, int]]) -> Arguments:
    kernel = cupy.RawKernel(STENCILS, name, options=(f"-DSIDE={SIDE}",))
    arrays = [cupy.asarray(random(SIDE, SIDE).cpu().numpy()) for _ in range(3)]
    launches = [tuple(arrays[i] for i in indices) for indices in order]

    def step() -> None:
        for arguments in launches:
            kernel((SIDE // 128, SIDE // 4), (128, 4), arguments)

    return {"step": step, "hot": arrays, "changes_hot": True}


def lstm() -> Arguments:
    model = nn.LSTM(2560, 2560, device="cuda", dtype=torch.float16)
    inputs = random(32, 16, 2560, dtype=torch.float16)
    return {"step": lambda: model(inputs), "hot": dict(model.named_parameters())}


def linear_layers() -> Arguments:
    model = nn.Sequential(*(nn.Linear(2048, 2048, device="cuda", dtype=torch.bfloat16) for _ in range(6)))
    inputs = random(16, 2048, dtype=torch.bfloat16)
    return {"step": captured(lambda: model(inputs)), "hot": [layer.weight for layer in model]}


def broadcast() -> Arguments:
    table = random(4096, 1024)
    return {"step": adding(table, 32), "hot": table}


def broadcast_graph() -> Arguments:
    table = random(4096, 1024)
    return {"step": captured(adding(table, 32)), "hot": table}


def jacobi() -> Arguments:
    return stencil("jacobi", [(1, 0, 2), (0, 1, 2)] * 3)


def wave() -> Arguments:
    return stencil("wave", [(2, 1, 0), (0, 2, 1), (1, 0, 2)] * 2)


def column_slice() -> Arguments:
    table = random(4096, 4096)[:, 1024:2048]
    return {"step": adding(table, 16), "hot": table}


def two_tables() -> Arguments:
    tables = [random(2048, 1024), random(2048, 1024)]
    steps = [adding(table, 16) for table in tables]
    return {"step": captured(lambda: [step() for step in steps], keep_graph=True), "hot": tables}


def decoder() -> Arguments:
    batch, width, heads, half = 8, 1024, 16, torch.bfloat16
    sizes = [(3 * width, width), (width, width), (4 * width, width), (width, 4 * width)]
    layers = [[random(*size, dtype=half) / 64 for size in sizes] for _ in range(4)]
    caches = [random(2, batch, heads, 256, width // heads, dtype=half) for _ in layers]
    token = random(batch, width, dtype=half)

    def step() -> None:
        x = token
        for (qkv, out, up, down), cache in zip(layers, caches, strict=True):
            parts = functional.linear(functional.layer_norm(x, (width,)), qkv).view(batch, 3, heads, 1, -1)
            cache[:, :, :, -1:] = parts[:, 1:].transpose(0, 1)
            mixed = functional.scaled_dot_product_attention(parts[:, 0], cache[0], cache[1])
            x = x + functional.linear(mixed.reshape(batch, width), out)
            x = x + functional.linear(functional.gelu(functional.linear(functional.layer_norm(x, (width,)), up)), down)

    return {"step": step, "hot": [weight for layer in layers for weight in layer], "capture": True}


def embedding_bag() -> Arguments:
    table = random(2**20, 64)
    rows = (len(table) ** torch.rand(16384, 32, device="cuda")).long() - 1  # row n is drawn with a chance near 1 / n
    return {"step": lambda: functional.embedding_bag(rows, table, mode="sum"), "hot": table}


def conjugate_gradient() -> Arguments:
    side = 1024
    count = side * side
    columns = (
        torch.arange(count, device="cuda")[:, None] + torch.tensor([-side, -1, 0, 1, side], device="cuda")
    ) % count
    columns, places = columns.sort()
    values = torch.tensor([-1, -1, 4.001, -1, -1], device="cuda")[places].flatten()
    starts, columns = torch.arange(0, 5 * count + 1, 5, device="cuda").int(), columns.flatten().int()
    matrix = torch.sparse_csr_tensor(starts, columns, values, (count, count), check_invariants=False)
    target, x, r, p = (random(count) for _ in range(4))

    def step() -> None:
        x.zero_()
        r.copy_(target)
        p.copy_(target)
        squared = r @ r
        for _ in range(4):
            product = matrix @ p
            alpha = squared / (p @ product)
            x.addcmul_(p, alpha)
            r.addcmul_(product, alpha, value=-1)
            before, squared = squared, r @ r
            torch.addcmul(r, p, squared / before, out=p)

    return {"step": step, "hot": [values, columns, starts, x, r, p], "capture": True, "changes_hot": True}


def encoder_layer() -> Arguments:
    model = nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True, device="cuda", dtype=torch.bfloat16).eval()
    inputs = random(16, 512, 1024, dtype=torch.bfloat16)
    return {"step": lambda: model(inputs), "hot": dict(model.named_parameters())}


def attention() -> Arguments:
    query = random(4, 32, 1, 128, dtype=torch.float16)
    keys, values = (random(4, 32, 2048, 128, dtype=torch.float16)[:, :, :1024] for _ in range(2))
    return {
        "step": lambda: functional.scaled_dot_product_attention(query, keys, values),
        "hot": [keys, values],
        "capture": True,
    }


def convolution() -> Arguments:
    weights = random(512, 512, 3, 3, dtype=torch.float16).to(memory_format=torch.channels_last)
    images = random(64, 512, 28, 28, dtype=torch.float16).to(memory_format=torch.channels_last)
    return {"step": lambda: functional.conv2d(images, weights, padding=1), "hot": weights}


def matrix_product() -> Arguments:
    inputs, weights = random(8192, 4096, dtype=torch.bfloat16), random(4096, 2048, dtype=torch.bfloat16)
    return {"step": lambda: inputs @ weights, "hot": weights}


def momentum_update() -> Arguments:
    weights, momenta, gradients = ([random(1024, 2048) for _ in range(4)] for _ in range(3))

    def step() -> None:
        for weight, momentum, gradient in zip(weights, momenta, gradients, strict=True):
            weight.sub_(momentum.lerp_(gradient, 0.1), alpha=1e-3)

    return {"step": step, "hot": weights + momenta, "capture": True, "changes_hot": True}


def random_rows() -> Arguments:
    table = cupy.asarray(random(20 * MIB // 1024, 256).cpu().numpy())
    rows = cupy.asarray(torch.randint(len(table), (2**18,)).numpy())
    return {"step": lambda: table[rows], "hot": table, "capture": True}


# Those with the gain that each should reach on an H100, and varied ones on which advice must never lose.
TARGETS = {lstm: 1.15, linear_layers: 1.04, broadcast: 1.28, broadcast_graph: 1.22, jacobi: 1.10}
VARIED = [
    decoder,
    embedding_bag,
    conjugate_gradient,
    encoder_layer,
    attention,
    convolution,
    matrix_product,
    momentum_update,
    random_rows,
    wave,
    column_slice,
    two_tables,
]
