"""The watershed, peaks, and splitting objects that touch."""

from typing import Any

from . import _core
from ._call import Call
from ._regions import run, view_ids
from ._routing import routed
from ._types import FLOATS, NARROW_INTEGERS, Arguments, Array, Device, SpatialDims, name_of


@routed
def watershed(
    image: Array,
    markers: Array,
    mask: Array = None,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int | None = None,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> Array:
    """Floods an image from markers.

    A path from a marker costs (the greatest height on it, its steps since it first reached that
    height). Each pixel takes the id of its cheapest neighbour, and of equal ones the first in
    raster order. That has one answer, which is nearly ``skimage.segmentation.watershed``'s.

    Args:
        image: The heights: (height, width) or (depth, height, width). Floats are rounded to
            float32, and 64-bit integers must fit in int32. There must be no NaN inside the mask.
        markers: A label image of the same shape, as in `measure`.
        mask: Nothing is flooded where it is 0.
        connectivity: 4 or 8, or in a volume 6, 18 or 26. By default the fewest neighbours.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        out: An array to write the result to.
        wait: If false, a GPU is not waited for. A NaN or a negative id then raises no error
            there, and the result is unspecified.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The markers' ids, in their type, and 0 where no path leads.
    """
    return _watershed(locals())


@routed
def peaks(
    image: Array,
    prominence: float,
    mask: Array = None,
    *,
    spatial_dims: SpatialDims = None,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> tuple[Array, Any]:
    """Labels the peaks of an image, as markers for `watershed`, whose arguments it shares.

    Summits that no dip deeper than `prominence` separates are one peak. Exactly: the peaks are the
    regional maxima of ``image - prominence``, reconstructed by dilation under `image`. All
    neighbours are connected, and each island of the mask has a peak.

    Returns:
        The peaks as int32, numbered from 1 in raster order, and their count as `label` gives it.
        Where a NaN raises no error, the count is -1.
    """
    return _peaks(locals())


@routed
def split(
    mask: Array,
    prominence: float = 0.5,
    *,
    spatial_dims: SpatialDims = None,
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> tuple[Array, Any]:
    """Labels the objects of a mask, and splits those that touch.

    It is `distance`, with these spacings, then its `peaks`, and then the `watershed` of the negated
    distance with all neighbours connected. So objects part where the neck between them is more
    than `prominence` thinner, in radius, than the smaller one. That is in the units of the
    spacings: scale it with them. `wait` is as in `label`.

    Returns:
        The labels as int32, for every pixel of the mask, and their count as `label` gives it.
    """
    return _split(locals())


def _watershed(given: Arguments) -> Array:
    with Call(given["image"], given["device"]) as call:
        image = call.view_numbers("image", call.stack(given["image"], given["spatial_dims"]))
        markers, dtype = view_ids(call, "markers", call.input("markers", given["markers"]))
        mask = call.mask("mask", given["mask"])
        result, view = call.output(given["out"], None, (dtype,))
        run(call, _core.watershed, image, markers, mask, given, view, wait=given["wait"])
        return result


def _peaks(given: Arguments) -> tuple[Array, Any]:
    with Call(given["image"], given["device"]) as call:
        heights = call.stack(given["image"], given["spatial_dims"])
        image = call.view_numbers("image", heights)
        mask = call.mask("mask", given["mask"])
        result, view = call.output(given["out"], None, ("int32",))
        counts = run(call, _core.peaks, image, mask, given, view, wait=given["wait"])
        return result, counts.result(may_fail=name_of(heights.dtype) in FLOATS)


def _split(given: Arguments) -> tuple[Array, Any]:
    with Call(given["mask"], given["device"]) as call:
        mask = call.stack(given["mask"], given["spatial_dims"], "mask")
        mask_view = call.view(mask if name_of(mask.dtype) in NARROW_INTEGERS else mask != 0)
        result, view = call.output(given["out"], None, ("int32",))
        return result, run(call, _core.split, mask_view, given, view, wait=given["wait"]).result()
