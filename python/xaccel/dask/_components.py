"""The components of one chunk, which both passes of labelling start from.

A component that touches a face of the chunk may be part of a larger one, and is called a *piece*.
The others are *inner*: they are complete, so only their number in each row has to leave the chunk.
A *row* runs along x, and a chunk's rows are numbered in raster order, through all its slices.
Arrays with an element for each component are in the order of the chunk's own labels.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

import xaccel

from ._chunks import BlockInfo, Chunk, HostArray, Origin, Shape, index_in_image, origin_of, to_host
from ._stats import Table, moved, select


@dataclass(frozen=True)
class Job:
    """What to label, and how."""

    joining: dict[str, Any]  # the options of `xaccel.label` that say which neighbours join
    min_area: int
    max_area: int | None
    dtype: np.dtype[Any]
    device: Any
    by_first_pixel: bool = False
    wants_stats: bool = False

    @property
    def filters(self) -> bool:
        return self.min_area > 1 or self.max_area is not None

    def keeps(self, area: HostArray) -> HostArray:
        return (area >= self.min_area) & (
            area <= (np.inf if self.max_area is None else self.max_area)
        )


# For each axis, a chunk's first and last layer of pixels: lines in an image, planes in a volume.
Faces: TypeAlias = list[tuple[HostArray, HostArray]]


class Components(NamedTuple):
    origin: Origin
    labels: Chunk
    face_labels: Faces
    face_pixels: Faces
    rows: HostArray  # the row of the chunk in which each component starts
    is_piece: HostArray
    is_kept_inner: HostArray
    table: Table  # those columns that the job needs, in the image's coordinates

    def census(self) -> tuple[int, int, int]:
        """Counts that show cheaply whether both passes have seen the same pixels in this chunk."""
        return len(self.rows), int(self.is_piece.sum()), int(self.rows.sum())


class Survey(NamedTuple):
    """What the first pass keeps of a chunk. Its size grows with the chunk's surface."""

    origin: Origin
    shape: Shape
    census: tuple[int, int, int]
    face_pieces: Faces  # the piece at each pixel, from 0; negative for the background
    face_pixels: Faces
    inner_per_row: HostArray  # how many kept inner components start in each row
    rows: HostArray  # the row of the chunk in which each piece starts
    inner_before: HostArray  # how many kept inner components start before each piece in its row
    table: Table  # a row for each piece


def find_components(
    image: Chunk, values: Chunk | None = None, *, job: Job, block_info: BlockInfo
) -> Components:
    origin = origin_of(block_info)
    table: Table = {}
    if job.wants_stats or job.filters:
        labels, count, stats = xaccel.label_with_stats(
            image, values=values, device=job.device, **job.joining
        )
        table = moved(stats, origin) if job.wants_stats else {"area": to_host(stats["area"])}
    else:
        labels, count = xaccel.label(image, device=job.device, **job.joining)
    if job.by_first_pixel:
        index = _first_pixels(image, labels, count, job)
        index = index_in_image(index, image.shape, origin, block_info[0]["shape"])
        table["first_pixel"] = index + (job.joining["background"] is not None)

    face_labels = _faces_of(labels)
    on_face = np.zeros(count + 1, bool)
    for first, last in face_labels:
        on_face[first] = on_face[last] = True
    is_piece = on_face[1:]
    is_kept_inner = ~is_piece & job.keeps(table["area"]) if job.filters else ~is_piece
    rows = _first_rows(labels)
    return Components(
        origin, labels, face_labels, _faces_of(image), rows, is_piece, is_kept_inner, table
    )


def survey(components: Components) -> Survey:
    rows, is_piece, is_kept_inner = components.rows, components.is_piece, components.is_kept_inner
    piece_of_label = np.cumsum(np.append(False, is_piece), dtype=np.int32) - 1
    return Survey(
        components.origin,
        components.labels.shape,
        components.census(),
        [(piece_of_label[first], piece_of_label[last]) for first, last in components.face_labels],
        components.face_pixels,
        np.bincount(rows[is_kept_inner], minlength=math.prod(components.labels.shape[:-1])),
        rows[is_piece],
        count_before_in_row(is_kept_inner, rows)[is_piece],
        select(components.table, is_piece),
    )


def count_before_in_row(counts: HostArray, rows: HostArray) -> HostArray:
    """For each component, the sum of `counts` over those that start before it in the same row."""
    before = np.cumsum(counts) - counts
    per_row = np.bincount(rows)
    first_in_row = np.cumsum(per_row) - per_row
    return np.asarray(before - before[first_in_row[rows]])


def _faces_of(chunk: Chunk) -> Faces:
    # Copies, since a view would keep the whole chunk alive.
    layers = (np.moveaxis(chunk, axis, 0) for axis in range(chunk.ndim))
    return [(to_host(along[0].copy()), to_host(along[-1].copy())) for along in layers]


def _first_rows(labels: Chunk) -> HostArray:
    # Labels are in raster order, so the highest so far is the number of components that have begun.
    begun = np.maximum.accumulate(to_host(labels.max(axis=-1)).ravel())
    return np.repeat(np.arange(len(begun), dtype=np.int32), np.diff(begun, prepend=0))


def _first_pixels(image: Chunk, labels: Chunk, count: int, job: Job) -> HostArray:
    """The index in the chunk of each component's first pixel."""
    names, _ = xaccel.label(image, numbering="first_pixel", device=job.device, **job.joining)
    name_of_label = np.empty_like(names, shape=count + 1)
    name_of_label[labels] = names
    return to_host(name_of_label[1:]) - int(job.joining["background"] is not None)
