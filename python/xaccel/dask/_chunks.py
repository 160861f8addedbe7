"""What every operation needs to know of a Dask array and its chunks.

Throughout this package an image may be a volume, and shapes and origins are in the array's order.
"""

import math
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from dask.array.dispatch import to_numpy_dispatch
from dask.array.utils import meta_from_array
from numpy.typing import DTypeLike, NDArray

Chunk: TypeAlias = Any  # a NumPy or CuPy array
HostArray: TypeAlias = NDArray[Any]
BlockInfo: TypeAlias = dict[int | None, dict[str, Any]]
Shape: TypeAlias = tuple[int, ...]
Origin: TypeAlias = tuple[int, ...]  # the place in the image of a chunk's first pixel

_INT32_MAX = 2**31 - 1


def origin_of(block_info: BlockInfo) -> Origin:
    return tuple(start for start, _ in block_info[0]["array-location"])


def check_array(name: str, array: da.Array) -> None:
    if not isinstance(array, da.Array):
        raise TypeError(f"{name} must be a Dask array, not {type(array).__name__}")
    if any(math.isnan(side) for side in array.shape):
        raise ValueError(f"{name} must have known chunk sizes: call its compute_chunk_sizes()")


def check_image(image: da.Array, spatial_dims: object) -> None:
    check_array("image", image)
    if image.ndim not in (2, 3):
        raise ValueError(
            "image must have the shape (height, width) or (depth, height, width), "
            f"not {image.shape}"
        )
    if spatial_dims not in (None, image.ndim):
        raise ValueError(
            f"spatial_dims must be {image.ndim}, not {spatial_dims!r}: xaccel.dask takes no batches"
        )


def without_empty_chunks(image: da.Array) -> da.Array:
    return image.rechunk(tuple(tuple(filter(None, sizes)) for sizes in image.chunks))


def chunked_like(image: da.Array, name: str, other: da.Array) -> da.Array:
    """`other`, which has a value for each pixel of `image`, cut at the same places."""
    check_array(name, other)
    if other.shape != image.shape:
        raise ValueError(f"{name} must have the image's shape {image.shape}, not {other.shape}")
    return other.rechunk(image.chunks)


def sample_of(image: da.Array) -> HostArray:
    """One pixel of the image's type, on which `xaccel` can check a call before any work starts."""
    return np.zeros((1,) * image.ndim, image.dtype)


def meta_like(image: da.Array, dtype: DTypeLike, dimensions: int | None = None) -> Chunk:
    """An empty array of the same kind as the image's chunks."""
    return meta_from_array(image, ndim=dimensions, dtype=dtype)


def meta_of_records(image: da.Array) -> HostArray:
    """The `meta` of a Dask array that holds a record of ours for each of the image's chunks."""
    return np.empty((0,) * image.ndim, object)


def to_host(chunk: Chunk) -> HostArray:
    return np.asarray(to_numpy_dispatch(chunk))


def integer_type_for(largest: int) -> np.dtype[Any]:
    return np.dtype(np.int32 if largest <= _INT32_MAX else np.int64)


def index_in_image(index: Chunk, chunk_shape: Shape, origin: Origin, image_shape: Shape) -> Chunk:
    """Turns an index in the raster order of a chunk into the same in the image."""
    rest, result, step = index.astype(np.int64), 0, 1
    for axis in range(len(origin) - 1, 0, -1):
        rest, place = divmod(rest, chunk_shape[axis])
        result += (place + origin[axis]) * step
        step *= image_shape[axis]
    return result + (rest + origin[0]) * step
