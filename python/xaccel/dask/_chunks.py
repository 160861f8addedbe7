"""What every operation needs to know of a Dask array and its chunks."""

import math
from typing import Any, NamedTuple, TypeAlias

import dask.array as da
import numpy as np
from dask.array.dispatch import to_numpy_dispatch
from dask.array.utils import meta_from_array
from numpy.typing import DTypeLike, NDArray

Chunk: TypeAlias = Any  # a NumPy or CuPy array
HostArray: TypeAlias = NDArray[Any]
BlockInfo: TypeAlias = dict[int | None, dict[str, Any]]

# The `meta` of a Dask array whose chunks are records of ours, not arrays.
RECORDS = np.empty((0, 0), object)

_INT32_MAX = 2**31 - 1


class Origin(NamedTuple):
    """The place in the image of a chunk's first pixel."""

    y: int
    x: int


def origin_of(block_info: BlockInfo) -> Origin:
    (top, _), (left, _), *_ = block_info[0]["array-location"]
    return Origin(top, left)


def check_image(name: str, image: da.Array, with_channels: bool = False) -> None:
    if not isinstance(image, da.Array):
        raise TypeError(f"{name} must be a Dask array, not {type(image).__name__}")
    if any(math.isnan(side) for side in image.shape):
        raise ValueError(f"{name} must have known chunk sizes: call its compute_chunk_sizes()")
    if image.ndim != 2 and not (with_channels and image.ndim == 3):
        shapes = (
            "(height, width) or (height, width, channels)" if with_channels else "(height, width)"
        )
        raise ValueError(f"{name} must have the shape {shapes}, not {image.shape}")


def without_empty_chunks(image: da.Array) -> da.Array:
    return image.rechunk(tuple(tuple(filter(None, sizes)) for sizes in image.chunks))


def chunked_like(image: da.Array, name: str, other: da.Array) -> da.Array:
    """`other`, which has a value for each pixel of `image`, cut at the same places."""
    check_image(name, other)
    if other.shape != image.shape[:2]:
        raise ValueError(f"{name} must have the image's shape {image.shape[:2]}, not {other.shape}")
    return other.rechunk(image.chunks[:2])


def sample_of(image: da.Array) -> HostArray:
    """One pixel of the image's type, on which `xaccel` can check a call before any work starts."""
    return np.zeros((1, 1, *image.shape[2:]), image.dtype)


def meta_like(image: da.Array, dtype: DTypeLike, dimensions: int = 2) -> Chunk:
    """An empty array of the same kind as the image's chunks."""
    return meta_from_array(image, ndim=dimensions, dtype=dtype)


def to_host(chunk: Chunk) -> HostArray:
    return np.asarray(to_numpy_dispatch(chunk))


def integer_type_for(largest: int) -> np.dtype[Any]:
    return np.dtype(np.int32 if largest <= _INT32_MAX else np.int64)


def index_in_image(index: Chunk, chunk_width: int, origin: Origin, image_width: int) -> Chunk:
    """Turns `y * width + x` in a chunk into the same in the image."""
    y, x = divmod(index.astype(np.int64), chunk_width)
    return (y + origin.y) * image_width + x + origin.x
