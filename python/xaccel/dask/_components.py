"""The components of one chunk, which both passes of labelling start from.

A component that touches the chunk's edge may be part of a larger one, and is called a *piece*. The
others are *inner*: they are complete, so only their number in each row has to leave the chunk.
Arrays with an element for each component are in the order of the chunk's own labels.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import xaccel

from ._chunks import BlockInfo, Chunk, HostArray, Origin, index_in_image, origin_of, to_host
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


class Edges(NamedTuple):
    top: HostArray
    bottom: HostArray
    left: HostArray
    right: HostArray


class Components(NamedTuple):
    origin: Origin
    labels: Chunk
    edge_labels: Edges
    edge_pixels: Edges
    rows: HostArray  # the row of the chunk in which each component starts
    is_piece: HostArray
    is_kept_inner: HostArray
    table: Table  # those columns that the job needs, in the image's coordinates

    def census(self) -> tuple[int, int, int]:
        """Counts that show cheaply whether both passes have seen the same pixels in this chunk."""
        return len(self.rows), int(self.is_piece.sum()), int(self.rows.sum())


class Survey(NamedTuple):
    """What the first pass keeps of a chunk. Its size grows with the chunk's perimeter."""

    origin: Origin
    census: tuple[int, int, int]
    edge_pieces: Edges  # the piece at each pixel, from 0; negative for the background
    edge_pixels: Edges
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
        width = block_info[0]["shape"][1]
        table["first_pixel"] = _first_pixels(image, labels, count, job, origin, width)

    edge_labels = _edges_of(labels)
    on_edge = np.zeros(count + 1, bool)
    on_edge[np.concatenate(edge_labels)] = True
    is_piece = on_edge[1:]
    is_kept_inner = ~is_piece & job.keeps(table["area"]) if job.filters else ~is_piece
    rows = _first_rows(labels)
    return Components(
        origin, labels, edge_labels, _edges_of(image), rows, is_piece, is_kept_inner, table
    )


def survey(components: Components) -> Survey:
    rows, is_piece, is_kept_inner = components.rows, components.is_piece, components.is_kept_inner
    piece_of_label = np.cumsum(np.append(False, is_piece), dtype=np.int32) - 1
    return Survey(
        components.origin,
        components.census(),
        Edges(*(piece_of_label[labels] for labels in components.edge_labels)),
        components.edge_pixels,
        np.bincount(rows[is_kept_inner], minlength=len(components.labels)),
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


def _edges_of(chunk: Chunk) -> Edges:
    # Copies, since a view would keep the whole chunk alive.
    return Edges(
        *(to_host(edge.copy()) for edge in (chunk[0], chunk[-1], chunk[:, 0], chunk[:, -1]))
    )


def _first_rows(labels: Chunk) -> HostArray:
    # Labels are in raster order, so the highest so far is the number of components that have begun.
    begun = np.maximum.accumulate(to_host(labels.max(axis=1)))
    return np.repeat(np.arange(len(begun), dtype=np.int32), np.diff(begun, prepend=0))


def _first_pixels(
    image: Chunk, labels: Chunk, count: int, job: Job, origin: Origin, image_width: int
) -> HostArray:
    """Each component's label in the image under first-pixel numbering, were it complete."""
    names, _ = xaccel.label(image, numbering="first_pixel", device=job.device, **job.joining)
    name_of_label = np.empty_like(names, shape=count + 1)
    name_of_label[labels] = names
    base = int(job.joining["background"] is not None)
    index = to_host(name_of_label[1:]) - base
    return np.asarray(index_in_image(index, image.shape[1], origin, image_width) + base)
