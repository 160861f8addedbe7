"""Connected components, in two passes over the chunks.

The first pass labels each chunk, and keeps only a survey of its faces. One task merges the surveys
into a plan. The second pass reads and labels each chunk again, and renumbers it by the plan.
"""

import math
import operator
from dataclasses import replace
from typing import Any, Literal

import dask.array as da
import numpy as np
from dask.delayed import Delayed, delayed

import xaccel

from .._types import Device, DType, SpatialDims, require_type
from ._chunks import (
    check_image,
    chunked_like,
    integer_type_for,
    meta_like,
    meta_of_records,
    sample_of,
    without_empty_chunks,
)
from ._components import Job, find_components, survey
from ._merge import merge
from ._renumber import band_table, inner_table, joined_table, relabelled, renumber
from ._reread import reread


def label(
    image: da.Array,
    *,
    spatial_dims: SpatialDims = None,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    numbering: Literal["consecutive", "first_pixel"] = "consecutive",
    min_area: int = 0,
    max_area: int | None = None,
    dtype: DType = None,
    device: Device = "auto",
) -> tuple[da.Array, da.Array]:
    """Labels the connected components like `xaccel.label`, with the same options.

    The image is computed twice, so that it never has to be in memory as a whole.

    Args:
        dtype: By default int32, or int64 if an image of this size could need it. Either may be
            asked for, as may uint16. Labels that do not fit raise a `ValueError` once computed.

    Returns:
        The labels, chunked like the image, and their count as an array of no dimensions.
    """
    check_image(image, spatial_dims)
    joining = _joining(connectivity, by_value, background)
    areas = _areas_for_checking(min_area, max_area)
    xaccel.label(sample_of(image), numbering=numbering, device="cpu", **joining, **areas)

    by_first_pixel = numbering == "first_pixel"
    if by_first_pixel:
        label_type = _first_pixel_type(dtype, image.size - (background is None))
    else:
        label_type = _label_type(dtype, _most_components(image, joining, min_area))
    if image.size == 0:
        return image.astype(label_type), da.zeros((), np.int64)
    job = Job(joining, min_area, max_area, label_type, device, by_first_pixel=by_first_pixel)
    passes = _Passes(job, image)
    return passes.labels(), passes.count()


def label_with_stats(
    image: da.Array,
    *,
    values: da.Array | None = None,
    spatial_dims: SpatialDims = None,
    connectivity: int = 8,
    by_value: bool = False,
    background: float | None = 0,
    min_area: int = 0,
    max_area: int | None = None,
    dtype: DType = None,
    device: Device = "auto",
) -> tuple[da.Array, da.Array, dict[str, da.Array]]:
    """Labels like `label`, and measures the components like `xaccel.label_with_stats`.

    The statistics take a pass of their own over the image and the values.

    Returns:
        The labels, their count, and a dict of columns, whose length is unknown until computed.
        Integer columns are int64 if the image has more than 2³¹ − 1 pixels.
    """
    check_image(image, spatial_dims)
    others = [] if values is None else [chunked_like(image, "values", values)]
    joining = _joining(connectivity, by_value, background)
    areas = _areas_for_checking(min_area, max_area)
    sample = None if values is None else sample_of(values)
    *_, stats = xaccel.label_with_stats(
        sample_of(image), values=sample, device="cpu", **joining, **areas
    )

    label_type = _label_type(dtype, _most_components(image, joining, min_area))
    column_types = {
        name: integer_type_for(image.size) if column.dtype.kind == "i" else column.dtype
        for name, column in stats.items()
    }
    if image.size == 0:
        columns = {name: da.from_array(meta_like(image, t, 1)) for name, t in column_types.items()}
        return image.astype(label_type), da.zeros((), np.int64), columns
    job = Job(joining, min_area, max_area, label_type, device, wants_stats=True)
    passes = _Passes(job, image, *others)
    values_are_integers = values is not None and values.dtype.kind != "f"
    return passes.labels(), passes.count(), passes.stats(column_types, values_are_integers)


