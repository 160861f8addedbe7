"""The least and the greatest value of an image or a volume, and their places."""

import numbers
from typing import Any, Literal, NamedTuple, overload

from . import _core
from ._call import Call
from ._routing import routed
from ._types import (
    FLOATS,
    REALS,
    Arguments,
    Array,
    Device,
    SpatialDims,
    count_channels,
    require_type,
)

EVERY_CHANNEL = -1

# Where the fields of the core's xa_minmax_result lie, for the minimum and then the maximum: the
# values in words of 64 bits, and x, y and z in words of 32.
_RESULT_WORDS = 8
_FLOAT_VALUES, _INTEGER_VALUES = (0, 3), (1, 4)
_PLACES = (4, 5, 13), (10, 11, 14)


class MinMax(NamedTuple):
    """The extreme values, as exact ints for integers, and the (x, y) at which each first occurs.

    It unpacks like the result of ``cv2.minMaxLoc``. In a volume the places are (x, y, z).
    If no pixel counts, `found` is false, the values are 0 and the coordinates -1.

    For a batch each number is an array of the batch's shape: the values are float64, int64 or, for
    that type, uint64, and the coordinates int32.
    """

    min: Any
    max: Any
    min_loc: tuple[Any, ...]
    max_loc: tuple[Any, ...]

    @property
    def found(self) -> Any:
        """Whether any pixel counted."""
        return self.min_loc[0] >= 0


@overload
def min_max_loc(
    image: Array,
    mask: Array = None,
    *,
    spatial_dims: SpatialDims = None,
    channel_axis: Literal[-1] | None = None,
    channel: int | None = None,
    wait: bool = True,
    device: Device = "auto",
) -> MinMax: ...
@overload
def min_max_loc(
    image: Array,
    mask: Array = None,
    *,
    spatial_dims: SpatialDims = None,
    channel_axis: Literal[-1] | None = None,
    channel: Literal["each"],
    wait: bool = True,
    device: Device = "auto",
) -> tuple[MinMax, ...]: ...
@routed
def min_max_loc(
    image: Array,
    mask: Array = None,
    *,
    spatial_dims: SpatialDims = None,
    channel_axis: Literal[-1] | None = None,
    channel: int | Literal["each"] | None = None,
    wait: bool = True,
    device: Device = "auto",
) -> MinMax | tuple[MinMax, ...]:
    """Finds the least and the greatest value, and where each first occurs in raster order.

    NaN is skipped. The infinities are ordinary values.

    Args:
        image: (height, width) or (height, width, channels), of any real type; up to 4 channels.
        mask: Of the image's shape without the channels. Only the pixels where it is not 0 count.
        spatial_dims: 2, or 3 for a volume: so many of the last axes are space, and those before
            are a batch, for which a GPU is not waited for.
        channel_axis: -1 says that channels follow the spatial axes. Needed with `spatial_dims`.
        channel: The index of the channel to search, or "each". Needed if there are several.
        wait: If false, a GPU is not waited for, and each number is an array, as for a batch.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        A `MinMax`, or with "each" a tuple of one for each channel.
    """
    with Call(image, device) as call:
        image = call.library.adopt("image", image)
        dtype = require_type("image", image.dtype, REALS)
        channels = count_channels(image.shape, spatial_dims, channel_axis)
        call.set_size(image.shape[:-1] if channels else image.shape, spatial_dims)
        index = _channel_index(channel, channels, spatial_dims)
        view = call.view(image, "float32") if dtype == "bfloat16" else call.view_values(image)
        arguments = call.context, view, call.mask("mask", mask), {"channel": index}
        if call.batch or not wait:
            searched = channels if channels and index == EVERY_CHANNEL else 1
            results = _search_batch(call, arguments, dtype, searched)
        else:
            results = _core.minmax(*arguments)
    if index == EVERY_CHANNEL:
        return tuple(MinMax(*result) for result in results)
    return MinMax(*results[0])


def _search_batch(
    call: Call,
    arguments: tuple[_core.Context, _core.View, _core.View | None, Arguments],
    dtype: str,
    channels: int,
) -> list[Any]:
    """Gives a MinMax's fields for each channel, as views of the core's results."""
    value_type = "float64" if dtype in FLOATS else "uint64" if dtype == "uint64" else "int64"
    words, view = call.records(channels * _RESULT_WORDS, value_type, on_host=not call.pixels)
    _core.minmax_of_batch(*arguments, view)
    if not call.pixels:
        fields = words.view("int32").reshape(-1, 2 * _RESULT_WORDS)
        fields[:, _PLACES] = -1
        words = call.library.from_host(words)
    halves = words.view(call.library.module.int32)
    values = _FLOAT_VALUES if dtype in FLOATS else _INTEGER_VALUES
    axes = 2 + call.is_volume
    return [
        [words[..., start + at] for at in values]
        + [tuple([halves[..., 2 * start + at] for at in place[:axes]]) for place in _PLACES]
        for start in range(0, channels * _RESULT_WORDS, _RESULT_WORDS)
    ]


def _channel_index(channel: object, channels: int | None, spatial_dims: object) -> int:
    count = channels or 1
    if channel is None and count == 1:
        return 0
    if channel == "each":
        return EVERY_CHANNEL
    if isinstance(channel, numbers.Integral) and 0 <= int(channel) < count:
        return int(channel)
    advice = ": with spatial_dims, an image has channels only if you pass channel_axis=-1"
    raise ValueError(
        f"channel must be from 0 to {count - 1}, or 'each', not {channel!r}"
        + (advice if spatial_dims and not channels else "")
    )
