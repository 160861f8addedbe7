"""Labels with statistics: the tables' columns, and how much room they get.

The core needs a table's height before the count is known, and gives all items of a batch the same.
Too low a guess costs a second pass.
"""

import functools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from . import _core
from ._call import Call
from ._tables import CENTROIDS, COVARIANCES, Layout, Table, Tables, wastes_rows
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
_expected_rows = (
    0  # a slowly fading maximum of what recent calls needed; a guess, so it has no lock
)


class Labelling(NamedTuple):
    """The arguments of `_core.label` that come before the counts and the tables."""

    context: _core.Context
    image: _core.View
    values: _core.View | None
    options: Arguments
    labels: _core.View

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
    rows = max(_MIN_ROWS, min(2 * _expected_rows, call.pixels + 1))
    while True:
        tables = Tables(call, layout, rows)
        count = _core.label(*labelling, None, **tables.views)
        if count < rows:
            break
        rows = count + 1
    _expected_rows = max(count, _expected_rows * 7 // 8)
    return count, tables.columns(range(1, count + 1))


def measure_batch(call: Call, labelling: Labelling) -> tuple[Array, Mapping[str, Array]]:
    """Labels a batch, and gives its counts and one table for all its items."""
    global _expected_rows
    layout = _layout(call.is_volume, labelling.values is not None)
    items = max(math.prod(call.batch), 1)
    rows = max(_MIN_ROWS, 2 * _expected_rows) // items
    rows = min(max(rows, _MIN_ROWS_PER_ITEM), call.pixels + 1)
    records, records_view = call.records(2, "int32", on_host=True)
    counts = records[..., 0]
    tables = Tables(call, layout, rows, items)
    largest = _core.label(*labelling, records_view, **tables.views)
    needed = items * (largest + 1)
    if largest < rows:
        columns = tables.gathered_columns(counts)
    else:
        del tables
        columns = _measure_again(call, labelling, layout, counts.flatten(), records_view)
    if wastes_rows(needed, counts):
        needed = 0  # one crowded item must not make later calls ask for that much
    _expected_rows = max(needed, _expected_rows * 7 // 8)
    return call.library.from_host(counts), columns


def _measure_again(
    call: Call, labelling: Labelling, layout: Layout, counts: Array, records: _core.View
) -> Mapping[str, Array]:
    """Measures a batch whose counts are known, in parts if they are very unequal."""
    parts = []
    for first, stop in _even_parts(counts, 0, len(counts)):
        items, own_counts = stop - first, counts[first:stop]
        tables = Tables(call, layout, int(own_counts.max()) + 1, items)
        _core.label(*labelling.of_items(first, items), records.items(first, items), **tables.views)
        columns = tables.gathered_columns(own_counts, first)
        if items == len(counts):
            return columns
        parts.append(dict(columns))  # which lets go of this part's tables
    join = call.library.module.concatenate
    return {name: join([part.pop(name) for part in parts]) for name in list(parts[0])}


def _even_parts(counts: Array, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """Halves a range of items until each part's tables are in proportion to the whole result."""
    if wastes_rows((stop - first) * (int(counts[first:stop].max()) + 1), counts):
        middle = (first + stop) // 2
        yield from _even_parts(counts, first, middle)
        yield from _even_parts(counts, middle, stop)
    else:
        yield first, stop


@functools.cache
def _layout(is_volume: bool, has_values: bool) -> Layout:
    tables = {
        name: Table(columns + _MORE_IN_VOLUMES[name] * is_volume, of_floats)
        for name, (columns, of_floats) in _IMAGE_TABLES.items()
    }
    return Layout(labelled=True, **tables, **({"intensity": _INTENSITY} if has_values else {}))
