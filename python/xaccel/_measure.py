"""Measuring the regions of a label image."""

import itertools
from collections.abc import Iterable

import numpy as np

from . import _core
from ._call import Call
from ._counts import Counts, checked_capacity
from ._regions import as_signed, cleared_tables, run, view_ids, with_enough_rows
from ._routing import routed
from ._tables import is_wasteful
from ._types import REALS, Arguments, Array, Device, SpatialDims, require_type

_ALWAYS_GIVEN = ("item", "label")


@routed
def measure(
    labels: Array,
    values: Array = None,
    *,
    columns: Iterable[str] | None = None,
    spatial_dims: SpatialDims = None,
    spacing_x: float = 1.0,
    spacing_y: float = 1.0,
    spacing_z: float = 1.0,
    capacity: int | None = None,
    device: Device = "auto",
) -> dict[str, Array]:
    """Measures each region of a label image, under its own id.

    A column that ``skimage.measure.regionprops`` has is defined as there.

    Args:
        labels: An image or a volume of ids, in any order and with gaps. 0 is the background, and
            none is negative. Floats must be whole numbers.
        values: What the intensities measure: of the labels' shape, with or without a last axis of
            channels. Floats are rounded to float32, and 64-bit integers must fit in int32.
        columns: The names of those to compute. By default those of `label_with_stats`. Further:

            - ``axis_major_length``, ``axis_minor_length``, ``euler_number``, ``touches_border``;
            - of an image, ``orientation``, ``eccentricity``, ``perimeter``, ``perimeter_crofton``,
              ``area_convex``, ``solidity`` and ``feret_diameter_max``;
            - of a volume, ``surface_area``;
            - with `values`, ``intensity_std`` and ``intensity_sum``.
        spatial_dims: 2 or 3: only so many of the last axes are space, and those before are a batch.
        spacing_x: A pixel's width, in which all but the box is then measured.
        spacing_y: A pixel's height.
        spacing_z: The step from one slice of a volume to the next.
        capacity: Gives each item so many rows, for its lowest ids, and a GPU is not waited for.
            The columns then begin with the axes (*batch, capacity), and there is no ``item``.
            Spare rows are 0, also in ``label``. One more array, ``count``, has each item's number
            of regions, which may pass the capacity. On a GPU it is -1 after a negative id.
        device: What computes: "auto", "cpu", "cuda", or the slow "reference".

    Returns:
        Arrays by name, with an element for each id that is present, in ascending order: ``label``
        and then the columns. With channels, an intensity is (rows, channels). A batch has one
        table, ordered by a further column ``item``: the index in the flattened batch.
    """
    return _measure(locals())


def _measure(given: Arguments) -> dict[str, Array]:
    with Call(given["labels"], given["device"]) as call:
        labels = call.stack(given["labels"], given["spatial_dims"], "labels")
        view, id_type = view_ids(call, "labels", labels)
        values, channels = _view_values(call, given["values"])
        names = _names(given["columns"], call.is_volume, values is not None)
        has_spacing = any(given[f"spacing_{axis}"] != 1 for axis in "xyz")
        kinds = {name: _core.describe_column(name, has_spacing) for name in names}
        widths = {name: channels * has_channels for name, (_, has_channels) in kinds.items()}
        width = sum(max(span, 1) for span in widths.values())
        by_type = sorted(names, key=lambda name: kinds[name][0])

        def fill(ids: _core.View, table: _core.View, *, wait: bool) -> Counts:
            arguments = view, values, by_type, given, ids, table if width else None
            return run(call, _core.measure, *arguments, wait=wait)

        def attempt(rows: int) -> tuple[Array, tuple[Array, Array]]:
            ids, ids_view = call.new_tables(rows, 1, id_type)
            table, table_view = call.new_tables(rows, width, "float64")
            return fill(ids_view, table_view, wait=True).on_host(), (ids, table)

        copy = call.library.packed_copy
        if given["capacity"] is None:
            counts, (ids, table) = with_enough_rows(call, attempt, channels)
            rows = _used_rows(call, counts)
            used = (
                as_signed(call, ids)[(*rows, 0)].view(ids.dtype) if call.batch else ids[(*rows, 0)]
            )
            # Each copy on a GPU takes as long as a pass over the pixels, so there are few.
            may_view = not is_wasteful(ids.shape[1], len(used))
            result = {"item": copy(rows[0], "int32")} if call.batch else {}
            result["label"] = used if may_view else copy(used, id_type)
        else:
            capacity = checked_capacity(given["capacity"])
            ids, ids_view = cleared_tables(call, capacity, 1, id_type)
            table, table_view = cleared_tables(call, capacity, width, "float64")
            found = fill(ids_view, table_view, wait=False).result(may_fail=True)
            table = table.reshape(*call.batch, capacity, width)
            rows, may_view = (...,), True
            result = {"count": found, "label": ids.reshape(*call.batch, capacity)}
        result |= dict.fromkeys(names)
        first = 0
        for dtype, group in itertools.groupby(by_type, lambda name: kinds[name][0]):
            places, count = _places_of(group, widths)
            part = table[(*rows, slice(first, first + count))]
            part = part if may_view and dtype == "float64" else copy(part, dtype)
            result |= {name: part[..., place] for name, place in places.items()}
            first += count
        return result


def _places_of(names: Iterable[str], widths: dict[str, int]) -> tuple[dict[str, int | slice], int]:
    """Lays columns side by side, and gives their total width. A width of 0 is a plain column."""
    places: dict[str, int | slice] = {}
    end = 0
    for name in names:
        places[name] = slice(end, end + widths[name]) if widths[name] else end
        end += max(widths[name], 1)
    return places, end


def _view_values(call: Call, given: Array) -> tuple[_core.View | None, int]:
    """Also gives the length of their axis of channels, or 0 if they have none."""
    if given is None:
        return None, 0
    values = call.library.adopt("values", given)
    require_type("values", values.dtype, REALS)
    shape, channels = (*values.shape,), (*values.shape[len(call.size) :],)
    if shape[: len(call.size)] != call.size or len(channels) > 1 or 0 in channels:
        raise ValueError(
            f"values must have the shape {call.size}, or that and an axis of channels, not {shape}"
        )
    return call.view_numbers("values", values), sum(channels)


def _names(columns: Iterable[str] | None, is_volume: bool, has_values: bool) -> list[str]:
    if columns is None:
        return _core.usual_columns(is_volume, has_values)
    asked = dict.fromkeys([columns] if isinstance(columns, str) else columns)
    return [name for name in asked if name not in _ALWAYS_GIVEN]


def _used_rows(call: Call, counts: Array) -> tuple[Array, ...]:
    """Gives the indices of the items and of their rows, for the rows that hold a region."""
    if not call.batch:
        return 0, slice(int(counts))
    counts = counts.reshape(-1)
    items = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(items)) - (np.cumsum(counts) - counts)[items]
    return call.library.from_host(items), call.library.from_host(rows)
