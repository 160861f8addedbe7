"""The core's tables, laid out in one array and given to the user as columns by name."""

from collections.abc import Mapping
from typing import NamedTuple

from . import _core
from ._call import Call
from ._types import Array, name_of


class Table(NamedTuple):
    columns: tuple[str, ...]
    of_floats: bool = True  # float64, or else int32


CENTROIDS = Table(("centroid_x", "centroid_y"))
COVARIANCES = Table(("covariance_xx", "covariance_xy", "covariance_yy"))

_WORD = 8
_WASTE_FACTOR, _NEGLIGIBLE_ROWS = 4, 1024


class Tables:
    """Tables of one height. `views` has them by the names of the core's outputs."""

    def __init__(self, call: Call, tables: Mapping[str, Table], rows: int) -> None:
        self._library = call.library
        self._rows = rows
        words = sum(len(table.columns) for table in tables.values()) * rows
        floats, view = call.new("float64", (words,))
        integers = floats.view(call.library.module.int32)

        self.views: dict[str, _core.View] = {}
        self._places: list[tuple[Array, int, tuple[str, ...]]] = []
        word = 0
        for name, (columns, of_floats) in tables.items():
            self.views[name] = view.table(word * _WORD, rows, len(columns), of_floats)
            self._places.append(
                (floats, word, columns) if of_floats else (integers, 2 * word, columns)
            )
            word += len(columns) * rows

    def columns(self, first_row: int, count: int) -> dict[str, Array]:
        """Views `count` rows, or copies them if the views would keep far more memory alive."""
        result = {}
        for array, start, columns in self._places:
            step = len(columns)
            start += first_row * step
            for index, column in enumerate(columns, start):
                result[column] = array[index : index + count * step : step]
        if self._rows <= _WASTE_FACTOR * max(count, _NEGLIGIBLE_ROWS):
            return result
        copy = self._library.packed_copy
        return {name: copy(column, name_of(column.dtype)) for name, column in result.items()}
