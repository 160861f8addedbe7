"""An operator for each function: how it computes, what shapes it gives, and how it is vmapped."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor

import xaccel

from .._minmax import EVERY_CHANNEL
from .._superpixel_measures import EDGES_PER_REGION
from .._types import Arguments
from . import _shapes
from ._schema import Schema

Function = Callable[..., Any]
VmapRule = Callable[["Operator", int, Arguments, Arguments], Any]


def _call(function: Function, given: Arguments) -> Any:
    return function(**given)


def _label_without_waiting(label: Function, given: Arguments) -> Any:
    """A traced count is a tensor anyway, so waiting only serves to raise for an overflow."""
    return label(**given | {"wait": given["wait"] and given["dtype"] == torch.uint16})


def _search_without_waiting(min_max_loc: Function, given: Arguments) -> tuple[Tensor, Tensor]:
    """Likewise. The results are stacked as `_shapes.extremes` says."""
    is_each = given["channel"] == EVERY_CHANNEL
    found = min_max_loc(**given | {"wait": False} | ({"channel": "each"} if is_each else {}))
    found = found if is_each else (found,)
    values = torch.stack([value for one in found for value in one[:2]], -1)
    places = torch.stack([at for one in found for place in one[2:] for at in place], -1)
    return values.unflatten(-1, (len(found), 2)), places.unflatten(-1, (len(found), 2, -1))


def _axes_as_options(shape: tuple[int, ...], given: Arguments) -> Arguments:
    """The options under which an image of this shape keeps its meaning behind further axes."""
    if "channel_axis" not in given:
        return {"spatial_dims": _shapes.spatial_axes(shape, given)}
    axes, channels = _shapes.search_axes(shape, given)
    return {"spatial_dims": axes, "channel_axis": -1 if channels else None}


def _vmap_as_batch(operator: "Operator", _: int, stacks: Arguments, options: Arguments) -> Any:
    first = stacks[operator.schema.tensors[0]]
    axes = _axes_as_options(first.shape[1:], operator.schema.defaults | options)
    return operator.call(**stacks, **options | axes)


def _vmap_in_turn(operator: "Operator", items: int, stacks: Arguments, options: Arguments) -> Any:
    if not items:  # one blank item gives the shapes
        stacks = {name: stack.new_zeros(1, *stack.shape[1:]) for name, stack in stacks.items()}
    results = [
        operator.call(**{name: stack[i] for name, stack in stacks.items()}, **options)
        for i in range(items or 1)
    ]
    if isinstance(results[0], Tensor):
        return torch.stack(results)[:items]
    return type(results[0])(torch.stack(parts)[:items] for parts in zip(*results, strict=True))


def _refuse_vmap(operator: "Operator", *_: object) -> Any:
    reason = f"vmap cannot stack the results of {operator.name}, whose lengths depend on the data"
    raise RuntimeError(reason + ": give it a capacity" * ("capacity" in operator.schema.defaults))


def _given_capacity(rule: VmapRule) -> VmapRule:
    """The rule for results whose length is fixed only by a capacity, or a count in its place."""

    def vmap(operator: "Operator", items: int, stacks: Arguments, options: Arguments) -> Any:
        is_fixed = options.get("capacity") is not None or options.get("wait") is False
        chosen = rule if is_fixed else _refuse_vmap
        return chosen(operator, items, stacks, options)

    return vmap


class Recipe(NamedTuple):
    results: str  # as a schema writes them
    shapes: _shapes.Shapes
    vmap: VmapRule
    compute: Callable[[Function, Arguments], Any] = _call


class Operator:
    """Registers the public function of this name."""

    def __init__(self, name: str, recipe: Recipe) -> None:
        self.name, self._recipe = name, recipe
        self.function = getattr(xaccel, name).__wrapped__
        self.schema = Schema(self.function)
        # Many calls wait. And the compiler's graphs allow no memory to outlive their warm-up, as
        # the scratch of the thread's context does.
        registered = torch.library.custom_op(
            f"xaccel::{name}",
            self._compute,
            mutates_args=(),
            schema=self.schema.text(recipe.results),
            tags=(torch.Tag.cudagraph_unsafe,),
        )
        registered.register_fake(self._compute_shapes)
        registered.register_vmap(self._vmap)
        self.call = getattr(torch.ops.xaccel, name).default

    def _compute(self, *tensors: Tensor, **options: Any) -> Any:
        result = self._recipe.compute(self.function, self.schema.bind(tensors, options))
        return _as_tensors(result, tensors[0].device)

    def _compute_shapes(self, *tensors: Tensor, **options: Any) -> Any:
        return self._recipe.shapes(tensors[0], self.schema.bind(tensors, options))

    def _vmap(self, info: Any, axes: tuple[int | None, ...], *tensors: Any, **options: Any) -> Any:
        items = info.batch_size
        stacks = {
            name: tensor.expand(items, *tensor.shape) if axis is None else tensor.movedim(axis, 0)
            for name, tensor, axis in zip(self.schema.tensors, tensors, axes, strict=False)
            if tensor is not None
        }
        return self._recipe.vmap(self, items, stacks, options), 0


def _as_tensors(result: Any, device: torch.device) -> Any:
    """An operator gives only tensors, which are packed and share no memory."""
    if isinstance(result, tuple):
        return tuple(_as_tensors(part, device) for part in result)
    if isinstance(result, Mapping):
        return [_as_tensors(column, device) for column in result.values()]
    if isinstance(result, int):
        return torch.full((), result, dtype=torch.int32, device=device)
    if result.is_contiguous() and not result.storage_offset():
        return result
    return result.clone(memory_format=torch.contiguous_format)


def _labels_and_table(image: Tensor, given: Arguments) -> tuple[Any, ...]:
    return *_shapes.labels(image, given), _shapes.table_of(xaccel.label_with_stats)(image, given)


_ONE, _TWO, _COLUMNS = "Tensor", "(Tensor, Tensor)", "Tensor[]"
_RECIPES = {
    "label": Recipe(_TWO, _shapes.labels, _vmap_as_batch, _label_without_waiting),
    "label_with_stats": Recipe(
        "(Tensor, Tensor, Tensor[])", _labels_and_table, _given_capacity(_vmap_as_batch)
    ),
    "distance": Recipe(_ONE, _shapes.distances, _vmap_as_batch),
    "distance_with_nearest": Recipe(_TWO, _shapes.distances_and_sites, _vmap_as_batch),
    "min_max_loc": Recipe(_TWO, _shapes.extremes, _vmap_as_batch, _search_without_waiting),
    "stereo": Recipe(_ONE, _shapes.disparities, _vmap_as_batch),
    "stereo_with_confidence": Recipe(_TWO, _shapes.disparities_and_confidence, _vmap_as_batch),
    "superpixels": Recipe(_TWO, _shapes.superpixels, _vmap_as_batch),
    "superpixels_with_origins": Recipe(
        "(Tensor, Tensor, Tensor)", _shapes.superpixels_and_origins, _given_capacity(_vmap_in_turn)
    ),
    "superpixel_stats": Recipe(
        _COLUMNS, _shapes.table_of(xaccel.superpixel_stats), _given_capacity(_vmap_in_turn)
    ),
    "superpixel_adjacency": Recipe(
        _COLUMNS,
        _shapes.table_of(xaccel.superpixel_adjacency, EDGES_PER_REGION),
        _given_capacity(_vmap_in_turn),
    ),
    "superpixel_contours": Recipe(_ONE, _shapes.contours, _vmap_in_turn),
    "superpixel_mean_image": Recipe(_ONE, _shapes.painting, _vmap_in_turn),
    "measure": Recipe(_COLUMNS, _shapes.table_of(xaccel.measure), _given_capacity(_vmap_as_batch)),
    "watershed": Recipe(_ONE, _shapes.basins, _vmap_as_batch),
    "peaks": Recipe(_TWO, _shapes.labels, _vmap_as_batch),
    "split": Recipe(_TWO, _shapes.labels, _vmap_as_batch),
    "keep_largest": Recipe(_ONE, _shapes.ids, _vmap_as_batch),
    "remove_small": Recipe(_ONE, _shapes.ids, _vmap_as_batch),
    "clear_border": Recipe(_ONE, _shapes.ids, _vmap_as_batch),
    "fill_holes": Recipe(_ONE, _shapes.ids, _vmap_as_batch),
    "expand": Recipe(_ONE, _shapes.ids, _vmap_as_batch),
    "relabel": Recipe(_ONE, _shapes.new_ids, _vmap_in_turn),
    "renumber": Recipe(_TWO, _shapes.numbers_and_ids, _given_capacity(_vmap_as_batch)),
}
OPERATORS = {name: Operator(name, recipe) for name, recipe in _RECIPES.items()}

# So that a program which returns one can be saved.
torch.utils._pytree._register_namedtuple(xaccel.MinMax, serialized_type_name="xaccel.MinMax")
