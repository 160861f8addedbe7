"""A public function's call as a call of its operator. ``torch.compile`` traces through this."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.fx.experimental.symbolic_shapes import guard_scalar

from .._minmax import EVERY_CHANNEL, MinMax
from .._types import Arguments, DType, name_of
from ._operators import OPERATORS
from ._schema import DEVICE, Schema
from ._shapes import describe_for_table, empty_table


def call_operator(name: str, arguments: tuple[Any, ...], keywords: Arguments) -> Any:
    operator = OPERATORS[name]
    given = dict(operator.schema.signature.bind(*arguments, **keywords).arguments)
    out = given.pop("out", None)
    if out is not None and not isinstance(out, Tensor):
        raise TypeError(f"out must be an array of the image's kind, not {type(out)}")
    if out is not None and "dtype" in operator.schema.defaults and given.get("dtype") is None:
        given["dtype"] = out.dtype
    given = _in_schema_types(operator.schema, given)

    result = operator.call(**given)
    if name == "min_max_loc":
        found = _as_extremes(*result)
        return found if given.get("channel") == EVERY_CHANNEL else found[0]
    if isinstance(result, list):
        return _as_table(name, given, result)
    if isinstance(result, Tensor):
        return _deliver(result, out)
    last = _as_table(name, given, result[-1]) if isinstance(result[-1], list) else result[-1]
    return _deliver(result[0], out), *result[1:-1], last


def _in_schema_types(schema: Schema, given: Arguments) -> Arguments:
    device = given[schema.tensors[0]].device
    converted: Arguments = {}
    for name, value in given.items():
        if value is None:
            converted[name] = None
        elif name in schema.tensors:
            is_tensor = isinstance(value, Tensor)
            converted[name] = value.detach() if is_tensor else _tensor_of(value, device)
        elif name == "dtype":
            converted[name] = _torch_type(value)
        elif name == "columns":
            converted[name] = value if isinstance(value, str) else ",".join(value)
        elif name == "channel":
            converted[name] = _channel_index(_plain(value))
        else:
            converted[DEVICE if name == "device" else name] = _plain(value)
    return converted


def _plain(option: Any) -> Any:
    """Gives a number of NumPy's or PyTorch's, such as a traced count, as one of Python's."""
    if isinstance(option, (Tensor, np.ndarray, np.generic)):
        option = option.item()
    # Without this guard, PyTorch's cache may answer with a graph that holds an earlier value.
    return guard_scalar(option) if isinstance(option, float) else option


def _tensor_of(array: Any, device: torch.device) -> Tensor:
    return torch.as_tensor(np.asarray(array), device=device)  # NumPy's floats have 64 bits


def _channel_index(channel: Any) -> Any:
    if channel == "each":
        return EVERY_CHANNEL
    if isinstance(channel, str) or channel < 0:
        raise ValueError(f"channel must be an index from 0, or 'each', not {channel!r}")
    return channel


@torch.compiler.assume_constant_result
def _torch_type(dtype: DType) -> Any:
    return getattr(torch, name_of(dtype))


@torch.compiler.assume_constant_result
def _column_names(name: str, described: Arguments) -> tuple[str, ...]:
    return tuple(empty_table(OPERATORS[name].function, described))


def _as_table(name: str, given: Arguments, columns: list[Tensor]) -> dict[str, Tensor]:
    schema = OPERATORS[name].schema
    described = describe_for_table(given[schema.tensors[0]], schema.bind((), given))
    return dict(zip(_column_names(name, described), columns, strict=True))


def _as_extremes(values: Tensor, places: Tensor) -> tuple[MinMax, ...]:
    found = []
    for pair, two_places in zip(values.unbind(-2), places.unbind(-3), strict=True):
        least, greatest = pair.unbind(-1)
        of_least, of_greatest = two_places.unbind(-2)
        found.append(MinMax(least, greatest, of_least.unbind(-1), of_greatest.unbind(-1)))
    return tuple(found)


def _deliver(result: Tensor, out: Tensor | None) -> Tensor:
    if out is None:
        return result
    if out.dtype != result.dtype:
        raise TypeError(f"out must be of type {result.dtype}, not {out.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"out must have the shape {result.shape}, not {out.shape}")
    with torch.no_grad():
        out.copy_(result)
    return out
