"""Where an array's elements are."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._library import AXES_MOST, Axis, Buffer


def belongs_to(thing: object, module: str, name: str) -> bool:
    """Never imports: whoever has such an object has imported its module."""
    return isinstance(thing, getattr(sys.modules.get(module), name, ()))


def is_tensor(array: object) -> bool:
    return belongs_to(array, "torch", "Tensor")


def named(arrays: Any) -> dict[Any, Any]:
    """One array, several, or a mapping, by name or else by position."""
    if is_tensor(arrays) or hasattr(arrays, "__cuda_array_interface__") or hasattr(arrays, "__array_interface__"):
        arrays = [arrays]
    if not isinstance(arrays, Iterable):
        raise TypeError(f"expected GPU arrays, not {type(arrays).__name__}")
    found = dict(arrays) if isinstance(arrays, Mapping) else dict(enumerate(arrays))
    if not found:
        raise ValueError("expected at least one array")
    return found


def _layout(name: object, array: Any) -> tuple[int, int, list[tuple[int, int]]]:
    """The first element's address, an element's size, and the count and stride in bytes of each axis."""
    if is_tensor(array):  # its interface refuses a tensor that requires gradients
        if not array.is_cuda:
            raise ValueError(f"array {name!r} is on {array.device}, not on a CUDA GPU")
        if array.layout != sys.modules["torch"].strided:
            raise TypeError(f"array {name!r} is sparse; pass its values and indices")
        size = array.element_size()
        return array.data_ptr(), size, [(n, step * size) for n, step in zip(array.shape, array.stride(), strict=True)]

    interface = getattr(array, "__cuda_array_interface__", None)
    if interface is None:
        raise TypeError(f"array {name!r} is no GPU array: {type(array).__name__} has no __cuda_array_interface__")
    size = int(re.sub(r"\D", "", interface["typestr"].partition("[")[0]))
    strides = interface.get("strides")
    if strides is None:
        for count in interface["shape"]:
            size *= count
        return interface["data"][0], size, []
    return interface["data"][0], size, list(zip(interface["shape"], strides, strict=True))


def buffer_of(name: object, array: Any) -> Buffer:
    address, size, axes = _layout(name, array)
    if size == 0 or any(count == 0 for count, _ in axes):
        raise ValueError(f"array {name!r} is empty")
    repeats = [Axis(count, stride) for count, stride in axes if count > 1]
    if len(repeats) > AXES_MOST:
        raise ValueError(f"array {name!r} has over {AXES_MOST} axes; pass it flattened")
    return Buffer(address, size, tuple(repeats))
