"""The least and the greatest value, from those of each chunk."""

from typing import Any, Literal

import dask.array as da
from dask.delayed import Delayed, delayed

import xaccel
from xaccel import MinMax

from .._types import Device
from ._chunks import (
    RECORDS,
    BlockInfo,
    Chunk,
    Origin,
    check_image,
    chunked_like,
    origin_of,
    sample_of,
)


def min_max_loc(
    image: da.Array,
    mask: da.Array | None = None,
    *,
    channel: int | Literal["each"] | None = None,
    device: Device = "auto",
) -> Delayed:
    """Finds the extreme values like `xaccel.min_max_loc`, with the same options.

    Returns:
        A delayed `xaccel.MinMax`, or with "each" a delayed tuple of one for each channel.
    """
    check_image("image", image, with_channels=True)
    masks = [] if mask is None else [chunked_like(image, "mask", mask)]
    xaccel.min_max_loc(sample_of(image), *map(sample_of, masks), channel=channel, device="cpu")

    inputs = [array if array.ndim == 3 else array[..., None] for array in (image, *masks)]
    inputs[0] = inputs[0].rechunk({2: -1})
    options = {"channel": channel, "device": device}
    results = da.map_blocks(_search, *inputs, options=options, meta=RECORDS[..., None])
    return delayed(_best, pure=True)(results.to_delayed().ravel().tolist())


def _search(
    image: Chunk, mask: Chunk = None, *, options: dict[str, Any], block_info: BlockInfo
) -> MinMax | tuple[MinMax, ...]:
    origin = origin_of(block_info)
    result = xaccel.min_max_loc(image, None if mask is None else mask[..., 0], **options)
    if isinstance(result, MinMax):
        return _moved(result, origin)
    return tuple(_moved(of_channel, origin) for of_channel in result)


def _moved(result: MinMax, origin: Origin) -> MinMax:
    if not result.found:
        return result
    least, greatest = ((x + origin.x, y + origin.y) for x, y in (result.min_loc, result.max_loc))
    return result._replace(min_loc=least, max_loc=greatest)


def _best(results: list[Any]) -> Any:
    if not isinstance(results[0], MinMax):
        return tuple(_best(list(of_channel)) for of_channel in zip(*results, strict=True))
    found = [result for result in results if result.found] or results
    # Places are (x, y), so reversed they compare in raster order.
    least = min(found, key=lambda result: (result.min, result.min_loc[::-1]))
    greatest = min(found, key=lambda result: (-result.max, result.max_loc[::-1]))
    return least._replace(max=greatest.max, max_loc=greatest.max_loc)
