"""Superpixels that adapt their size to the detail."""

from typing import Any

from . import _core
from ._call import Call
from ._counts import Counts, checked_capacity
from ._libraries import CuPy
from ._routing import routed
from ._types import FLOATS, INTEGERS, Arguments, Array, Device, Order, name_of

_CORE_PICTURE_TYPES = ("uint8", "uint16", "float32")
_PICTURE_TYPES = ("uint8", "uint16", *FLOATS)
_SMALL_REGION = 16  # pixels

_Inputs = tuple[_core.View, _core.View | None, _core.View | None]  # image, mask and previous


@routed
def superpixels(
    image: Array,
    mask: Array = None,
    *,
    previous: Array = None,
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
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> tuple[Array, Any]:
    """Divides an image into regions of like colour, which are small where there is detail.

    Args:
        image: sRGB or grey: (height, width), or (height, width, channels) with 1, 3 or 4 channels.
            uint8 and uint16 use their whole range, and floats 0 … 1. Alpha is ignored.
        mask: (height, width). The pixels where it is 0 are left out, and labelled -1.
        previous: The labels of a video's previous frame, to start from. Pass None for the first
            frame and after a cut: very large regions do not split, so `count` could be missed.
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
        out: An int32 array to write the labels to.
        wait: If false, a GPU is not waited for, and the count is an array on the image's device.
            If a float is NaN or far out of range there, it is -1.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The int32 labels 0 … count - 1, each of one 4-connected piece, and their count.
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
    out: Array = None,
    capacity: int | None = None,
    device: Device = "auto",
) -> tuple[Array, Any, Array]:
    """Divides a video's frame like `superpixels`, with the same options, and traces its regions.

    Args:
        capacity: Gives so many origins, filled up with 0 or cut short, and leaves the count as
            ``wait=False`` does.

    Returns:
        The labels, their count, and for each the label in `previous` that it comes from, or -1.
    """
    return _segment_and_trace(locals())


def _segment(given: Arguments) -> tuple[Array, Any]:
    with Call(given["image"], given["device"]) as call:
        image, mask, previous = _view_inputs(call, given)
        labels, view = call.output(given["out"], None, ("int32",))
        if not given["wait"]:
            return labels, _enqueue(call, given, (image, mask, previous), view)
        return labels, _core.superpixels(call.context, image, mask, previous, given, view)


def _segment_and_trace(given: Arguments) -> tuple[Array, Any, Array]:
    with Call(given["image"], given["device"]) as call:
        image, mask, previous = _view_inputs(call, given)
        labels, view = call.output(given["out"], None, ("int32",))
        if given["capacity"] is not None:
            origins, table = call.new("int32", (checked_capacity(given["capacity"]),))
            call.library.clear(origins)
            return labels, _enqueue(call, given, (image, mask, previous), view, table), origins
        rows = call.size[0] * call.size[1] // _SMALL_REGION + 1
        while True:  # runs again if there are more regions than rows
            origins, table = call.new("int32", (rows,))
            count = _core.superpixels(call.context, image, mask, previous, given, view, table)
            if count <= rows:
                return labels, count, origins[:count]
            rows = count


def _enqueue(
    call: Call,
    given: Arguments,
    inputs: _Inputs,
    labels: _core.View,
    origins: _core.View | None = None,
) -> Array:
    """Gives the count, on the image's device."""
    counts = Counts(call, wait=False)
    _core.superpixels(call.context, *inputs, given, labels, origins, counts.view)
    return counts.result(may_fail=True)


def _view_inputs(call: Call, given: Arguments) -> _Inputs:
    # A CuPy image that the core can use as it is skips the checks in Python, which take 4 µs once a
    # long call has pushed them out of the CPU's caches.
    library = call.library
    if type(library) is CuPy and (image := _core.view_picture(library.export(given["image"]))):
        call.size = image.size
    else:
        image = call.view(picture(call, given["image"]))
    return (
        image,
        call.mask("mask", given["mask"]),
        None if given["previous"] is None else view_labels(call, "previous", given["previous"]),
    )


def picture(call: Call, given: Array) -> Array:
    """Checks an image to segment or measure, and gives it in one of the core's types."""
    image = call.input("image", given, _PICTURE_TYPES, channels=True)
    is_usable = name_of(image.dtype) in _CORE_PICTURE_TYPES
    return image if is_usable else call.library.packed_copy(image, "float32")


def view_labels(call: Call, name: str, given: Array) -> _core.View:
    return call.view_as_int32(name, call.input(name, given, INTEGERS))
