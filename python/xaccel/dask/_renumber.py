"""The second pass: a chunk's labels and statistics, as they are in the whole image."""

from typing import Any, NamedTuple

import numpy as np

from ._chunks import Chunk, HostArray
from ._components import Components, Survey, count_before_in_row
from ._merge import Plan
from ._stats import Table, concatenate, joined, select


class Renumbered(NamedTuple):
    components: Components
    labels: HostArray  # each component's label in the image


def renumber(components: Components, plan: Plan) -> Renumbered:
    share, rows, is_piece = plan.shares[components.origin], components.rows, components.is_piece
    if components.census() != share.census:
        raise ValueError("image must give the same pixels each time it is computed: persist it")

    if "first_pixel" in components.table:
        labels = components.table["first_pixel"].astype(share.piece_labels.dtype)
    else:
        starts_here = components.is_kept_inner.copy()
        starts_here[is_piece] = share.is_kept_head
        place = 1 + share.before_row[rows] + count_before_in_row(starts_here, rows)
        labels = np.where(starts_here, place, 0).astype(share.piece_labels.dtype)
    labels[is_piece] = share.piece_labels
    return Renumbered(components, labels)


def relabelled(chunk: Renumbered) -> Chunk:
    own_labels = chunk.components.labels
    return np.asarray(np.insert(chunk.labels, 0, 0), like=own_labels)[own_labels]


def inner_table(chunk: Renumbered, types: dict[str, Any]) -> Table:
    table = chunk.components.table | {"label": chunk.labels}
    keep = chunk.components.is_kept_inner
    return {name: table[name][keep].astype(dtype, copy=False) for name, dtype in types.items()}


def joined_table(surveys: list[Survey], plan: Plan, values_are_integers: bool) -> Table:
    """The statistics of all components that are made of pieces."""
    tables = [
        survey.table | {"label": plan.shares[survey.origin].piece_labels} for survey in surveys
    ]
    return joined(concatenate(tables), values_are_integers)


def band_table(inner: list[Table], of_pieces: Table, band_starts: HostArray, band: int) -> Table:
    """The statistics of the components that start in one band, in the labels' order."""
    first, end = band_starts[band : band + 2]
    parts = [*inner, select(of_pieces, slice(*np.searchsorted(of_pieces["label"], [first, end])))]
    table = {name: np.empty(end - first, column.dtype) for name, column in inner[0].items()}
    for part in parts:
        rows = part["label"].astype(np.int64) - first
        for name, column in table.items():
            column[rows] = part[name]
    return table
