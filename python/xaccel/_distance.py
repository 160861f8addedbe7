"""The exact distance transform."""

import math
from typing import Literal

from . import _core
from ._call import Call
from ._types import NARROW_INTEGERS, Arguments, Array, Device, DType, name_of

_INTEGER_TYPES = ("int32", "int64", "uint8")


def distance(
    image: Array,
    *,
    to: Literal["zero", "nonzero"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    max_distance: float = math.inf,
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
        image: (height, width), of any real type.
        to: Which pixels are the sites.
        metric: "l1" is ``|dx| + |dy|``, and "chessboard" the larger of the two.
        spacing_x: A pixel's width. Other than 1, it needs the Euclidean metric and float32.
        spacing_y: A pixel's height, likewise.
        max_distance: Sites farther than this count as absent.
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


def distance_with_nearest(
    image: Array,
    *,
    naming: Literal["index", "rank", "component"] = "index",
    to: Literal["zero", "nonzero"] = "zero",
    metric: Literal["euclidean", "l1", "chessboard"] = "euclidean",
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    max_distance: float = math.inf,
    signed: bool = False,
    squared: bool = False,
    method: Literal["auto", "brute_force"] = "auto",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> tuple[Array, Array]:
    """Finds the distances like `distance`, with the same options, and the site that each is to.

    Args:
        naming: "index" names a site by ``y * width + x``, and none by -1. "rank" names it by its
            place among the sites in raster order, and "component" by the label of its 8-connected
            group of sites; these count from 1, with 0 for none. `signed` needs "index".

    Returns:
        The distances, and each pixel's nearest site as int32.
    """
    return _transform(locals(), with_nearest=True)


def _transform(given: Arguments, *, with_nearest: bool) -> tuple[Array, Array]:
    with Call(given["image"], given["device"]) as call:
        image = call.input("image", given["image"])
        sites = call.view(image if name_of(image.dtype) in NARROW_INTEGERS else image != 0)
        types = _INTEGER_TYPES if given["squared"] else ("float32", *_INTEGER_TYPES)
        distances, view = call.output(given["out"], given["dtype"], types)
        _check_squaring(given, distances)
        nearest, nearest_view = call.new("int32") if with_nearest else (None, None)
        _core.distance(call.context, sites, given, view, nearest_view)
        return distances, nearest


def _check_squaring(given: Arguments, distances: Array) -> None:
    """The core squares whenever it writes Euclidean distances to integers."""
    is_euclidean = given["metric"] == "euclidean"
    if given["squared"] and not is_euclidean:
        raise ValueError("squared needs the Euclidean metric")
    if is_euclidean and not given["squared"] and name_of(distances.dtype) != "float32":
        raise TypeError("Euclidean distances are float32: for integers, pass squared=True")
