"""The least and the greatest value of an image, and their places."""

import numbers
from typing import Literal, NamedTuple, overload

from . import _core
from ._call import Call
from ._types import Array, Device, name_of

_EVERY_CHANNEL = -1


class MinMax(NamedTuple):
    """The extreme values, as exact ints for integers, and the (x, y) at which each first occurs.

    It unpacks like the result of ``cv2.minMaxLoc``.
    If no pixel counts, `found` is false, the values are 0 and the places (-1, -1).
    """

    min: float
    max: float
    min_loc: tuple[int, int]
    max_loc: tuple[int, int]

    @property
    def found(self) -> bool:
        """Whether any pixel counted."""
        return self.min_loc[0] >= 0


@overload
def min_max_loc(
    image: Array, mask: Array = None, *, channel: int | None = None, device: Device = "auto"
) -> MinMax: ...
@overload
def min_max_loc(
    image: Array, mask: Array = None, *, channel: Literal["each"], device: Device = "auto"
) -> tuple[MinMax, ...]: ...
def min_max_loc(
    image: Array,
    mask: Array = None,
    *,
    channel: int | Literal["each"] | None = None,
    device: Device = "auto",
) -> MinMax | tuple[MinMax, ...]:
    """Finds the least and the greatest value, and where each first occurs in raster order.

    NaN is skipped. The infinities are ordinary values.

    Args:
        image: (height, width) or (height, width, channels), of any real type; up to 4 channels.
        mask: (height, width). Only the pixels where it is not 0 count.
        channel: The index of the channel to search, or "each". Needed if there are several.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        A `MinMax`, or with "each" a tuple of one for each channel.
    """
    with Call(image, device) as call:
        image = call.input("image", image, channels=True)
        index = _channel_index(channel, image.shape[2] if image.ndim == 3 else 1)
        is_bfloat = name_of(image.dtype) == "bfloat16"
        view = call.view(image, "float32") if is_bfloat else call.view_values(image)
        results = _core.minmax(call.context, view, call.mask("mask", mask), {"channel": index})
    if index == _EVERY_CHANNEL:
        return tuple(MinMax(*result) for result in results)
    return MinMax(*results[0])


def _channel_index(channel: object, channels: int) -> int:
    if channel is None and channels == 1:
        return 0
    if channel == "each":
        return _EVERY_CHANNEL
    if isinstance(channel, numbers.Integral) and 0 <= int(channel) < channels:
        return int(channel)
    raise ValueError(f"channel must be from 0 to {channels - 1}, or 'each', not {channel!r}")
