"""What the functions on regions share: their inputs in the core's types, and their counts."""

from collections.abc import Callable
from typing import TypeVar

from . import _core
from ._call import Call
from ._counts import Counts
from ._types import FLOATS, Array, name_of

_FEWEST_ROWS, _PIXELS_PER_ROW = 1024, 256  # the first guess at how many ids there are

Tables = TypeVar("Tables")


def view_ids(call: Call, name: str, array: Array) -> tuple[_core.View, str]:
    """Views a label image, and gives the type of its ids. Floats become int32."""
    dtype = name_of(array.dtype)
    if dtype in FLOATS:
        return call.view_as_int32(name, array), "int32"
    return call.view_values(array), dtype


def as_signed(call: Call, ids: Array) -> Array:
    """Views the same bits in a type that PyTorch can index, which its unsigned ones are not."""
    return ids.view(getattr(call.library.module, f"int{8 * ids.itemsize}"))


def run(call: Call, function: Callable[..., None], *arguments: object, wait: bool = True) -> Counts:
    counts = Counts(call, wait=wait)
    function(call.context, *arguments, counts.view)
    return counts


def cleared_tables(call: Call, rows: int, columns: int, dtype: str) -> tuple[Array, _core.View]:
    tables, view = call.new_tables(rows, columns, dtype)
    call.library.clear(tables)
    return tables, view


def with_enough_rows(
    call: Call, attempt: Callable[[int], tuple[Array, Tables]], channels: int = 0
) -> tuple[Array, Tables]:
    """Gives the counts and tables of `attempt(rows)`, which runs again if they had too few."""
    guess = max(
        call.pixels // _PIXELS_PER_ROW, _FEWEST_ROWS // max(call.items * max(channels, 1), 1)
    )
    rows = max(min(guess, call.pixels), 1)
    counts, tables = attempt(rows)
    most = int(counts.max(initial=0))
    if most <= rows:
        return counts, tables
    del tables
    return attempt(most)
