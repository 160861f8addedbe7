"""The core's tables, laid out in one array and given to the user as columns by name."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from . import _core
from ._call import Call
from ._libraries import HOST, Library, Place, locator_for
from ._types import Array, name_of

_WORD = 8  # bytes for each cell of a table, whether float64 or int32
_NEGLIGIBLE_ROWS = 1024
WASTE_FACTOR = 4  # tables may have this many times the rows that are used


def is_wasteful(rows: int, used: int) -> bool:
    """Whether views of the used rows of a table would keep far more memory alive."""
    return rows > WASTE_FACTOR * max(used, _NEGLIGIBLE_ROWS)


class Table(NamedTuple):
    columns: tuple[str, ...]
    of_floats: bool = True  # float64, or else int32


CENTROIDS = Table(("centroid_x", "centroid_y"))
COVARIANCES = Table(("covariance_xx", "covariance_xy", "covariance_yy"))


class Layout:
    """Where several tables lie in one array: one after another, with _WORD bytes for each cell.

    The tables are named as the core's outputs. If `labelled`, the column "label" comes first. It
    takes no room, since it is each row's number.
    """

    def __init__(self, *, labelled: bool, **tables: Table) -> None:
        self.width = 0
        self.tables: list[tuple[str, int, int, bool]] = []
        self.places: dict[str, tuple[int, int, bool, int]] = {}
        for name, (columns, of_floats) in tables.items():
            shape = self.width, len(columns), of_floats
            self.tables.append((name, *shape))
            self.places |= {column: (*shape, index) for index, column in enumerate(columns)}
            self.width += len(columns)
        self.names = ("label",) * labelled + tuple(self.places)


class Tables:
    """Room for `rows` rows of a layout, for each of `items`. The core fills it through `views`."""

    def __init__(self, call: Call, layout: Layout, rows: int, items: int = 1) -> None:
        self._library, self._layout = call.library, layout
        self._rows_per_item, self._rows = rows, rows * items
        self._words, view = call.new("float64", (layout.width * self._rows,))
        self.views: dict[str, _core.View] = {}
        for name, start, width, of_floats in layout.tables:
            self.views[name] = view.table(start * self._rows * _WORD, items, rows, width, of_floats)

    def clear(self) -> None:
        """Makes the rows 0 that the core will leave alone."""
        self._library.clear(self._words)

    def stacked(self, batch: tuple[int, ...], first_row: int) -> dict[str, Array]:
        """Views each item's rows from `first_row` on, along a last axis after those of `batch`."""
        rows, shape = range(math.prod(batch) * self._rows_per_item), (*batch, self._rows_per_item)
        return {
            name: self._column(name, rows).reshape(shape)[..., first_row:]
            for name in self._layout.places
        }

    def columns(self, rows: range) -> Mapping[str, Array]:
        """Views some rows, or copies them if the views would keep far more memory alive."""
        columns = _Columns(self._layout.names, self._column, rows)
        if is_wasteful(self._rows, len(rows)):
            copy = self._library.packed_copy
            return {name: copy(column, name_of(column.dtype)) for name, column in columns.items()}
        return dict(columns) if self._library.gpu == HOST else columns

    def gathered_columns(
        self, counts: Array, first_item: int = 0, *, at_once: bool
    ) -> Mapping[str, Array]:
        """Joins rows 1 … count of each item's table, under a further column "item".

        `counts` is NumPy's, and must not change. The items are numbered from `first_item`.
        Columns that are made `at_once` do not keep these tables alive.
        """
        rows = _RowsOfItems(self._library, counts, first_item)
        columns = _Columns(("item", *self._layout.names), self._gathered_column, rows)
        return dict(columns) if at_once or self._library.gpu == HOST else columns

    def _column(self, name: str, rows: range) -> Array:
        if name not in self._layout.places:
            with self._library.on_device():
                return self._library.arange(rows.start, rows.stop)
        start, width, of_floats, index = self._layout.places[name]
        cells = self._words if of_floats else self._words.view(self._library.module.int32)
        first = start * self._rows * _WORD // cells.itemsize + index
        return cells[first + rows.start * width : first + rows.stop * width : width]

    def _gathered_column(self, name: str, rows: "_RowsOfItems") -> Array:
        with self._library.on_device():
            stream = locator_for(self._words.__class__)(self._words)
            items, labels, places = rows.find(self._rows_per_item, stream)
            if name == "item":
                return self._library.packed_copy(items + rows.first_item, "int32")
            return labels if name == "label" else self._column(name, range(self._rows))[places]


class _RowsOfItems:
    """Where the rows of a batch's one table lie among the tables of its items."""

    def __init__(self, library: Library, counts: Array, first_item: int) -> None:
        self._library, self._counts, self.first_item = library, counts, first_item
        self._found: dict[Place, tuple[Array, Array, Array]] = {}

    def find(self, rows_per_item: int, stream: Place) -> tuple[Array, Array, Array]:
        """Gives each row's item, label and place, computed on the device when first asked.

        `stream` is the current one. Each computes its own, since another's may not be ready.
        """
        if stream not in self._found:
            starts = np.insert(np.cumsum(self._counts, dtype=np.int32), 0, 0)
            rows = self._library.arange(0, int(starts[-1]))
            starts = self._library.from_host(starts)
            items = self._library.module.searchsorted(starts, rows, side="right") - 1
            labels = rows - starts[items] + 1
            self._found[stream] = items, labels, items * rows_per_item + labels
        return self._found[stream]


class _Columns(Mapping[str, Array]):
    """Columns on a GPU, each made when first read: making all takes longer than the GPU's work."""

    def __init__(self, names: tuple[str, ...], make: Callable[[str, Any], Array], rows: object):
        self._make, self._rows = make, rows
        self._made: dict[str, Array] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> Array:
        if self._made[name] is None:
            self._made[name] = self._make(name, self._rows)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

    def __array__(self, *_: object, **__: object) -> NoReturn:
        # Without this, pandas would make a table of the names.
        raise TypeError("the columns are on a GPU: copy each to the host with get() or cpu()")
