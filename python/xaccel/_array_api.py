"""Results for JAX, and for any other library that has DLPack and the array API."""

import contextlib
import functools
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from ._libraries import has_own_library
from ._types import Array


@functools.lru_cache
def is_of_another_library(array_type: type) -> bool:
    protocol = "__array_namespace__", "__dlpack__", "device"
    return not has_own_library(array_type) and all(hasattr(array_type, name) for name in protocol)


def in_library_of(model: Array, result: Any, out: Array) -> Any:
    """Gives NumPy's arrays in a result, except for `out`, the library and device of `model`."""
    if result is out:
        return result
    if isinstance(result, np.ndarray):
        namespace = model.__array_namespace__()
        with _keeping_64_bits(namespace):
            array = namespace.asarray(result)  # JAX keeps it free to move, unless given a device
            is_there = array.device == model.device
            return array if is_there else namespace.asarray(array, device=model.device)
    if isinstance(result, Mapping):
        return {name: in_library_of(model, column, out) for name, column in result.items()}
    if isinstance(result, tuple):
        make = getattr(result, "_make", tuple)  # a named tuple keeps its type
        return make(in_library_of(model, part, out) for part in result)
    return result


def _keeping_64_bits(namespace: Any) -> Any:
    """By default JAX would round float64 and wrap int64, without a word."""
    if namespace is not sys.modules.get("jax.numpy"):
        return contextlib.nullcontext()
    jax = sys.modules["jax"]
    return (jax if hasattr(jax, "enable_x64") else jax.experimental).enable_x64(True)
