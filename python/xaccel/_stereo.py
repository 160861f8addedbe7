"""Stereo matching by constant-space belief propagation."""

from typing import Literal

from . import _core
from ._call import Call
from ._routing import routed
from ._types import Arguments, Array, Device, DType, Order, require_type

_DISPARITY_TYPES = ("float32", "int16")


@routed
def stereo(
    left: Array,
    right: Array,
    *,
    mask: Array = None,
    right_mask: Array = None,
    spatial_dims: Literal[2] | None = None,
    channel_axis: Literal[-1] | None = None,
    min_disparity: int = 0,
    disparities: int | None = 128,
    iterations: int = 6,
    levels: int | None = 4,
    candidates: int = 4,
    bits: int | None = None,
    max_data_term: float = 20.0,
    data_weight: float = 1.0,
    max_disc_term: float = 24.0,
    disc_single_jump: float = 4.0,
    cost: Literal["gradient", "absolute_difference"] = "gradient",
    check: Literal["fill", "mark", "none"] = "fill",
    local_minima: bool = True,
    subpixel: bool = True,
    speckle_size: int = 0,
    speckle_range: int = 1,
    order: Order = "rgb",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Finds for each pixel (x, y) of `left` the disparity d at which it matches (x - d, y).

    A pixel that differs from its match by δ costs ``data_weight * min(δ, max_data_term)``, and
    neighbours whose disparities differ by Δ cost ``min(disc_single_jump * Δ, max_disc_term)``.

    Args:
        left: uint8 or uint16: (height, width), or (height, width, channels) with 1, 3 or 4.
        right: Rectified with `left`, and of its shape and type.
        mask: Of `left`'s shape without the channels. Where it is 0, as in the margins that
            rectification leaves, pixels are matched with nothing and get ``min_disparity - 1``.
        right_mask: The same for `right`.
        spatial_dims: 2 says that the axes before the height and the width are a batch.
        channel_axis: -1 says that channels follow the spatial axes. Needed with `spatial_dims`.
        min_disparity: The first disparity searched.
        disparities: How many are searched, up to 1,024. None takes about a sixth of the width.
        iterations: Of belief propagation, at each level.
        levels: Of the pyramid, 1 … 8. None suits them to the images' size.
        candidates: The disparities that a block of 2×2 pixels keeps.
        bits: Those in use in uint16 images, 8 … 16. None measures each pair's range.
        cost: How δ is measured. "gradient" bears a change of exposure.
        check: Where the two views disagree, "fill" takes a disparity from the surroundings, and
            "mark" gives ``min_disparity - 1``. "none" solves only the left view.
        local_minima: The search prefers the cost's local minima.
        subpixel: Without it the disparities are whole.
        speckle_size: With "mark", patches of at most so many pixels are marked too.
        speckle_range: Neighbours whose disparities differ by at most this are of one patch.
        order: Of the colour channels. OpenCV's images are "bgr".
        dtype: float32, the default, for pixels; or int16 for sixteenths of a pixel.
        out: An array to write the disparities to.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The disparities of the left image.
    """
    return _match(locals(), with_confidence=False)[0]


@routed
def stereo_with_confidence(
    left: Array,
    right: Array,
    *,
    mask: Array = None,
    right_mask: Array = None,
    spatial_dims: Literal[2] | None = None,
    channel_axis: Literal[-1] | None = None,
    min_disparity: int = 0,
    disparities: int | None = 128,
    iterations: int = 6,
    levels: int | None = 4,
    candidates: int = 4,
    bits: int | None = None,
    max_data_term: float = 20.0,
    data_weight: float = 1.0,
    max_disc_term: float = 24.0,
    disc_single_jump: float = 4.0,
    cost: Literal["gradient", "absolute_difference"] = "gradient",
    check: Literal["fill", "mark", "none"] = "fill",
    local_minima: bool = True,
    subpixel: bool = True,
    speckle_size: int = 0,
    speckle_range: int = 1,
    order: Order = "rgb",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> tuple[Array, Array]:
    """Matches a pair like `stereo`, with the same options, and says how sure each match is.

    Returns:
        The disparities, and the confidence as uint8. It is high where the match is distinct, the
        views agree and the surface is smooth.
    """
    return _match(locals(), with_confidence=True)


def _match(given: Arguments, *, with_confidence: bool) -> tuple[Array, Array]:
    with Call(given["left"], given["device"]) as call:
        left, _ = call.pictures("left", given["left"], given)
        dtype = require_type("left", left.dtype, ("uint8", "uint16"))
        right = call.input("right", given["right"], (dtype,), channels=True)
        masks = call.mask("mask", given["mask"]), call.mask("right_mask", given["right_mask"])
        disparity, view = call.output(given["out"], given["dtype"], _DISPARITY_TYPES)
        confidence, confidence_view = call.new("uint8") if with_confidence else (None, None)
        _core.stereo(
            call.context, call.view(left), call.view(right), *masks, given, view, confidence_view
        )
        return disparity, confidence
