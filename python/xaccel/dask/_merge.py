"""The step between the passes: joins pieces across the seams, and hands out the labels.

A component's label is 1 plus the number of kept components whose first pixels come before its own.
Raster order runs through the *cells* of the image, a cell being one row of one chunk, and within a
cell it is the order of the chunk's own labels. So it is enough to count the components that start
in each cell. One made of pieces starts where its first piece does, which is called its *head*.

Arrays with an element for each piece run through the chunks in raster order.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import xaccel

from ._chunks import HostArray, Origin
from ._components import Job, Survey

Grid: TypeAlias = Sequence[Sequence[Survey]]


class Share(NamedTuple):
    """What a chunk needs to give its components their labels in the image."""

    piece_labels: HostArray  # 0 for a component that the area range drops
    is_kept_head: HostArray
    before_row: HostArray  # how many kept components start before each of the chunk's cells
    census: tuple[int, int, int]


class Plan(NamedTuple):
    total: np.int64
    band_starts: HostArray  # the first label of each row of chunks, and lastly total + 1
    shares: dict[Origin, Share]


class _Side(NamedTuple):
    """The line of pixels along one side of a seam, right across the image."""

    pixels: HostArray
    pieces: HostArray


def merge(grid: Grid, job: Job) -> Plan:
    surveys = [survey for band in grid for survey in band]
    spans = _spans(surveys)
    cell = _first_cells(grid)
    component = _join_pieces(grid, spans, len(cell), job)
    heads = _kept_heads(surveys, component, cell, job)

    inner = np.block([[survey.inner_per_row[:, None] for survey in band] for band in grid])
    starts = inner + np.bincount(cell[heads], minlength=inner.size).reshape(inner.shape)
    total, before = starts.sum(), _sums_before(starts)
    if total > np.iinfo(job.dtype).max:
        raise ValueError(f"dtype {job.dtype} is too narrow for the labels of {total} components")

    label_of_component = np.zeros(len(cell), job.dtype)
    label_of_component[component[heads]] = _head_labels(surveys, heads, cell, inner, job)
    is_kept_head = np.zeros(len(cell), bool)
    is_kept_head[heads] = True
    shares = {
        survey.origin: Share(
            label_of_component[component[spans[survey.origin]]],
            is_kept_head[spans[survey.origin]],
            before[survey.origin.y :, column][: len(survey.inner_per_row)].copy(),
            survey.census,
        )
        for band in grid
        for column, survey in enumerate(band)
    }
    band_starts = 1 + np.append(before[[band[0].origin.y for band in grid], 0], total)
    return Plan(total, band_starts, shares)


def _spans(surveys: list[Survey]) -> dict[Origin, slice]:
    """Where each chunk's pieces lie among all."""
    bounds = pairwise(accumulate((len(survey.rows) for survey in surveys), initial=0))
    return {survey.origin: slice(*span) for survey, span in zip(surveys, bounds, strict=True)}


def _first_cells(grid: Grid) -> HostArray:
    """The raster index of the cell in which each piece starts."""
    cells = [
        (survey.rows.astype(np.int64) + survey.origin.y) * len(band) + column
        for band in grid
        for column, survey in enumerate(band)
    ]
    return np.concatenate(cells)


def _kept_heads(
    surveys: list[Survey], component: HostArray, cell: HostArray, job: Job
) -> HostArray:
    """The heads of the components within the area range, in raster order."""
    in_order = np.argsort(cell, kind="stable")
    _, firsts = np.unique(component[in_order], return_index=True)
    heads = in_order[np.sort(firsts)]
    if not job.filters:
        return heads
    area = np.bincount(component, np.concatenate([survey.table["area"] for survey in surveys]))
    return np.compress(job.keeps(area[component[heads]]), heads)


def _head_labels(
    surveys: list[Survey], heads: HostArray, cell: HostArray, inner: HostArray, job: Job
) -> HostArray:
    if job.by_first_pixel:
        return np.concatenate([survey.table["first_pixel"] for survey in surveys])[heads]
    in_earlier_cells = _sums_before(inner).ravel()[cell[heads]]
    in_own_cell = np.concatenate([survey.inner_before for survey in surveys])[heads]
    return np.asarray(1 + np.arange(len(heads)) + in_earlier_cells + in_own_cell)


def _join_pieces(grid: Grid, spans: dict[Origin, slice], pieces: int, job: Job) -> HostArray:
    """The component that each piece belongs to, in no particular order."""
    links = [_links(*sides, job) for sides in _seams(grid, spans)]
    ends = np.hstack([np.empty((2, 0), np.int64), *links])
    graph = coo_array((np.ones(ends.shape[1], bool), ends), shape=(pieces, pieces))
    return np.asarray(connected_components(graph, directed=False)[1])


def _seams(grid: Grid, spans: dict[Origin, slice]) -> Iterator[tuple[_Side, _Side]]:
    """The two sides of each seam between chunks.

    A seam runs right across the image, so that it includes the diagonal neighbours at the chunks'
    corners.
    """

    def side(surveys: Sequence[Survey], edge: str) -> _Side:
        pixels = [getattr(survey.edge_pixels, edge) for survey in surveys]
        pieces = [getattr(s.edge_pieces, edge) + spans[s.origin].start for s in surveys]
        return _Side(np.concatenate(pixels), np.concatenate(pieces))

    for above, below in pairwise(grid):
        yield side(above, "bottom"), side(below, "top")
    for before, after in pairwise(zip(*grid, strict=True)):
        yield side(before, "right"), side(after, "left")


def _links(near: _Side, far: _Side, job: Job) -> HostArray:
    """Pairs of pieces that join at a seam, found by labelling it as an image of two rows."""
    labels, count = xaccel.label(np.stack([near.pixels, far.pixels]), device="cpu", **job.joining)
    pieces = np.stack([near.pieces, far.pieces])[labels > 0]
    labels = labels[labels > 0]
    any_piece = np.empty(count + 1, np.int64)
    any_piece[labels] = pieces
    links = np.stack([pieces, any_piece[labels]])
    return links[:, links[0] != links[1]]


def _sums_before(counts: HostArray) -> HostArray:
    return np.asarray(np.cumsum(counts).reshape(counts.shape) - counts)
