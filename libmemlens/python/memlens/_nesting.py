"""Finds and names the arrays in a module, a sparse matrix, or any nesting of containers."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from ._arrays import belongs_to, is_array, is_tensor

# As SciPy, CuPy and JAX call them.
_SPARSE_PARTS = ("data", "indices", "indptr", "row", "col", "offsets")


def _parts_of_tensor(tensor: Any) -> Iterable[tuple[str, Any]] | None:
    torch = sys.modules["torch"]
    if tensor.layout == torch.strided:
        return None
    tensor = tensor.detach()
    if tensor.layout == torch.sparse_coo:  # the plain methods refuse a tensor that is not coalesced
        return [("values", tensor._values()), ("indices", tensor._indices())]
    by_rows = tensor.layout in (torch.sparse_csr, torch.sparse_bsr)
    names = ("values", "crow_indices", "col_indices") if by_rows else ("values", "ccol_indices", "row_indices")
    return [(name, getattr(tensor, name)()) for name in names]


def _is_named(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str)


def _parts(thing: Any) -> Iterable[tuple[Any, Any]] | None:
    """The names and values of what it holds, or None for what is not taken apart."""
    if is_tensor(thing):
        return _parts_of_tensor(thing)
    if belongs_to(thing, "torch.nn", "Module") and not belongs_to(thing, "torch.nn", "ParameterList"):
        return [(name, part) for name, part in chain(thing.named_parameters(), thing.named_buffers()) if part.numel()]
    if is_array(thing) or hasattr(thing, "__array_interface__"):
        return None
    if hasattr(thing, "shape"):  # it may be iterable, but only row by row
        return [(name, getattr(thing, name)) for name in _SPARSE_PARTS if hasattr(thing, name)] or None
    if isinstance(thing, Mapping):
        return thing.items()
    if isinstance(thing, Iterable) and not isinstance(thing, str | bytes):
        return (item if _is_named(item) else (place, item) for place, item in enumerate(thing))
    return None


def _arrays(thing: object, path: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
    parts = _parts(thing)
    if parts is not None:
        for name, part in parts:
            if part is not None:
                yield from _arrays(part, (*path, name))
        return
    name = ".".join(map(str, path)) if len(path) > 1 else path[0] if path else 0
    if not is_array(thing):
        raise TypeError(
            f"array {name!r} is no GPU array: expected one, or a container of them, not {type(thing).__name__}"
        )
    yield name, thing


def named(arrays: object) -> dict[Any, Any]:
    """By key or position. Those of a nested array are joined by dots."""
    found: dict[str, tuple[Any, Any]] = {}
    for name, array in _arrays(arrays, ()):
        if str(name) in found:
            raise ValueError(f"two arrays are named {name!r}; put their containers under different keys")
        found[str(name)] = name, array
    if not found:
        raise ValueError("expected at least one array")
    return dict(found.values())
