"""Where an array's elements are."""

import math
import re
import sys
from typing import Any

from ._library import AXES_MOST, Axis, Buffer


def belongs_to(thing: object, module: str, name: str) -> bool:
    """Never imports: whoever has such an object has imported its module."""
    return isinstance(thing, getattr(sys.modules.get(module), name, ()))


def is_tensor(array: object) -> bool:
    return belongs_to(array, "torch", "Tensor")


def is_jax_array(array: object) -> bool:
    return belongs_to(array, "jax", "Array")


def is_array(thing: object) -> bool:
    """Whether `buffer_of` takes it."""
    return is_tensor(thing) or is_jax_array(thing) or hasattr(thing, "__cuda_array_interface__")


def _layout(name: object, array: Any) -> tuple[int, int, list[tuple[int, int]]]:
    """The first element's address, an element's size, and the count and stride in bytes of each axis."""
    if is_tensor(array):  # its interface refuses a tensor that requires gradients
        if not array.is_cuda:
            raise ValueError(f"array {name!r} is on {array.device}, not on a CUDA GPU")
        size = array.element_size()
        return array.data_ptr(), size, [(n, step * size) for n, step in zip(array.shape, array.stride(), strict=True)]

    if is_jax_array(array):  # its interface refuses bfloat16
        if [device.platform for device in array.devices()] != ["gpu"]:
            raise ValueError(f"array {name!r} is on {array.devices()}, not on one CUDA GPU")
        return array.unsafe_buffer_pointer(), array.on_device_size_in_bytes(), []

    interface = array.__cuda_array_interface__
    size = int(re.sub(r"\D", "", interface["typestr"].partition("[")[0]))
    strides = interface.get("strides")
    if strides is None:
        return interface["data"][0], size * math.prod(interface["shape"]), []
    return interface["data"][0], size, list(zip(interface["shape"], strides, strict=True))


def buffer_of(name: object, array: Any) -> Buffer:
    address, size, axes = _layout(name, array)
    if size == 0 or any(count == 0 for count, _ in axes):
        raise ValueError(f"array {name!r} is empty")
    repeats = [Axis(count, stride) for count, stride in axes if count > 1]
    if len(repeats) > AXES_MOST:
        raise ValueError(f"array {name!r} has over {AXES_MOST} axes; pass it flattened")
    return Buffer(address, size, tuple(repeats))


def bytes_in(buffer: Buffer) -> int:
    return int(buffer.bytes * math.prod(axis.count or 1 for axis in buffer.axes))
