"""The least and the greatest value, from those of each chunk."""

from operator import add
from typing import Any, Literal

import dask.array as da
import numpy as np
from dask.delayed import Delayed, delayed

import xaccel
from xaccel import MinMax

from .._types import Device, SpatialDims, count_channels
from ._chunks import (
    BlockInfo,
    Chunk,
    Origin,
    check_array,
    check_image,
    chunked_like,
    meta_of_records,
    origin_of,
    sample_of,
)


def min_max_loc(
    image: da.Array,
    mask: da.Array | None = None,
    *,
    spatial_dims: SpatialDims = None,
    channel_axis: Literal[-1] | None = None,
    channel: int | Literal["each"] | None = None,
    device: Device = "auto",
) -> Delayed:
    """Finds the extreme values like `xaccel.min_max_loc`, with the same options.

    A volume needs ``spatial_dims=3``. There are no batches.

    Returns:
        A delayed `xaccel.MinMax`, or with "each" a delayed tuple of one for each channel.
    """
    check_array("image", image)
    if count_channels(image.shape, spatial_dims, channel_axis) is None:
        image = image[..., None]
    first_channel = image[..., 0]
    check_image(first_channel, spatial_dims)
    masks = [] if mask is None else [chunked_like(first_channel, "mask", mask)]
    options: dict[str, Any] = {
        "spatial_dims": first_channel.ndim,
        "channel_axis": -1,
        "channel": channel,
    }
    sample = np.repeat(sample_of(image), image.shape[-1], axis=-1)
    xaccel.min_max_loc(sample, *map(sample_of, masks), device="cpu", **options)

    inputs = [image.rechunk({image.ndim - 1: -1}), *(mask[..., None] for mask in masks)]
    options["device"] = device
    results = da.map_blocks(_search, *inputs, options=options, meta=meta_of_records(image))
    return delayed(_best, pure=True)(results.to_delayed().ravel().tolist())


def _search(
    image: Chunk, mask: Chunk = None, *, options: dict[str, Any], block_info: BlockInfo
) -> MinMax | tuple[MinMax, ...]:
    origin = origin_of(block_info)[:-1]
    result = xaccel.min_max_loc(image, None if mask is None else mask[..., 0], **options)
    if isinstance(result, MinMax):
        return _moved(result, origin)
    return tuple(_moved(of_channel, origin) for of_channel in result)


def _moved(result: MinMax, origin: Origin) -> MinMax:
    if not result.found:
        return result
    least, greatest = (tuple(map(add, at, origin[::-1])) for at in (result.min_loc, result.max_loc))
    return result._replace(min_loc=least, max_loc=greatest)


def _best(results: list[Any]) -> Any:
    if not isinstance(results[0], MinMax):
        return tuple(_best(list(of_channel)) for of_channel in zip(*results, strict=True))
    found = [result for result in results if result.found] or results
    # Places begin with x, so reversed they compare in raster order.
    least = min(found, key=lambda result: (result.min, result.min_loc[::-1]))
    greatest = min(found, key=lambda result: (-result.max, result.max_loc[::-1]))
    return least._replace(max=greatest.max, max_loc=greatest.max_loc)
