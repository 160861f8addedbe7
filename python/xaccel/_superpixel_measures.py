"""What can be measured on superpixels. Negative labels belong to no region."""

import functools
import operator
from collections.abc import Mapping

from . import _core
from ._call import Call
from ._counts import Counts
from ._routing import routed
from ._superpixels import picture, view_labels
from ._tables import CENTROIDS, COVARIANCES, Layout, Table, Tables
from ._types import Array, Device, name_of

_EDGES = Layout(labelled=False, edges=Table(("a", "b", "length"), of_floats=False))
EDGES_PER_REGION = 3  # regions are connected, so fewer pairs than this touch (a planar graph)
_MAX_REGIONS = 2**30


@routed
def superpixel_stats(
    labels: Array,
    image: Array = None,
    *,
    count: int | None = None,
    wait: bool = True,
    device: Device = "auto",
) -> Mapping[str, Array]:
    """Measures each superpixel.

    Args:
        labels: From `superpixels`.
        image: An image as for `superpixels`, whose mean colours to measure. Floats are clamped
            to 0 … 1.
        count: The number of labels. Giving it saves finding the largest.
        wait: If false, a GPU is not waited for. That needs `count`, or any number above it. A label
            that reaches it then raises no error there, and the result is unspecified.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        Arrays by name, with one element for each label: ``label`` and ``area`` as int32; and as
        float64 ``centroid_x``, ``centroid_y``, ``covariance_xx``, ``covariance_xy``,
        ``covariance_yy`` and, for each channel of `image`, its mean ``color_0``, ``color_1`` …
    """
    with Call(labels, device) as call:
        view, count = _view_regions(call, labels, count, wait)
        image_view, channels = None, 0
        if image is not None:
            image = picture(call, image)
            image_view, channels = call.view(image), image.shape[2] if image.ndim == 3 else 1
        tables = Tables(call, _stats_layout(channels), max(count, 1))
        if 0 in call.size:  # which the core skips
            tables.clear()
        _measure(call, view, image_view, count, wait, **tables.views)
        return tables.columns(range(count))


@routed
def superpixel_adjacency(
    labels: Array, *, count: int | None = None, wait: bool = True, device: Device = "auto"
) -> Mapping[str, Array]:
    """Finds the pairs of superpixels that touch. The arguments are those of `superpixel_stats`.

    Returns:
        int32 arrays by name, with one element for each pair, in order: the labels ``a`` < ``b``,
        and the ``length`` of their border in pixel sides. Without waiting there are 3 × `count`
        elements, and the spare ones are 0.
    """
    with Call(labels, device) as call:
        view, count = _view_regions(call, labels, count, wait)
        tables = Tables(call, _EDGES, min(max(EDGES_PER_REGION * count, 1), _MAX_REGIONS))
        if not wait:
            tables.clear()
        edges = _measure(call, view, None, count, wait, **tables.views)
        return tables.columns(range(edges)) if wait else tables.stacked((), 0)


@routed
def superpixel_contours(
    labels: Array,
    *,
    thick: bool = False,
    count: int | None = None,
    wait: bool = True,
    device: Device = "auto",
) -> Array:
    """Finds the borders of superpixels. The other arguments are those of `superpixel_stats`.

    Args:
        thick: Marks both sides of a border, and not only the left or upper one.

    Returns:
        A bool image.
    """
    with Call(labels, device) as call:
        view, count = _view_regions(call, labels, count, wait)
        marks, marks_view = call.new("uint8")
        _measure(
            call, view, None, count, wait, **{"thick_contours" if thick else "contours": marks_view}
        )
        return marks != 0


@routed
def superpixel_mean_image(
    labels: Array,
    image: Array,
    *,
    count: int | None = None,
    wait: bool = True,
    device: Device = "auto",
) -> Array:
    """Paints each superpixel in its mean colour. The arguments are those of `superpixel_stats`.

    Returns:
        An image like `image`, though floats are float32. It is 0 outside all regions.
    """
    with Call(labels, device) as call:
        view, count = _view_regions(call, labels, count, wait)
        image = picture(call, image)
        painting, painting_view = call.new(name_of(image.dtype), image.shape)
        _measure(call, view, call.view(image), count, wait, mean_image=painting_view)
        return painting


@functools.cache
def _stats_layout(channels: int) -> Layout:
    areas = Table(("area",), of_floats=False)
    colors = {"colors": Table(tuple(f"color_{i}" for i in range(channels)))} if channels else {}
    return Layout(
        labelled=True, areas=areas, centroids=CENTROIDS, covariances=COVARIANCES, **colors
    )


def _view_regions(
    call: Call, labels: Array, count: int | None, wait: bool
) -> tuple[_core.View, int]:
    if not (wait or count):
        raise ValueError("wait=False needs count, or any number above it")
    view = view_labels(call, "labels", labels)
    if wait and 0 in call.size:
        return view, 0
    if not count:  # the core cannot be asked for no regions
        needed = max(int(_core.extremes(call.context, view)[1]) + 1, 0)
        if needed and count is not None:
            raise ValueError("a label is not below count")
        count = needed
    if not 0 <= operator.index(count) <= _MAX_REGIONS:
        raise ValueError(f"the count of labels must be from 0 to {_MAX_REGIONS}, not {count}")
    return view, operator.index(count)


def _measure(
    call: Call,
    labels: _core.View,
    image: _core.View | None,
    count: int,
    wait: bool,
    **outputs: _core.View,
) -> int:
    counts = None if wait else Counts(call, wait=False).view
    return _core.superpixels_measure(call.context, labels, image, max(count, 1), counts, **outputs)
