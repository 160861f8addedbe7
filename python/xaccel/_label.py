"""Connected components."""

import numbers
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from . import _core
from ._call import Call
from ._codes import differs, value_codes
from ._counts import Counts, checked_capacity
from ._label_tables import Labelling, measure_batch, measure_one, measure_up_to
from ._routing import routed
from ._types import NARROW_INTEGERS, Arguments, Array, Device, DType, SpatialDims, name_of

_LABEL_TYPES = ("int32", "uint16")
_MAX_UINT16 = 2**16 - 1


@routed
def label(
    image: Array,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    numbering: Literal["consecutive", "first_pixel"] = "consecutive",
    min_area: int = 0,
    max_area: int | None = None,
    method: Literal["auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"] = "auto",
    dtype: DType = None,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> tuple[Array, Any]:
    """Labels the connected components of an image or a volume, or of each in a batch.

    By default the result is that of ``scipy.ndimage.label`` with a structure of ones.

    Args:
        image: (height, width) or (depth, height, width), of any real type.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        connectivity: 8 is all neighbours, and 4 those that share an edge. In a volume 6, 18 and
            26 are those that share a face, an edge and a corner.
        by_value: Neighbours join only if they are equal.
        background: The value of the pixels that belong to no component, and get the label 0.
            For floats it may be NaN, and by value None.
        numbering: "consecutive" is 1 … count, in the raster order of the components' first pixels.
            "first_pixel" is that pixel's index in raster order, plus 1 if there is a background.
        min_area: Smaller components become background, and are not counted.
        max_area: So do larger ones.
        method: All but "auto" are slower ones from the literature. They need connectivity 4,
            by_value, no background and first-pixel numbering.
        dtype: int32, the default, or uint16 for up to 65,535 components.
        out: An array to write the labels to.
        wait: If false, a GPU is not waited for, and the count is an array on the image's device.
            If 16-bit labels overflow there, it is -1.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The labels, and the number of components without the background. That is an int, or
        for a batch an int32 array of the batch's shape, for which a GPU is not waited for.
    """
    return _label(locals())


@routed
def label_with_stats(
    image: Array,
    *,
    values: Array = None,
    spatial_dims: SpatialDims = None,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    min_area: int = 0,
    max_area: int | None = None,
    dtype: DType = None,
    out: Array = None,
    capacity: int | None = None,
    device: Device = "auto",
) -> tuple[Array, Any, Mapping[str, Array]]:
    """Labels the connected components like `label`, with the same options, and measures them.

    Args:
        values: An image of the same size whose intensity to measure. Floats are rounded to
            float32, and 64-bit integers must fit in int32.
        capacity: Gives each item so many rows, and leaves the count as ``wait=False`` does. The
            columns then have the shape (*batch, capacity), and there is no ``item``. Rows past the
            count are 0, and components past the capacity are counted but not described.

    Returns:
        The labels, their count, and arrays by name, with one element for each component:

        - ``label``, ``left``, ``top``, ``width``, ``height`` and ``area``, as int32;
        - ``centroid_x``, ``centroid_y``, ``covariance_xx``, ``covariance_xy`` and
          ``covariance_yy`` of the pixels' positions, as float64;
        - with `values`, ``intensity_min``, ``intensity_max`` and ``intensity_mean``, as float64;
        - of a volume, ``front``, ``depth``, ``centroid_z``, ``covariance_xz``, ``covariance_yz``
          and ``covariance_zz`` too;
        - of a batch, ``item``: the int32 index in the flattened batch, which orders the rows.
    """
    return _label_and_measure(locals())


def _label(given: Arguments) -> tuple[Array, Any]:
    with Call(given["image"], given["device"]) as call:
        image, options = _view_image(call, given)
        labels, view = call.output(given["out"], given["dtype"], _LABEL_TYPES)
        if given["wait"] and not call.batch:
            return labels, _core.label(call.context, image, None, options, view)

        may_fail = _may_overflow(call, labels, options)
        counts = Counts(call, wait=given["wait"] and may_fail)
        _core.label(call.context, image, None, options, view, counts.view)
        return labels, counts.result(may_fail=may_fail)


def _may_overflow(call: Call, labels: Array, options: Arguments) -> bool:
    """A mask has the most components as a chessboard, and an image by value one for each pixel."""
    most = call.pixels if options["by_value"] else (call.pixels + 1) // 2
    return labels.itemsize == 2 and most > _MAX_UINT16


def _label_and_measure(given: Arguments) -> tuple[Array, Any, Mapping[str, Array]]:
    with Call(given["image"], given["device"]) as call:
        image, options = _view_image(call, given)
        values = _view_values(call, given["values"])
        labels, view = call.output(given["out"], given["dtype"], _LABEL_TYPES)
        labelling = Labelling(call.context, image, values, options, view)
        if given["capacity"] is None:
            count, table = (measure_batch if call.batch else measure_one)(call, labelling)
        else:
            capacity = checked_capacity(given["capacity"])
            may_fail = _may_overflow(call, labels, options)
            count, table = measure_up_to(call, labelling, capacity, may_fail=may_fail)
        return labels, count, table


def _view_image(call: Call, options: Arguments) -> tuple[_core.View, Arguments]:
    """Gives an image in the core's types that has the same components, and the options for it."""
    image, background = call.stack(options["image"], options["spatial_dims"]), options["background"]
    if isinstance(background, float | np.floating | np.bool_) and _is_small_integer(background):
        background = int(background)
        options = options | {"background": background}
    dtype = name_of(image.dtype)
    if dtype in NARROW_INTEGERS:
        values_matter = options["by_value"] or background != 0
        return call.view_values(image) if values_matter else call.view(image), options
    if dtype == "float32" and type(background) is int and not (background or options["by_value"]):
        return call.view(image), options
    if background is not None and not isinstance(background, numbers.Real):
        raise TypeError(f"background must be a number or None, not {background!r}")
    if options["by_value"]:
        nan_refusal = "with by_value, image may hold NaN only as a background"
        codes = value_codes(call, image, background, nan_refusal)
    else:
        codes = differs(image, background)
    return call.view(codes), options | {"background": None if background is None else 0}


def _is_small_integer(value: Any) -> bool:
    return float(value).is_integer() and abs(float(value)) < 2**32


def _view_values(call: Call, given: Array) -> _core.View | None:
    return None if given is None else call.view_numbers("values", call.input("values", given))
