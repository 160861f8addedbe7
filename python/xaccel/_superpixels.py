"""Superpixels that adapt their size to the detail."""

import warnings
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from . import _core
from ._call import Call
from ._counts import Counts, checked_capacity
from ._libraries import CuPy
from ._routing import routed
from ._types import (
    FLOATS,
    INTEGERS,
    MAX_CHANNELS,
    MAX_RAW_CHANNELS,
    REALS,
    Arguments,
    Array,
    Device,
    Order,
    Usual,
    name_of,
    require_type,
)

Method: TypeAlias = Literal["adaptive", "bass"]
Color: TypeAlias = Literal["srgb", "raw"]

_CORE_PICTURE_TYPES = ("uint8", "uint16", "float32")
_PICTURE_TYPES = ("uint8", "uint16", *FLOATS)
_WIDER = {"float16": "float32", "bfloat16": "float32", "int64": "float64", "uint64": "float64"}
_TRY_RAW = 'color="raw" takes any numbers as they are'
_OVERSHOOT = 0.25  # of floats beyond 0 … 1, as resampling leaves it
_SMALL_REGION = 16  # pixels
_BETA, _ALPHA = Usual(0.75), Usual(1)


@routed
def superpixels(
    image: Array,
    mask: Array = None,
    *,
    previous: Array = None,
    spatial_dims: Literal[2] | None = None,
    channel_axis: Literal[-1] | None = None,
    size: int = 15,
    count: int | None = None,
    min_area: int = 0,
    iterations: int = 1,
    compactness: float = 1.0,
    color_deviation: float = 2.0,
    beta: float = _BETA,
    alpha: float = _ALPHA,
    split_and_merge: bool = True,
    order: Order = "rgb",
    method: Method = "adaptive",
    color: Color = "srgb",
    sigma: float | None = None,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> tuple[Array, Any]:
    """Divides an image into regions of like colour, which are small where there is detail.

    Args:
        image: sRGB or grey: (height, width), or (height, width, channels) with 1, 3 or 4 channels.
            uint8 and uint16 use their whole range, and floats 0 … 1. Alpha is ignored.
        mask: (height, width). The pixels where it is 0 are left out, and labelled -1.
        previous: The labels of a video's previous frame, to start from unless there was a cut.
        spatial_dims: 2 says that the axes before the height and the width are a batch.
        channel_axis: -1 says that channels follow the spatial axes. Needed with `spatial_dims`.
        size: The side of a typical region, from 2. The detail decides how many there are.
        count: The number of regions wanted, in place of `size` and `alpha`.
        min_area: Smaller regions join a neighbour.
        iterations: Pairs of sweeps over the borders at each step, 1 … 100.
        compactness: The weight of position, 0 … 1000.
        color_deviation: σ of a region's colour in CIELAB units, 0.25 … 50.
        beta: 0 … 100: more gives smoother borders.
        alpha: 0.01 … 100: more gives more regions.
        split_and_merge: Without it the regions stay alike in size.
        order: Of the colour channels. OpenCV's images are "bgr".
        method: "bass" is BASS as published. It takes `size`, `sigma`, `beta` and `alpha`, and the
            last two are then 0.5 unless given.
        color: "raw" takes up to 256 channels of any type and range, at their Euclidean distance.
        sigma: In place of `color_deviation`. For raw colour it is in the image's units, and None
            measures it. For BASS it is the authors' σ, and None means their 0.018.
        out: An int32 array to write the labels to.
        wait: If false, a GPU is not waited for, and the count is an array on the image's device.
            If a float is NaN or far out of range there, it is -1.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The int32 labels 0 … count - 1, each of one 4-connected piece, and their count: for a
        batch, an array with each item's.
    """
    return _segment(locals())


@routed
def superpixels_with_origins(
    image: Array,
    mask: Array = None,
    *,
    previous: Array,
    size: int = 15,
    count: int | None = None,
    min_area: int = 0,
    iterations: int = 1,
    compactness: float = 1.0,
    color_deviation: float = 2.0,
    beta: float = 0.75,
    alpha: float = 1.0,
    split_and_merge: bool = True,
    order: Order = "rgb",
    color: Color = "srgb",
    sigma: float | None = None,
    out: Array = None,
    capacity: int | None = None,
    device: Device = "auto",
) -> tuple[Array, Any, Array]:
    """Divides a video's frame like `superpixels`, and traces its regions.

    It has the same options, but no batch and no `method`, since BASS takes no previous frame.

    Args:
        capacity: Gives so many origins, filled up with 0 or cut short, and leaves the count as
            ``wait=False`` does.

    Returns:
        The labels, their count, and for each the label in `previous` that it comes from, or -1.
    """
    return _segment_and_trace(locals())


def _segment(given: Arguments) -> tuple[Array, Any]:
    with Call(given["image"], given["device"]) as call:
        segmenting = Segmenting(call, given)
        if given["wait"] and not call.batch:
            return segmenting.labels, segmenting.run()
        return segmenting.labels, segmenting.run_with_counts(wait=given["wait"])


def _segment_and_trace(given: Arguments) -> tuple[Array, Any, Array]:
    with Call(given["image"], given["device"]) as call:
        segmenting = Segmenting(call, given)
        if given["capacity"] is not None:
            origins, table = call.new("int32", (checked_capacity(given["capacity"]),))
            call.library.clear(origins)
            return segmenting.labels, segmenting.run_with_counts(wait=False, origins=table), origins
        count, origins = segmenting.run_with_table("int32", lambda view: {"origins": view})
        return segmenting.labels, count, origins[:count]


class Segmenting:
    """The checked arguments of a segmentation, and its labels."""

    def __init__(self, call: Call, given: Arguments) -> None:
        self._call, self._options = call, given
        if given.get("method") == "bass":
            usual = [name for name in ("beta", "alpha") if isinstance(given[name], Usual)]
            self._options = given | dict.fromkeys(usual, 0.5)
        self._image, dtype = _view_image(call, given)
        self._has_floats = dtype in FLOATS
        self._mask = call.mask("mask", given["mask"])
        previous = given["previous"]
        self._previous = None if previous is None else view_labels(call, "previous", previous)
        self.labels, self._view = call.output(given["out"], None, ("int32",))

    def run(self, **tables: _core.View | None) -> int:
        count = self._enqueue(**tables)
        self._warn_of_clamping()
        return count

    def run_with_counts(self, *, wait: bool, origins: _core.View | None = None) -> Array:
        """Gives an array of counts. Only floats are worth a wait, since they may be refused."""
        counts = Counts(self._call, wait=wait and self._has_floats)
        self._enqueue(counts=counts.view, origins=origins)
        if wait:
            self._warn_of_clamping()
        return counts.result(may_fail=self._has_floats)

    def _enqueue(self, **tables: Any) -> int:
        arguments = self._image, self._mask, self._previous, self._options, self._view
        return _core.superpixels(self._call.context, *arguments, **tables)

    def _warn_of_clamping(self) -> None:
        if self._has_floats and self._options.get("color") != "raw":
            least, greatest = _core.extremes(self._call.context, self._image, self._mask)
            if least < -_OVERSHOOT or greatest > 1 + _OVERSHOOT:
                span = f"image has floats from {least:.3g} to {greatest:.3g}"
                warnings.warn(f"{span}, which were clamped to 0 … 1; {_TRY_RAW}", stacklevel=6)

    def run_with_table(
        self, dtype: str, tables: Callable[[_core.View], dict[str, Any]]
    ) -> tuple[int, Array]:
        """Gives the count, and a column with more rows than that. `tables` says which it is."""
        rows = self._call.size[0] * self._call.size[1] // _SMALL_REGION + 1
        while True:  # runs again if there are too few rows
            column, view = self._call.new(dtype, (rows,))
            count = self.run(**tables(view))
            if count < rows:
                return count, column
            rows = count + 1


def _view_image(call: Call, given: Arguments) -> tuple[_core.View, str]:
    """Gives the image in one of the core's types, and the name of the type that it came in."""
    library, is_raw = call.library, given.get("color") == "raw"
    spatial_dims, channel_axis = given.get("spatial_dims"), given.get("channel_axis")
    # A CuPy image that the core can use as it is skips the checks in Python, which take 4 µs once a
    # long call has pushed them out of the CPU's caches.
    is_plain = type(library) is CuPy and spatial_dims is None and channel_axis is None
    if is_plain and (view := _core.view_picture(library.export(given["image"]))):
        call.size = view.size
        return view, name_of(given["image"].dtype)

    image, channels = call.pictures("image", given["image"], given, MAX_RAW_CHANNELS)
    dtype = require_type("image", image.dtype, REALS)
    if is_raw:
        is_bool = dtype == "bool"
        return call.view_values(image) if is_bool else call.view(image, _WIDER.get(dtype)), dtype
    if (channels or 1) > MAX_CHANNELS:
        raise ValueError(f"image must have up to 4 channels, not {channels}; {_TRY_RAW}")
    if dtype not in _PICTURE_TYPES:
        raise TypeError(f"image must be of type uint8, uint16 or a float, not {dtype}; {_TRY_RAW}")
    return call.view(image, "float32" if dtype in FLOATS else None), dtype


def picture(call: Call, given: Array) -> Array:
    """Checks an image to measure, and gives it in one of the core's types."""
    image = call.input("image", given, _PICTURE_TYPES, channels=True)
    is_usable = name_of(image.dtype) in _CORE_PICTURE_TYPES
    return image if is_usable else call.library.packed_copy(image, "float32")


def view_labels(call: Call, name: str, given: Array) -> _core.View:
    return call.view_as_int32(name, call.input(name, given, INTEGERS))
