"""The distance transform up to a maximum.

No site beyond the maximum counts, so a chunk with a halo of that width has all that it needs. The
halo keeps the sites' raster order, so ties fall as they do in the whole image. With `border`, the
halo's outside counts as sites even within the image, but lies beyond the maximum there.
"""

import math
from operator import getitem
from typing import Any, Literal

import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize, overlap

import xaccel

from .._types import Device, DType, SpatialDims
from ._chunks import (
    BlockInfo,
    Chunk,
    Shape,
    check_image,
    index_in_image,
    integer_type_for,
    meta_like,
    meta_of_records,
    origin_of,
    sample_of,
    without_empty_chunks,
)
from ._label import label


def distance(
    image: da.Array,
    *,
    max_distance: float,
    spatial_dims: SpatialDims = None,
    to: Literal["zero", "nonzero", "other"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    border: bool = False,
    signed: bool = False,
    squared: bool = False,
    dtype: DType = None,
    device: Device = "auto",
) -> da.Array:
    """Finds distances like `xaccel.distance`, with the same options, up to a finite maximum.

    Each task holds a chunk and all pixels within `max_distance` of it.

    Returns:
        The distances, chunked like the image.
    """
    options = _options(locals())
    distance_type = xaccel.distance(sample_of(image), **options | {"device": "cpu"}).dtype
    if image.size == 0:
        return image.astype(distance_type)
    distances = _map_windows(_distances, image, options, meta_like(image, distance_type))
    return distances.rechunk(image.chunks)


def distance_with_nearest(
    image: da.Array,
    *,
    max_distance: float,
    naming: Literal["index", "rank", "component"] = "index",
    spatial_dims: SpatialDims = None,
    to: Literal["zero", "nonzero", "other"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    border: bool = False,
    signed: bool = False,
    squared: bool = False,
    dtype: DType = None,
    device: Device = "auto",
) -> tuple[da.Array, da.Array]:
    """Finds the distances like `distance`, and sites like `xaccel.distance_with_nearest`.

    Returns:
        The distances, and the nearest sites as int32, or as int64 if an image of this size could
        need it.
    """
    options = _options(locals())
    sample, _ = xaccel.distance_with_nearest(sample_of(image), **options | {"device": "cpu"})
    if image.size == 0:
        return image.astype(sample.dtype), image.astype(np.int32)
    records = meta_of_records(image)
    if options.pop("naming") == "index":
        nearest_type = integer_type_for(image.size - 1)
        pairs = _map_windows(_distances_and_indices, image, options, records)
    else:
        names = _site_names(without_empty_chunks(image), to, naming, device)
        nearest_type = names.dtype
        pairs = _map_windows(_distances_and_names, names, options | {"to": "nonzero"}, records)
    distances = pairs.map_blocks(getitem, 0, meta=meta_like(image, sample.dtype))
    nearest = pairs.map_blocks(getitem, 1, meta=meta_like(image, nearest_type))
    return distances.rechunk(image.chunks), nearest.rechunk(image.chunks)


def _options(arguments: dict[str, Any]) -> dict[str, Any]:
    check_image(arguments["image"], arguments["spatial_dims"])
    if arguments["max_distance"] in (None, math.inf):
        raise ValueError("max_distance must be finite, since it bounds what each chunk needs")
    return {name: value for name, value in arguments.items() if name != "image"}


class _Window:
    """A chunk and its halo: `origin` is their place in the image, `chunk` the chunk's slice."""

    def __init__(self, block_info: BlockInfo, halo: Shape) -> None:
        self.image_shape = block_info[None]["shape"]
        spans = block_info[None]["array-location"]
        self.origin = tuple(
            max(start - width, 0) for (start, _), width in zip(spans, halo, strict=True)
        )
        self.chunk = tuple(
            slice(start - at, stop - at)
            for (start, stop), at in zip(spans, self.origin, strict=True)
        )


def _map_windows(function: Any, image: da.Array, options: dict[str, Any], meta: Chunk) -> da.Array:
    # One pixel more, for a distance that only rounding brings within the maximum.
    reach = [
        options["max_distance"] / options[f"spacing_{axis}"] + 1 for axis in "zyx"[-image.ndim :]
    ]
    halo = tuple(int(min(pixels, side)) for pixels, side in zip(reach, image.shape, strict=True))
    image = without_empty_chunks(image)
    chunks = tuple(map(ensure_minimum_chunksize, halo, image.chunks))
    windows = overlap(image.rechunk(chunks), halo, "none")
    return windows.map_blocks(_call_on_window, function, halo, options, chunks=chunks, meta=meta)


def _call_on_window(
    pixels: Chunk,
    function: Any,
    halo: Shape,
    options: dict[str, Any],
    block_info: BlockInfo,
) -> Any:
    return function(pixels, _Window(block_info, halo), options)


def _distances(pixels: Chunk, window: _Window, options: dict[str, Any]) -> Chunk:
    return xaccel.distance(pixels, **options)[window.chunk].copy()


def _distances_and_indices(
    pixels: Chunk, window: _Window, options: dict[str, Any]
) -> tuple[Chunk, Chunk]:
    distances, nearest = (a[window.chunk] for a in xaccel.distance_with_nearest(pixels, **options))
    indices = index_in_image(nearest, pixels.shape, window.origin, window.image_shape)
    indices[nearest < 0] = -1
    index_type = integer_type_for(math.prod(window.image_shape) - 1)
    return distances.copy(), indices.astype(index_type, copy=False)


def _distances_and_names(
    names: Chunk, window: _Window, options: dict[str, Any]
) -> tuple[Chunk, Chunk]:
    distances, nearest = (a[window.chunk] for a in xaccel.distance_with_nearest(names, **options))
    return distances.copy(), names.ravel()[nearest] * (nearest >= 0)


def _site_names(image: da.Array, to: str, naming: str, device: Device) -> da.Array:
    sites = image == 0 if to == "zero" else image != 0
    if naming == "component":
        return label(sites, device=device)[0]
    # Sites are marked 1 or 2 like a chessboard's squares. By value and without diagonal neighbours
    # no two of them join, so their labels are their ranks.
    marks = sites.map_blocks(_chessboard_marks, meta=meta_like(sites, np.uint8))
    return label(marks, connectivity=2 * image.ndim, by_value=True, device=device)[0]


def _chessboard_marks(sites: Chunk, block_info: BlockInfo) -> Chunk:
    marks = sites.astype(np.uint8)
    for first in np.ndindex((2,) * sites.ndim):
        if (sum(first) + sum(origin_of(block_info))) % 2:
            marks[tuple(slice(at, None, 2) for at in first)] *= 2
    return marks
