"""Labels with statistics: the tables' columns, and how much room they get.

The core needs a table's height before the count is known, and gives all items of a batch the same.
Unless the caller gives a capacity, it is a guess, and too low a one costs a second pass.
"""

import functools
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from . import _core
from ._call import Call
from ._counts import Counts
from ._tables import CENTROIDS, COVARIANCES, WASTE_FACTOR, Layout, Table, Tables
from ._types import Arguments, Array

_IMAGE_TABLES = {
    "stats": Table(("left", "top", "width", "height", "area"), of_floats=False),
    "centroids": CENTROIDS,
    "covariances": COVARIANCES,
}
_MORE_IN_VOLUMES = {
    "stats": ("front", "depth"),
    "centroids": ("centroid_z",),
    "covariances": ("covariance_xz", "covariance_yz", "covariance_zz"),
}
_INTENSITY = Table(("intensity_min", "intensity_max", "intensity_mean"))

_MIN_ROWS, _MIN_ROWS_PER_ITEM = 1024, 4
_HEADROOM = 2  # a guess is this many times what was needed
_NEGLIGIBLE_BATCH_ROWS = 2**18  # some 30 MB
# A slowly fading maximum of what recent calls needed. It is only a guess, so it has no lock.
_expected_rows = 0


class Labelling(NamedTuple):
    """The arguments of `_core.label` that come before the counts and the tables."""

    context: _core.Context
    image: _core.View
    values: _core.View | None
    options: Arguments
    labels: _core.View

    def run(self, counts: _core.View | None, tables: Tables) -> int:
        context, image, values, options, labels = self
        return _core.label(context, image, values, options, labels, counts, **tables.views)

    def of_items(self, first: int, count: int) -> "Labelling":
        return self._replace(
            image=self.image.items(first, count),
            values=self.values and self.values.items(first, count),
            labels=self.labels.items(first, count),
        )


def measure_one(call: Call, labelling: Labelling) -> tuple[int, Mapping[str, Array]]:
    """Labels an image or a volume, and gives its count and its table."""
    global _expected_rows
    layout = _layout(call.is_volume, labelling.values is not None)
    rows = max(_MIN_ROWS, min(_HEADROOM * _expected_rows, call.pixels + 1))
    while True:
        tables = Tables(call, layout, rows)
        count = labelling.run(None, tables)
        if count < rows:
            break
        rows = count + 1
    _expected_rows = max(count, _expected_rows * 7 // 8)
    return count, tables.columns(range(1, count + 1))


def measure_up_to(
    call: Call, labelling: Labelling, capacity: int, *, may_fail: bool
) -> tuple[Array, Mapping[str, Array]]:
    """Labels any input without waiting, and gives its counts and `capacity` rows for each item."""
    layout = _layout(call.is_volume, labelling.values is not None)
    tables, counts = Tables(call, layout, capacity + 1, call.items or 1), Counts(call, wait=False)
    tables.clear()
    labelling.run(counts.view, tables)
    count, labels = counts.result(may_fail=may_fail), call.library.arange(1, capacity + 1)
    return count, {"label": labels * (labels <= count[..., None])} | tables.stacked(call.batch, 1)


def measure_batch(call: Call, labelling: Labelling) -> tuple[Array, Mapping[str, Array]]:
    """Labels a batch, and gives its counts and one table for all its items."""
    global _expected_rows
    layout = _layout(call.is_volume, labelling.values is not None)
    items = call.items or 1
    rows = max(_MIN_ROWS, _HEADROOM * _expected_rows) // items
    rows = min(max(rows, _MIN_ROWS_PER_ITEM), call.pixels + 1)
    records, records_view = call.records(2, "int32", on_host=True)
    counts = records[..., 0]
    tables = Tables(call, layout, rows, items)
    labelling.run(records_view, tables)
    largest, total = _core.tally(records_view)

    # An item's table has a row for the background too.
    affordable = max(WASTE_FACTOR * (total + items), _NEGLIGIBLE_BATCH_ROWS)
    if largest < rows:
        columns = tables.gathered_columns(counts, at_once=rows * items > _HEADROOM * affordable)
    else:
        del tables
        parts = list(_parts(counts.flatten(), 0, affordable))
        columns = _measure_again(call, labelling, layout, parts, records_view)
    # One crowded item must not make later calls ask for as much room in every item.
    needed = items * (largest + 1)
    _expected_rows = max(needed if needed <= affordable else total, _expected_rows * 7 // 8)
    return call.library.from_host(counts), columns


def _parts(counts: Array, first: int, most_rows: int) -> Iterator[tuple[int, Array]]:
    """Halves a batch until the tables of each part fit. Gives each one's first item and counts."""
    if len(counts) * (int(counts.max()) + 1) <= most_rows:
        yield first, counts
    else:
        half = len(counts) // 2
        yield from _parts(counts[:half], first, most_rows)
        yield from _parts(counts[half:], first + half, most_rows)


def _measure_again(
    call: Call,
    labelling: Labelling,
    layout: Layout,
    parts: list[tuple[int, Array]],
    records: _core.View,
) -> Mapping[str, Array]:
    """Measures the parts of a batch in turn, each with the room that its counts call for."""

    def measure(first: int, counts: Array) -> Mapping[str, Array]:
        items = len(counts)
        tables = Tables(call, layout, int(counts.max()) + 1, items)
        labelling.of_items(first, items).run(records.items(first, items), tables)
        return tables.gathered_columns(counts, first, at_once=len(parts) > 1)

    first, *others = (measure(*part) for part in parts)
    if not others:
        return first
    join = call.library.module.concatenate
    return {name: join([table[name] for table in (first, *others)]) for name in first}


@functools.cache
def _layout(is_volume: bool, has_values: bool) -> Layout:
    tables = {
        name: Table(columns + _MORE_IN_VOLUMES[name] * is_volume, of_floats)
        for name, (columns, of_floats) in _IMAGE_TABLES.items()
    }
    return Layout(labelled=True, **tables, **({"intensity": _INTENSITY} if has_values else {}))
