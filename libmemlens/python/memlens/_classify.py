import ctypes as c
from dataclasses import dataclass
from typing import Any

from . import _library
from ._arrays import is_jax_array, is_tensor


@dataclass(frozen=True)
class Pointer:
    """What is at an address. `base` and `size` are the allocation's, or 0 where CUDA knows none."""

    kind: str  # "device", "managed", "pinned" or "pageable"; "unknown" without a driver, or before CUDA has started
    device: int | None
    base: int
    size: int


def _address(thing: Any) -> int:
    if is_tensor(thing):
        return int(thing.data_ptr())
    if is_jax_array(thing):
        return int(thing.unsafe_buffer_pointer())
    for interface in ("__cuda_array_interface__", "__array_interface__"):
        if hasattr(thing, interface):
            return int(getattr(thing, interface)["data"][0])
    if not isinstance(thing, int):
        raise TypeError(f"expected an array or an address, not {type(thing).__name__}")
    if c.c_size_t(thing).value != thing:
        raise ValueError(f"{thing} is not an address")
    return thing


def classify(array_or_address: object) -> Pointer:
    """What kind of memory it is. Reads none of it, and does not start CUDA."""
    found = _library.Pointer()
    _library.library.memlens_classify(c.c_void_p(_address(array_or_address)), c.byref(found))
    return Pointer(_library.KINDS[found.kind], found.device if found.device >= 0 else None, found.base or 0, found.size)
