"""Statistics of whole components, from those of their parts in each chunk.

The core divides exact integer sums (src/label/maths/sums.h):

    centroid = Σx / n        covariance = (n Σxy − Σx Σy) / n²        mean = Σv / n

A double is precise enough to give those sums back by rounding, if a chunk's pixels times the square
of its longest side are at most 2⁵². They are then added as integers and divided as the core does,
which gives the same bits.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np

from ._chunks import Chunk, HostArray, Origin, to_host

Table: TypeAlias = dict[str, HostArray]

_BOX = {"x": ("left", "width"), "y": ("top", "height"), "z": ("front", "depth")}


def select(table: Table, rows: HostArray | slice) -> Table:
    return {name: column[rows] for name, column in table.items()}


def concatenate(tables: Sequence[Table]) -> Table:
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def moved(stats: Mapping[str, Chunk], origin: Origin) -> Table:
    """A chunk's statistics, on the host and in the image's coordinates."""
    table = {name: to_host(column) for name, column in stats.items()}
    area = table["area"].astype(np.int64)
    for axis, offset in zip(_axes_of(table), reversed(origin), strict=True):
        start, _ = _BOX[axis]
        table[start] = table[start].astype(np.int64) + offset
        table[f"centroid_{axis}"] = (_coordinate_sums(table, axis) + area * offset) / area
    return table


def joined(pieces: Table, values_are_integers: bool) -> Table:
    """One row for each label, in order, from rows that share labels. Label 0 is left out."""
    order = np.argsort(pieces["label"], kind="stable")
    pieces = select(pieces, order[pieces["label"][order] > 0])
    labels, groups = np.unique(pieces["label"], return_index=True)
    area = np.add.reduceat(pieces["area"], groups, dtype=np.int64)

    table = {"label": labels, "area": area}
    table |= _joined_boxes(pieces, groups) | _joined_moments(pieces, groups, area)
    if "intensity_mean" in pieces:
        table |= _joined_intensities(pieces, groups, area, values_are_integers)
    return table


def _axes_of(table: Table) -> str:
    return "xyz" if "depth" in table else "xy"


def _joined_boxes(pieces: Table, groups: HostArray) -> Table:
    table = {}
    for start, size in (_BOX[axis] for axis in _axes_of(pieces)):
        table[start] = np.minimum.reduceat(pieces[start], groups)
        table[size] = np.maximum.reduceat(pieces[start] + pieces[size], groups) - table[start]
    return table


def _joined_moments(pieces: Table, groups: HostArray, area: HostArray) -> Table:
    # Products of sums outgrow 64 bits, so these arrays hold Python's integers.
    n, axes = area.astype(object), _axes_of(pieces)
    parts = {axis: _coordinate_sums(pieces, axis).astype(object) for axis in axes}
    sums = {axis: np.add.reduceat(parts[axis], groups) for axis in axes}

    table = {f"centroid_{axis}": sums[axis].astype(float) / area for axis in axes}
    for a, b in combinations_with_replacement(axes, 2):
        name = f"covariance_{a}{b}"
        products = _product_sums(pieces[name], pieces["area"], parts[a] * parts[b])
        numerator = n * np.add.reduceat(products, groups) - sums[a] * sums[b]
        table[name] = _to_float_by_halves(numerator) / (n * n).astype(float)
    return table


def _joined_intensities(
    pieces: Table, groups: HostArray, area: HostArray, values_are_integers: bool
) -> Table:
    totals = pieces["intensity_mean"] * pieces["area"]
    if values_are_integers:
        totals = np.rint(totals)
    with np.errstate(invalid="ignore"):  # NaN, also from ∞ − ∞, is a result like any other
        return {
            "intensity_min": np.minimum.reduceat(pieces["intensity_min"], groups),
            "intensity_max": np.maximum.reduceat(pieces["intensity_max"], groups),
            "intensity_mean": np.add.reduceat(totals, groups) / area,
        }


def _coordinate_sums(table: Table, axis: str) -> HostArray:
    return np.asarray(np.rint(table[f"centroid_{axis}"] * table["area"]), np.int64)


def _product_sums(covariance: HostArray, area: HostArray, product_of_sums: HostArray) -> HostArray:
    """Σxy = n · covariance + Σx Σy / n, with the large whole part of the quotient kept exact."""
    n = area.astype(object)
    rest = area * covariance + (product_of_sums % n).astype(float) / area
    return np.asarray(product_of_sums // n + np.frompyfunc(round, 1, 1)(rest))


def _to_float_by_halves(integers: HostArray) -> HostArray:
    """Converts as src/core/moments.h does: each 64-bit half of the magnitude, then their sum."""
    size: HostArray = abs(integers)
    rounded = (size >> 64).astype(float) * 2.0**64 + (size % 2**64).astype(float)
    return np.asarray(np.where(integers < 0, -rounded, rounded))
