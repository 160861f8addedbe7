"""An operator's schema, derived from the signature of the function that it stands for.

Saved programs name the operators and their arguments, so a schema may only gain defaulted options.
"""

import inspect
import json
import math
import types
import typing
from collections.abc import Callable
from typing import Any, Literal

from .._types import Usual

# PyTorch takes an argument called "device" for its own.
DEVICE = "backend"

_TYPES = {bool: "bool", int: "SymInt", float: "float", str: "str"}
_TYPES_BY_NAME = {
    "dtype": "ScalarType?",
    "background": "Scalar?",  # may be an integer too large for a float
    "channel": "SymInt?",  # "each" is -1, as in C
    "columns": "str?",  # joined by commas, since torch.jit.trace takes no list of strings
}


class Schema:
    """The arrays come first, and the options are keywords. There is no `out`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.signature = inspect.signature(function)
        parameters = [p for p in self.signature.parameters.values() if p.name != "out"]
        self._tensors = [p for p in parameters if _is_array(p)]
        self._options = [p for p in parameters if not _is_array(p)]
        self.tensors = tuple(p.name for p in self._tensors)
        self.defaults = {p.name: p.default for p in parameters if p.default is not p.empty}

    def text(self, results: str) -> str:
        arguments = *map(_tensor, self._tensors), "*", *map(_option, self._options)
        return f"({', '.join(arguments)}) -> {results}"

    def bind(self, tensors: tuple[Any, ...], options: dict[str, Any]) -> dict[str, Any]:
        """Gives all of the function's arguments, for those that its operator was called with."""
        given = (
            self.defaults | dict(zip(self.tensors[: len(tensors)], tensors, strict=True)) | options
        )
        given["device"] = given.pop(DEVICE, given["device"])
        if given.get("columns") is not None:
            given["columns"] = given["columns"].split(",") if given["columns"] else []
        return given


def _is_array(parameter: inspect.Parameter) -> bool:
    return parameter.annotation is Any and parameter.name != "dtype"


def _tensor(parameter: inspect.Parameter) -> str:
    is_optional = parameter.default is None or parameter.kind == parameter.KEYWORD_ONLY
    return f"Tensor? {parameter.name}=None" if is_optional else f"Tensor {parameter.name}"


def _option(parameter: inspect.Parameter) -> str:
    name, default = parameter.name, parameter.default
    kind = _TYPES_BY_NAME.get(name) or _type_of(parameter.annotation)
    if default is parameter.empty:
        return f"{kind} {name}"
    if default == math.inf or isinstance(default, Usual):  # which a schema cannot spell
        return f"{kind}? {name}=None"
    spelling = json.dumps(default) if isinstance(default, str) else default
    return f"{kind} {DEVICE if name == 'device' else name}={spelling}"


def _type_of(annotation: Any) -> str:
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return _type_of(members[0]) + "?"
    return _TYPES[type(members[0]) if origin is Literal else annotation]
