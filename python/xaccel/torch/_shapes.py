"""The shapes and types of the operators' results, from tensors that have no data.

Each function takes the arguments of the public function by name.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._minmax import EVERY_CHANNEL
from .._types import (
    MAX_CHANNELS,
    MAX_RAW_CHANNELS,
    Arguments,
    count_channels,
    count_spatial_axes,
    name_of,
)

Shapes = Callable[[Tensor, Arguments], Any]  # the tensor is the first argument


def spatial_axes(shape: tuple[int, ...], given: Arguments) -> int:
    return count_spatial_axes(tuple(shape), given["spatial_dims"])


def search_axes(shape: tuple[int, ...], given: Arguments) -> tuple[int, int | None]:
    """For a function with `channel_axis`: how many axes are space, and the channels, if any."""
    most = MAX_RAW_CHANNELS if "color" in given else MAX_CHANNELS
    channels = count_channels(shape, given["spatial_dims"], given["channel_axis"], most=most)
    return spatial_axes(shape[:-1] if channels else shape, given), channels


def labels(image: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    counts = image.new_empty(_batch(image, given), dtype=torch.int32)
    return image.new_empty(image.shape, dtype=given.get("dtype") or torch.int32), counts


def distances(image: Tensor, given: Arguments) -> Tensor:
    usual = torch.int32 if given["squared"] else torch.float32
    return image.new_empty(image.shape, dtype=given["dtype"] or usual)


def distances_and_sites(image: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    return distances(image, given), image.new_empty(image.shape, dtype=torch.int32)


def extremes(image: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    """The values are (…, channel, min or max), and the places have a further axis for x, y, z."""
    axes, channels = search_axes(image.shape, given)
    searched = channels if channels and given["channel"] == EVERY_CHANNEL else 1
    shape = *image.shape[: -axes - bool(channels)], searched, 2
    integers = torch.uint64 if image.dtype == torch.uint64 else torch.int64
    values = image.new_empty(shape, dtype=torch.float64 if image.is_floating_point() else integers)
    return values, image.new_empty((*shape, axes), dtype=torch.int32)


def disparities(left: Tensor, given: Arguments) -> Tensor:
    _, channels = search_axes(left.shape, given)
    shape = left.shape[:-1] if channels else left.shape
    return left.new_empty(shape, dtype=given["dtype"] or torch.float32)


def disparities_and_confidence(left: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    found = disparities(left, given)
    return found, torch.empty_like(found, dtype=torch.uint8)


def superpixels(image: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    _, channels = search_axes(image.shape, {"spatial_dims": None, "channel_axis": None} | given)
    shape = image.shape[:-1] if channels else image.shape
    return image.new_empty(shape, dtype=torch.int32), image.new_empty(shape[:-2], dtype=torch.int32)


def superpixels_and_origins(image: Tensor, given: Arguments) -> tuple[Tensor, Tensor, Tensor]:
    return *superpixels(image, given), image.new_empty(_rows(given), dtype=torch.int32)


def contours(labels: Tensor, _: Arguments) -> Tensor:
    return labels.new_empty(labels.shape, dtype=torch.bool)


def painting(_: Tensor, given: Arguments) -> Tensor:
    image: Tensor = given["image"]
    return image.new_empty(image.shape, dtype=torch.float32 if image.is_floating_point() else None)


def ids(labels: Tensor, _: Arguments) -> Tensor:
    return labels.new_empty(labels.shape, dtype=_id_type(labels))


def basins(image: Tensor, given: Arguments) -> Tensor:
    return image.new_empty(image.shape, dtype=_id_type(given["markers"]))


def new_ids(labels: Tensor, given: Arguments) -> Tensor:
    return labels.new_empty(labels.shape, dtype=given["new_ids"].dtype)


def numbers_and_ids(labels: Tensor, given: Arguments) -> tuple[Tensor, Tensor]:
    old = labels.new_empty((*_batch(labels, given), _rows(given)), dtype=_id_type(labels))
    return labels.new_empty(labels.shape, dtype=torch.int32), old


def table_of(function: Callable[..., Any], rows_per_count: int = 1) -> Shapes:
    """Makes the shape function for the columns that are a function's last result."""

    def columns(first: Tensor, given: Arguments) -> list[Tensor]:
        options = {name: value for name, value in given.items() if name.startswith("spacing")}
        table = empty_table(function, describe_for_table(first, given), **options)
        batch = () if given.get("capacity") is None else _batch(first, given)
        is_counted = given.get("wait") is False and given["count"] is not None
        rows = *batch, given["count"] * rows_per_count if is_counted else _rows(given)
        return [
            first.new_empty(
                batch if name == "count" else (*rows, *column.shape[len(rows) :]),
                dtype=getattr(torch, column.dtype.name),
            )
            for name, column in table.items()
        ]

    return columns


def describe_for_table(first: Tensor, given: Arguments) -> Arguments:
    """Gives what decides a table's columns as constants: a tensor as its empty shape and type."""
    described: Arguments = {}
    for name, value in given.items():
        if isinstance(value, Tensor):
            channels = [operator.index(length) for length in value.shape[first.ndim :]]
            described[name] = (0,) * first.ndim + tuple(channels), value.dtype
        elif name == "spatial_dims" and value is not None:
            described[name] = operator.index(value)
        elif name == "capacity" and value is not None:
            described[name] = 1
        elif name == "columns":
            described[name] = value
    return described


def empty_table(function: Callable[..., Any], described: Arguments, **options: float) -> Any:
    """Asks the function itself for its columns, by calling it on empty arrays."""
    arrays = {
        name: np.empty(value[0], "float32" if value[1].is_floating_point else name_of(value[1]))
        for name, value in described.items()
        if isinstance(value, tuple)
    }
    result = function(**described | arrays, **options, device="cpu")
    return result[-1] if isinstance(result, tuple) else result


def _batch(image: Tensor, given: Arguments) -> tuple[int, ...]:
    return tuple(image.shape[: -spatial_axes(image.shape, given)])


def _id_type(labels: Tensor) -> torch.dtype:
    return torch.int32 if labels.is_floating_point() else labels.dtype


def _rows(given: Arguments) -> Any:
    """Without a capacity, only the data will tell."""
    capacity = given.get("capacity")
    return torch.library.get_ctx().new_dynamic_size() if capacity is None else capacity
