"""Connected components."""

import numbers
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from . import _core
from ._call import Call
from ._tables import CENTROIDS, COVARIANCES, Layout, Table, Tables
from ._types import FLOATS, NARROW_INTEGERS, Arguments, Array, Device, DType, name_of

_LABEL_TYPES = ("int32", "uint16")
_CODE_TYPES = ("uint8", "int16", "int32")
_SHAPE_TABLES = {
    "stats": Table(("left", "top", "width", "height", "area"), of_floats=False),
    "centroids": CENTROIDS,
    "covariances": COVARIANCES,
}
_INTENSITY = Table(("intensity_min", "intensity_max", "intensity_mean"))
_SHAPES = Layout(labelled=True, **_SHAPE_TABLES)
_SHAPES_AND_INTENSITY = Layout(labelled=True, **_SHAPE_TABLES, intensity=_INTENSITY)

_MIN_ROWS = 1024
_expected_count = 0  # a slowly fading maximum of recent counts; a guess, so it needs no lock


def label(
    image: Array,
    *,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    numbering: Literal["consecutive", "first_pixel"] = "consecutive",
    min_area: int = 0,
    max_area: int | None = None,
    method: Literal["auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"] = "auto",
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> tuple[Array, int]:
    """Labels the connected components of an image.

    By default the result is that of ``scipy.ndimage.label(image, numpy.ones((3, 3)))``.

    Args:
        image: (height, width), of any real type.
        connectivity: 8, or 4 to join only pixels that share an edge.
        by_value: Neighbours join only if they are equal.
        background: The value of the pixels that belong to no component, and get the label 0.
            For floats it may be NaN, and by value None.
        numbering: "consecutive" is 1 … count, in the raster order of the components' first pixels.
            "first_pixel" is that pixel's ``y * width + x``, plus 1 if there is a background.
        min_area: Smaller components become background, and are not counted.
        max_area: So do larger ones.
        method: All but "auto" are slower ones from the literature. They need connectivity 4,
            by_value, no background and first-pixel numbering.
        dtype: int32, the default, or uint16 for up to 65,535 components.
        out: An array to write the labels to.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The labels, and the number of components without the background.
    """
    return _label(locals())


def label_with_stats(
    image: Array,
    *,
    values: Array = None,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    min_area: int = 0,
    max_area: int | None = None,
    dtype: DType = None,
    out: Array = None,
    device: Device = "auto",
) -> tuple[Array, int, Mapping[str, Array]]:
    """Labels the connected components like `label`, with the same options, and measures them.

    Args:
        values: An image of the same size whose intensity to measure. Floats are rounded to
            float32, and 64-bit integers must fit in int32.

    Returns:
        The labels, their count, and arrays by name, with one element for each component:

        - ``label``, ``left``, ``top``, ``width``, ``height`` and ``area``, as int32;
        - ``centroid_x``, ``centroid_y``, ``covariance_xx``, ``covariance_xy`` and
          ``covariance_yy`` of the pixels' positions, as float64;
        - with `values`, ``intensity_min``, ``intensity_max`` and ``intensity_mean``, as float64.
    """
    return _label_and_measure(locals())


def _label(given: Arguments) -> tuple[Array, int]:
    with Call(given["image"], given["device"]) as call:
        image, options = _view_image(call, given)
        labels, view = call.output(given["out"], given["dtype"], _LABEL_TYPES)
        return labels, _core.label(call.context, image, None, options, view)


def _label_and_measure(given: Arguments) -> tuple[Array, int, Mapping[str, Array]]:
    global _expected_count
    with Call(given["image"], given["device"]) as call:
        image, options = _view_image(call, given)
        values = _view_values(call, given["values"])
        labels, view = call.output(given["out"], given["dtype"], _LABEL_TYPES)

        # The tables need a height before the count is known. Too low a guess costs a second pass.
        rows = max(_MIN_ROWS, min(2 * _expected_count, call.size[0] * call.size[1] + 1))
        while True:
            tables = Tables(call, _SHAPES if values is None else _SHAPES_AND_INTENSITY, rows)
            count = _core.label(call.context, image, values, options, view, **tables.views)
            if count < rows:
                break
            rows = count + 1
        _expected_count = max(count, _expected_count * 7 // 8)
        return labels, count, tables.columns(range(1, count + 1))


def _view_image(call: Call, options: Arguments) -> tuple[_core.View, Arguments]:
    """Gives an image in the core's types that has the same components, and the options for it."""
    image, background = call.input("image", options["image"]), options["background"]
    if isinstance(background, float | np.floating | np.bool_) and _is_small_integer(background):
        background = int(background)
        options = options | {"background": background}
    if name_of(image.dtype) in NARROW_INTEGERS:
        values_matter = options["by_value"] or background != 0
        return call.view_values(image) if values_matter else call.view(image), options
    if background is not None and not isinstance(background, numbers.Real):
        raise TypeError(f"background must be a number or None, not {background!r}")
    codes = (
        _value_codes(call, image, background)
        if options["by_value"]
        else _differs(image, background)
    )
    return call.view(codes), options | {"background": None if background is None else 0}


def _differs(image: Array, background: Any) -> Array:
    """Unlike ``!=``, takes NaN to equal NaN."""
    return image == image if background != background else image != (background or 0)


def _is_small_integer(value: Any) -> bool:
    return float(value).is_integer() and abs(float(value)) < 2**32


def _value_codes(call: Call, image: Array, background: Any) -> Array:
    """Gives each of the image's values an integer of its own, and the background 0."""
    if not background and (narrow := call.narrowed(image, _CODE_TYPES)) is not None:
        return narrow
    foreground = True if background is None else _differs(image, background)
    if ((image != image) & foreground).any():
        raise ValueError("to be labelled by value, image may hold NaN only as its background")
    _, ranks = call.library.module.unique(image, return_inverse=True)
    return call.library.packed_copy((ranks.reshape(image.shape) + 1) * foreground, "int32")


def _view_values(call: Call, given: Array) -> _core.View | None:
    if given is None:
        return None
    values = call.input("values", given)
    if name_of(values.dtype) in NARROW_INTEGERS:
        return call.view_values(values)
    if name_of(values.dtype) in FLOATS:
        return call.view(values, "float32")
    return call.view_as_int32("values", values)
