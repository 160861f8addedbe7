"""The types in the signatures, and the sets of pixel types that the operations take."""

import functools
from typing import Any, Literal, TypeAlias

import numpy as np

# An array of NumPy, CuPy or PyTorch, which have no type in common; and a dtype of any of them.
Array: TypeAlias = Any
DType: TypeAlias = Any

# A public function's arguments by name, from locals(). Such a function has no other variables, to
# save time: before Python 3.13, locals() raises and drops an exception for each that is not set.
Arguments: TypeAlias = dict[str, Any]

Device: TypeAlias = Literal["auto", "cpu", "cuda", "reference"]
SpatialDims: TypeAlias = Literal[2, 3] | None
Order: TypeAlias = Literal["rgb", "bgr"]

MAX_CHANNELS = 4
MAX_RAW_CHANNELS = 256

BYTES = ("bool", "uint8")
NARROW_INTEGERS = (*BYTES, "int8", "uint16", "int16", "uint32", "int32")
INTEGERS = (*NARROW_INTEGERS, "uint64", "int64")
FLOATS = ("float16", "bfloat16", "float32", "float64")
REALS = INTEGERS + FLOATS


class Usual(float):
    """A default in a signature that another option may replace, unlike a number that was passed."""


@functools.lru_cache
def name_of(dtype: DType) -> str:
    """NumPy's name for a dtype of any library, such as "int32"."""
    if type(dtype).__module__ == "torch":
        return str(dtype).removeprefix("torch.")
    return str(np.dtype(dtype).name)


def require_type(name: str, dtype: DType, allowed: tuple[str, ...]) -> str:
    """Gives the name of `dtype`, which the argument `name` has, if it is allowed."""
    given = name_of(dtype)
    if given not in allowed:
        choices = " or ".join(filter(None, (", ".join(allowed[:-1]), allowed[-1])))
        raise TypeError(f"{name} must be of type {choices}, not {given}")
    return given


def count_spatial_axes(shape: tuple[int, ...], spatial_dims: Any, name: str = "image") -> int:
    """How many of the last axes of an image are space: all, unless `spatial_dims` says."""
    if spatial_dims is None:
        if 2 <= len(shape) <= 3:
            return len(shape)
        advice = ": for a batch, pass spatial_dims=2 or 3" if len(shape) > 3 else ""
        raise ValueError(
            f"{name} must have the shape (height, width) or (depth, height, width), not {shape}"
            + advice
        )
    if spatial_dims not in (2, 3):
        raise ValueError(f"spatial_dims must be 2, 3 or None, not {spatial_dims!r}")
    if len(shape) < spatial_dims:
        raise ValueError(f"{name} must have at least {spatial_dims} spatial axes, not {shape}")
    return int(spatial_dims)


def count_channels(
    shape: tuple[int, ...],
    spatial_dims: object,
    axis: object,
    name: str = "image",
    most: int = MAX_CHANNELS,
) -> int | None:
    """Gives the length of an image's axis of channels, or None if it has no such axis."""
    if axis not in (None, -1):
        raise ValueError(f"channel_axis must be -1 or None, not {axis!r}")
    if axis is None and (spatial_dims is not None or len(shape) == 2):
        return None
    advice = ": for a volume or a batch, pass spatial_dims"
    if len(shape) < 3 or (spatial_dims is None and len(shape) > 3):
        plain = "(height, width) or " if axis is None else ""
        raise ValueError(
            f"{name} must have the shape {plain}(height, width, channels), not {(*shape,)}"
            + (advice if len(shape) > 3 else "")
        )
    if not 1 <= shape[-1] <= most:
        raise ValueError(
            f"{name} must have from 1 up to {most} channels, not {shape[-1]}"
            + (advice if axis is None else "")
        )
    return int(shape[-1])
