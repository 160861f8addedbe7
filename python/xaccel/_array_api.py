"""Results for JAX, and for any other library that has DLPack and the array API."""

import contextlib
import functools
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._libraries import Jax, has_own_library, locator_for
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
        array = namespace.asarray(result)  # JAX keeps it free to move, unless given a device
        is_there = array.device == model.device
        return array if is_there else namespace.asarray(array, device=model.device)
    if isinstance(result, Mapping):
        return {name: in_library_of(model, column, out) for name, column in result.items()}
    if isinstance(result, tuple):
        make = getattr(result, "_make", tuple)  # a named tuple keeps its type
        return make(in_library_of(model, part, out) for part in result)
    return result


@contextlib.contextmanager
def working_like(model: Array) -> Iterator[None]:
    """A scope for a whole call, in which JAX does not round float64 or wrap int64.

    On a GPU, new arrays also go to that of `model`.
    """
    with contextlib.ExitStack() as scopes:
        jax = sys.modules.get("jax")
        if jax and model.__array_namespace__() is jax.numpy:
            switches = jax if hasattr(jax, "enable_x64") else jax.experimental
            scopes.enter_context(switches.enable_x64(True))
            if locator_for(model.__class__)(model)[0] is Jax:
                scopes.enter_context(jax.default_device(model.device))
        yield
