"""The step between the passes: joins pieces across the seams, and hands out the labels.

A component's label is 1 plus the number of kept components whose first pixels come before its own.
Raster order runs through the *cells* of the image, a cell being one row of one chunk, and within a
cell it is the order of the chunk's own labels. So it is enough to count the components that start
in each cell. One made of pieces starts where its first piece does, which is called its *head*.
The chunks that begin at one place along the first axis are a *band*, whose labels form a range.

The surveys, and arrays with an element for each piece, run through the chunks in raster order.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import xaccel

from ._chunks import HostArray, Origin, Shape, index_in_image
from ._components import Job, Survey


class Share(NamedTuple):
    """What a chunk needs to give its components their labels in the image."""

    piece_labels: HostArray  # 0 for a component that the area range drops
    is_kept_head: HostArray
    before_row: HostArray  # how many kept components start before each of the chunk's cells
    census: tuple[int, int, int]


class Plan(NamedTuple):
    total: np.int64
    band_starts: HostArray  # the first label of each band, and lastly total + 1
    shares: dict[Origin, Share]


class _Side(NamedTuple):
    """The layer of pixels along one side of a seam, right across the image."""

    pixels: HostArray
    pieces: HostArray


class _Cells:
    """The cells as an array: the image's shape, but with one element for each chunk along x."""

    def __init__(self, surveys: Sequence[Survey]) -> None:
        lefts = sorted({survey.origin[-1] for survey in surveys})
        self._column_at = {left: column for column, left in enumerate(lefts)}
        self.shape = *_image_shape(surveys)[:-1], len(lefts)

    def of_chunk(self, survey: Survey) -> tuple[slice | int, ...]:
        return *_slices_of(survey)[:-1], self._column_at[survey.origin[-1]]

    def of_pieces(self, survey: Survey) -> HostArray:
        """The raster index of the cell in which each of a chunk's pieces starts."""
        rows = index_in_image(survey.rows, survey.shape[:-1], survey.origin[:-1], self.shape[:-1])
        return np.asarray(rows * self.shape[-1] + self._column_at[survey.origin[-1]])


def merge(surveys: Sequence[Survey], job: Job) -> Plan:
    spans, cells = _spans(surveys), _Cells(surveys)
    cell = np.concatenate([cells.of_pieces(survey) for survey in surveys])
    component = _join_pieces(surveys, spans, len(cell), job)
    heads = _kept_heads(surveys, component, cell, job)

    inner = np.empty(cells.shape, np.int64)
    for survey in surveys:
        inner[cells.of_chunk(survey)] = survey.inner_per_row.reshape(survey.shape[:-1])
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
            before[cells.of_chunk(survey)].flatten(),
            survey.census,
        )
        for survey in surveys
    }
    bands = sorted({survey.origin[0] for survey in surveys})
    band_starts = 1 + np.append(before.reshape(len(before), -1)[bands, 0], total)
    return Plan(total, band_starts, shares)


def _spans(surveys: Sequence[Survey]) -> dict[Origin, slice]:
    """Where each chunk's pieces lie among all."""
    bounds = pairwise(accumulate((len(survey.rows) for survey in surveys), initial=0))
    return {survey.origin: slice(*span) for survey, span in zip(surveys, bounds, strict=True)}


def _slices_of(survey: Survey) -> list[slice]:
    """Where a chunk lies in the image."""
    return [slice(at, at + side) for at, side in zip(survey.origin, survey.shape, strict=True)]


def _image_shape(surveys: Sequence[Survey]) -> Shape:
    return tuple(part.stop for part in _slices_of(surveys[-1]))


def _kept_heads(
    surveys: Sequence[Survey], component: HostArray, cell: HostArray, job: Job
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
    surveys: Sequence[Survey], heads: HostArray, cell: HostArray, inner: HostArray, job: Job
) -> HostArray:
    if job.by_first_pixel:
        return np.concatenate([survey.table["first_pixel"] for survey in surveys])[heads]
    in_earlier_cells = _sums_before(inner).ravel()[cell[heads]]
    in_own_cell = np.concatenate([survey.inner_before for survey in surveys])[heads]
    return np.asarray(1 + np.arange(len(heads)) + in_earlier_cells + in_own_cell)


def _join_pieces(
    surveys: Sequence[Survey], spans: dict[Origin, slice], pieces: int, job: Job
) -> HostArray:
    """The component that each piece belongs to, in no particular order."""
    links = [_links(*sides, job) for sides in _seams(surveys, spans)]
    ends = np.hstack([np.empty((2, 0), np.int64), *links])
    graph = coo_array((np.ones(ends.shape[1], bool), ends), shape=(pieces, pieces))
    return np.asarray(connected_components(graph, directed=False)[1])


def _seams(surveys: Sequence[Survey], spans: dict[Origin, slice]) -> Iterator[tuple[_Side, _Side]]:
    """The two sides of each seam between chunks.

    A seam runs right across the image, so that it includes the diagonal neighbours at the chunks'
    edges and corners.
    """
    shape = _image_shape(surveys)

    def side(chunks: list[Survey], axis: int, end: int) -> _Side:
        across = shape[:axis] + shape[axis + 1 :]
        pixels = np.empty(across, chunks[0].face_pixels[axis][end].dtype)
        pieces = np.empty(across, np.int64)
        for chunk in chunks:
            where = tuple(part for i, part in enumerate(_slices_of(chunk)) if i != axis)
            pixels[where] = chunk.face_pixels[axis][end]
            pieces[where] = chunk.face_pieces[axis][end]
            pieces[where] += spans[chunk.origin].start
        return _Side(pixels, pieces)

    for axis in range(len(shape)):
        layers = defaultdict(list)  # of chunks, which raster order meets from the first to the last
        for survey in surveys:
            layers[survey.origin[axis]].append(survey)
        for before, after in pairwise(layers.values()):
            yield side(before, axis, -1), side(after, axis, 0)


def _links(near: _Side, far: _Side, job: Job) -> HostArray:
    """Pairs of pieces that join at a seam, found by labelling its two layers as one image."""
    labels, count = xaccel.label(np.stack([near.pixels, far.pixels]), device="cpu", **job.joining)
    pieces = np.stack([near.pieces, far.pieces])[labels > 0]
    labels = labels[labels > 0]
    any_piece = np.empty(count + 1, np.int64)
    any_piece[labels] = pieces
    links = np.stack([pieces, any_piece[labels]])
    is_new = np.diff(links, prepend=-1).any(axis=0)  # a run of pixels repeats one link
    return links[:, is_new & (links[0] != links[1])]


def _sums_before(counts: HostArray) -> HostArray:
    return np.asarray(np.cumsum(counts).reshape(counts.shape) - counts)
