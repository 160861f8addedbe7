"""The exact distance transform."""

import math
from typing import Literal

from . import _core
from ._call import Call
from ._codes import value_codes
from ._routing import routed
from ._types import NARROW_INTEGERS, Arguments, Array, Device, DType, SpatialDims, name_of

_INTEGER_TYPES = ("int32", "int64", "uint8")


@routed
def distance(
    image: Array,
    *,
    spatial_dims: SpatialDims = None,
    to: Literal["zero", "nonzero", "other"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    max_distance: float = math.inf,
    border: bool = False,
    signed: bool = False,
    squared: bool = False,
    method: Literal["auto", "brute_force"] = "auto",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Finds each pixel's exact distance to the nearest site.

    By default the result is that of ``scipy.ndimage.distance_transform_edt``, as float32.

    Args:
        image: (height, width) or (depth, height, width), of any real type.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        to: Which pixels are the sites. With "other", those of any other value than the pixel's
            own, and a zero is its own site: one call serves every object of a segmentation.
        metric: "l1" is ``|dx| + |dy| + |dz|``, and "chessboard" the largest of the three.
        spacing_x: A pixel's width. Other than 1, it needs the Euclidean metric and float32.
        spacing_y: A pixel's height, likewise.
        spacing_z: The step from one slice of a volume to the next, likewise.
        max_distance: Sites farther than this count as absent.
        border: All that lies outside the image is a site too. It has no name, and loses a tie.
        signed: Sites get minus their distance to the nearest pixel that is no site.
        squared: Gives the squares of Euclidean distances, which are exact integers.
        method: "brute_force" is for comparison, on up to 2²² pixels.
        dtype: float32, the default. Squares are int32, the default, int64 or uint8, and distances
            in the other metrics may be too. uint8 saturates.
        out: An array to write the distances to.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The distances. Without a site they are infinite, or the integer type's largest value.
    """
    return _transform(locals(), with_nearest=False)[0]


@routed
def distance_with_nearest(
    image: Array,
    *,
    naming: Literal["index", "rank", "component"] = "index",
    spatial_dims: SpatialDims = None,
    to: Literal["zero", "nonzero", "other"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    max_distance: float = math.inf,
    border: bool = False,
    signed: bool = False,
    squared: bool = False,
    method: Literal["auto", "brute_force"] = "auto",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> tuple[Array, Array]:
    """Finds the distances like `distance`, with the same options, and the site that each is to.

    Args:
        naming: "index" names a site by its index in raster order, ``(z * height + y) * width + x``,
            and none by -1. "rank" names it by its place among the sites in that order, and
            "component" by the label of its 8- or 26-connected group of sites; these count from 1,
            with 0 for none. `signed` and ``to="other"`` need "index".

    Returns:
        The distances, and each pixel's nearest site as int32.
    """
    return _transform(locals(), with_nearest=True)


def _transform(given: Arguments, *, with_nearest: bool) -> tuple[Array, Array]:
    with Call(given["image"], given["device"]) as call:
        sites = _view_sites(call, call.stack(given["image"], given["spatial_dims"]), given["to"])
        types = _INTEGER_TYPES if given["squared"] else ("float32", *_INTEGER_TYPES)
        distances, view = call.output(given["out"], given["dtype"], types)
        _check_squaring(given, distances)
        nearest, nearest_view = call.new("int32") if with_nearest else (None, None)
        _core.distance(call.context, sites, given, view, nearest_view)
        return distances, nearest


def _view_sites(call: Call, image: Array, to: str) -> _core.View:
    """Gives an image in the core's types that has the same sites."""
    is_narrow = name_of(image.dtype) in NARROW_INTEGERS
    if to != "other":
        return call.view(image if is_narrow else image != 0)
    if is_narrow:
        return call.view_values(image)
    return call.view(value_codes(call, image, 0, "with to='other', image must not hold NaN"))


def _check_squaring(given: Arguments, distances: Array) -> None:
    """The core squares whenever it writes Euclidean distances to integers."""
    is_euclidean = given["metric"] == "euclidean"
    if given["squared"] and not is_euclidean:
        raise ValueError("squared needs the Euclidean metric")
    if is_euclidean and not given["squared"] and name_of(distances.dtype) != "float32":
        raise TypeError("Euclidean distances are float32: for integers, pass squared=True")
