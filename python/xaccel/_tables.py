"""The core's tables, laid out in one array and given to the user as columns by name."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, NoReturn

from . import _core
from ._call import Call
from ._libraries import HOST
from ._types import Array, name_of

_WORD = 8  # bytes for each cell of a table, whether float64 or int32
_WASTE_FACTOR, _NEGLIGIBLE_ROWS = 4, 1024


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
    """Room for `rows` rows of a layout. The core fills them through `views`."""

    def __init__(self, call: Call, layout: Layout, rows: int) -> None:
        self._library, self._layout, self._rows = call.library, layout, rows
        self._words, view = call.new("float64", (layout.width * rows,))
        self.views: dict[str, _core.View] = {}
        for name, start, width, of_floats in layout.tables:
            self.views[name] = view.table(start * rows * _WORD, rows, width, of_floats)

    def columns(self, rows: range) -> Mapping[str, Array]:
        """Views some rows, or copies them if the views would keep far more memory alive."""
        columns = _Columns(self, self._layout.names, rows)
        if self._rows > _WASTE_FACTOR * max(len(rows), _NEGLIGIBLE_ROWS):
            copy = self._library.packed_copy
            return {name: copy(column, name_of(column.dtype)) for name, column in columns.items()}
        return dict(columns) if self._library.gpu == HOST else columns

    def column(self, name: str, rows: range) -> Array:
        if name not in self._layout.places:
            return self._library.arange(rows.start, rows.stop)
        start, width, of_floats, index = self._layout.places[name]
        cells = self._words if of_floats else self._words.view(self._library.module.int32)
        first = start * self._rows * _WORD // cells.itemsize + index
        return cells[first + rows.start * width : first + rows.stop * width : width]


class _Columns(Mapping[str, Array]):
    """Columns on a GPU, each made when first read: making all takes longer than the GPU's work."""

    def __init__(self, tables: Tables, names: tuple[str, ...], rows: range) -> None:
        self._tables, self._rows = tables, rows
        self._made: dict[str, Array] = dict.fromkeys(names)

    def __getitem__(self, name: str) -> Array:
        if self._made[name] is None:
            self._made[name] = self._tables.column(name, self._rows)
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
