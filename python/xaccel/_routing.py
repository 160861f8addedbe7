"""Sends a call another way if its arrays cannot be read and allocated as `_libraries` does.

While PyTorch traces, tensors have no data, so the call becomes an operator of `xaccel.torch`.
Arrays of JAX and its like cannot be written, so on the host NumPy holds the results at first.
"""

import functools
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

from ._array_api import in_library_of, is_of_another_library, working_like

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def routed(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Decorates a public function, whose first argument is the array that decides."""
    name, first_name = function.__name__, next(iter(inspect.signature(function).parameters))

    def route(*arguments: Any, **keywords: Any) -> Any:
        first: Any = arguments[0] if arguments else keywords.get(first_name)
        torch = sys.modules.get("torch")
        if isinstance(torch, ModuleType) and _has_operators(torch):
            if isinstance(first, torch.Tensor):
                if _is_traced(torch, first):
                    from .torch._tracing import call_operator

                    return call_operator(name, arguments, keywords)
            elif torch.compiler.is_dynamo_compiling():
                return torch.compiler.disable(route)(*arguments, **keywords)
        if is_of_another_library(first.__class__):
            with working_like(first):
                return in_library_of(first, function(*arguments, **keywords), keywords.get("out"))
        return function(*arguments, **keywords)

    # torch.compile limits how often it compiles a code object, so each function needs its own.
    route.__code__ = route.__code__.replace(co_name=name)
    return functools.wraps(function)(route)


def _has_operators(torch: ModuleType) -> bool:
    """Whether PyTorch is 2.8 or later, and no other thread is still importing it."""
    return hasattr(torch, "compiler") and hasattr(torch.Tag, "cudagraph_unsafe")


def _is_traced(torch: ModuleType, tensor: Any) -> bool:
    """Other calls skip PyTorch's dispatcher, which takes longer than the work on a small image."""
    if torch.compiler.is_dynamo_compiling():
        return True
    state = torch._C  # PyTorch has no public name for these
    return bool(
        tensor.is_meta
        or state._is_tracing()  # torch.jit.trace
        or state._are_functorch_transforms_active()  # torch.vmap and torch.func
        or state._len_torch_dispatch_stack()  # torch.export and make_fx, among others
        and (
            state._get_dispatch_mode(state._TorchDispatchModeKey.FAKE)
            or state._get_dispatch_mode(state._TorchDispatchModeKey.PROXY)
        )
    )