class _Passes:
    """The first pass and the merge, which all results share, and a second pass for each result.

    Since no two results share a second pass, Dask fuses reading, labelling and renumbering a chunk
    into one task, and the chunk never has to travel between workers.
    """

    def __init__(self, job: Job, image: da.Array, *values: da.Array) -> None:
        self.job, self.image, self.records = job, image, meta_of_records(image)
        self.inputs = [without_empty_chunks(array) for array in (image, *values)]
        components = da.map_blocks(find_components, *self.inputs, job=job, meta=self.records)
        self.surveys = _delayed(components.map_blocks(survey, meta=self.records)).ravel().tolist()
        self.plan = delayed(merge, pure=True)(self.surveys, job)

    def labels(self) -> da.Array:
        chunks = self._second_pass(self.inputs[:1], replace(self.job, wants_stats=False), "labels")
        labels = chunks.map_blocks(relabelled, meta=meta_like(self.image, self.job.dtype))
        return labels.rechunk(self.image.chunks)

    def count(self) -> da.Array:
        return da.from_delayed(self.plan.total, shape=(), dtype=np.int64)

    def stats(self, types: dict[str, Any], values_are_integers: bool) -> dict[str, da.Array]:
        """The columns of statistics, each with one chunk for every band of the image's chunks.

        They cannot be cut finer, since the labels of a band's chunks interleave.
        """
        joined = delayed(joined_table, pure=True)(self.surveys, self.plan, values_are_integers)
        chunks = self._second_pass(self.inputs, self.job, "stats")
        inner = _delayed(chunks.map_blocks(inner_table, types, meta=self.records))
        bands = [
            delayed(band_table, pure=True)(
                tables.ravel().tolist(), joined, self.plan.band_starts, index
            )
            for index, tables in enumerate(inner)
        ]
        return {
            name: _column(bands, name, meta_like(self.image, dtype, dimensions=1))
            for name, dtype in types.items()
        }

    def _second_pass(self, inputs: list[da.Array], job: Job, purpose: str) -> da.Array:
        copies = [reread(array, self.plan, purpose) for array in inputs]
        components = da.map_blocks(find_components, *copies, job=job, meta=self.records)
        return components.map_blocks(renumber, self.plan, meta=self.records)


def _delayed(records: da.Array) -> Any:
    # Optimising now would fuse away tasks that several results share.
    return records.to_delayed(optimize_graph=False)


def _column(bands: list[Delayed], name: str, meta: Any) -> da.Array:
    take = delayed(_take_column, pure=True)
    return da.concatenate(
        [da.from_delayed(take(band, name, meta), (np.nan,), meta=meta) for band in bands]
    )


def _take_column(table: dict[str, Any], name: str, meta: Any) -> Any:
    return np.asarray(table[name], like=meta)


def _joining(connectivity: int, by_value: bool, background: float | None) -> dict[str, Any]:
    return {"connectivity": connectivity, "by_value": by_value, "background": background}


def _areas_for_checking(min_area: int, max_area: int | None) -> dict[str, Any]:
    """The area range, clamped so that `xaccel.label` can check it: a Dask image may be larger."""
    most = 2**31 - 2
    if max_area is None:
        return {"min_area": min(operator.index(min_area), most)}
    least, greatest = operator.index(min_area), operator.index(max_area)
    if least > greatest:
        raise ValueError(f"max_area must be at least min_area, {least}, not {greatest}")
    return {"min_area": min(least, most), "max_area": min(greatest, most)}


def _most_components(image: da.Array, joining: dict[str, Any], min_area: int) -> int:
    # A block of two pixels a side meets one component at most, or two if corners do not join.
    blocks = math.prod((side + 1) // 2 for side in image.shape)
    if joining["by_value"]:
        most = image.size
    elif joining["connectivity"] in (4, 6):
        most = (image.size + 1) // 2
    else:
        most = 2 * blocks if joining["connectivity"] == 18 else blocks
    return int(min(most, image.size // max(int(min_area), 1)))


def _label_type(dtype: DType, highest_possible: int) -> np.dtype[Any]:
    if dtype is None:
        return integer_type_for(highest_possible)
    return np.dtype(require_type("dtype", dtype, ("int32", "int64", "uint16")))


def _first_pixel_type(dtype: DType, highest_possible: int) -> np.dtype[Any]:
    label_type, needed = _label_type(dtype, highest_possible), integer_type_for(highest_possible)
    if not np.can_cast(needed, label_type):
        raise ValueError(f"dtype must be at least {needed} for this image's first-pixel labels")
    return label_type
