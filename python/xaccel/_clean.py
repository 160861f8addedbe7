"""Cleaning masks and label images, and giving their regions other ids."""

from collections.abc import Callable

import numpy as np

from . import _core
from ._call import Call
from ._counts import checked_capacity
from ._regions import as_signed, cleared_tables, run, view_ids, with_enough_rows
from ._routing import routed
from ._types import INTEGERS, Arguments, Array, Device, SpatialDims, require_type

_NEW_TYPES = (*INTEGERS, "float16", "float32", "float64")


@routed
def keep_largest(
    image: Array,
    n: int = 1,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int | None = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Keeps only the `n` largest components of each value but 0.

    Args:
        image: A mask or a label image: (height, width) or (depth, height, width). A component is a
            connected set of equal pixels. Floats must be whole numbers, and become int32.
        n: How many to keep. Ties go to the first in raster order.
        connectivity: 4 or 8, or in a volume 6, 18 or 26. By default all neighbours.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        out: An array to write the result to.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        The image, in its type, with the other components 0.
    """
    return _clean(_core.keep_largest, "image", locals())


@routed
def remove_small(
    image: Array,
    min_area: int,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int | None = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Makes the components of fewer than `min_area` pixels 0. The rest is as in `keep_largest`.

    Unlike scikit-image, it joins all neighbours by default, and judges each piece of an id alone.
    """
    return _clean(_core.remove_small, "image", locals())


@routed
def clear_border(
    image: Array,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int | None = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Makes the components that touch the border 0. The rest is as in `keep_largest`."""
    return _clean(_core.clear_border, "image", locals())


@routed
def fill_holes(
    image: Array,
    max_area: int | None = None,
    *,
    spatial_dims: SpatialDims = None,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Gives each hole the value round it, unless it has more than `max_area` pixels.

    A hole is a 4- or 6-connected part of the background that misses the border, and whose 4 or 6
    neighbours have only one value. So unlike in scikit-image, a gap at the border stays open. The
    rest is as in `keep_largest`.
    """
    return _clean(_core.fill_holes, "image", locals())


@routed
def expand(
    labels: Array,
    distance: float,
    *,
    spatial_dims: SpatialDims = None,
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    out: Array = None,
    device: Device = "auto",
) -> Array:
    """Gives the background within `distance` of a region the id of its nearest pixel.

    Of equally near pixels the first in raster order counts. The spacings are as in
    `xaccel.distance`, and the rest as in `keep_largest`.
    """
    return _clean(_core.expand, "labels", locals())


@routed
def relabel(
    labels: Array,
    old_ids: Array,
    new_ids: Array,
    *,
    spatial_dims: SpatialDims = None,
    out: Array = None,
    wait: bool = True,
    device: Device = "auto",
) -> Array:
    """Replaces each id in `old_ids` by its counterpart in `new_ids`, and every other by 0.

    Args:
        labels: An image or a volume of ids, as in `measure`.
        old_ids: A sequence of ids, for all the items of a batch. Of repeated ones the last holds.
        new_ids: As many numbers of any type, such as a column of `measure`.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        out: An array to write the result to.
        wait: If false, a GPU is not waited for. A negative id then raises no error there, and the
            result is unspecified.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        An image of the type of `new_ids`.
    """
    with Call(labels, device) as call:
        view, _ = view_ids(call, "labels", call.stack(labels, spatial_dims, "labels"))
        old, new = call.library.adopt("old_ids", old_ids), call.library.adopt("new_ids", new_ids)
        if old.ndim != 1 or old.shape != new.shape:
            raise ValueError(
                "old_ids and new_ids must be sequences of one length, "
                f"not of shapes {(*old.shape,)} and {(*new.shape,)}"
            )
        lists = (
            _view_list(call, "old_ids", old, INTEGERS),
            _view_list(call, "new_ids", new, _NEW_TYPES),
        )
        dtype = require_type("new_ids", new.dtype, _NEW_TYPES)
        result, result_view = call.output(out, None, (dtype,))
        run(call, _core.relabel, view, *lists, result_view, wait=wait)
        return result


@routed
def renumber(
    labels: Array,
    *,
    spatial_dims: SpatialDims = None,
    out: Array = None,
    capacity: int | None = None,
    device: Device = "auto",
) -> tuple[Array, Array]:
    """Numbers the ids of a label image 1 … n, in ascending order. The rest is as in `relabel`.

    Args:
        capacity: Gives so many old ids for each item, filled up with 0 or cut short, and acts as
            ``wait=False`` does.

    Returns:
        The new ids as int32, and the n old ones in that order. A batch has a row of those for each
        item, filled up with 0.
    """
    with Call(labels, device) as call:
        view, dtype = view_ids(call, "labels", call.stack(labels, spatial_dims, "labels"))
        result, result_view = call.output(out, None, ("int32",))
        if capacity is not None:
            ids, ids_view = cleared_tables(call, checked_capacity(capacity), 1, dtype)
            run(call, _core.renumber, view, result_view, ids_view, wait=False)
            return result, ids.reshape(*call.batch, ids.shape[1])

        def attempt(rows: int) -> tuple[Array, Array]:
            ids, ids_view = call.new_tables(rows, 1, dtype)
            return run(call, _core.renumber, view, result_view, ids_view).on_host(), ids

        counts, ids = with_enough_rows(call, attempt)
        most = int(counts.max(initial=0))
        ids = call.library.packed_copy(ids[:, :most, 0], dtype)
        if call.batch:
            is_used = call.library.from_host(np.arange(most) < counts.reshape(-1, 1))
            ids = (as_signed(call, ids) * is_used).view(ids.dtype)
        return result, ids.reshape(*call.batch, most)


def _clean(function: Callable[..., None], name: str, given: Arguments) -> Array:
    with Call(given[name], given["device"]) as call:
        view, dtype = view_ids(call, name, call.stack(given[name], given["spatial_dims"], name))
        result, result_view = call.output(given["out"], None, (dtype,))
        run(call, function, view, given, result_view, wait=False)  # no data can be at fault
        return result


def _view_list(call: Call, name: str, ids: Array, types: tuple[str, ...]) -> _core.View | None:
    """An empty list, to which NumPy gives the type float64, has no view."""
    if not len(ids):
        return None
    packed = call.library.packed_copy(ids, require_type(name, ids.dtype, types))
    return _core.view(call.library.export(packed))
