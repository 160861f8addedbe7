"""What differs between NumPy, CuPy, PyTorch and JAX. Only the first is imported from here.

On a GPU all work goes to the stream that the array's library has current for the array's device:
xaccel's kernels, the conversions, and the allocation of results. So a call is ordered like one of
that library's own, an export needs no synchronisation, and a temporary array may be dropped while
kernels still read it, since CuPy and PyTorch reuse its memory only on the same stream. JAX has no
current stream, so there each side waits for the other.
"""

import abc
import contextlib
import functools
import operator
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from ._types import MAX_CHANNELS, Array, name_of

HOST = -1  # in place of a GPU's index

# Where a call's work goes: a subclass of Library, followed by the arguments of its constructor. It
# is the key of each thread's cache of contexts.
Place: TypeAlias = tuple[Any, ...]

_DLPACK_HOST_DEVICES = (1, 3)  # plain and pinned memory
_DLPACK_CUDA = 2
_DLPACK_NO_SYNCHRONISATION = -1
_STREAM_OF_THREAD = 2  # cudaStreamPerThread
_STRIP_WIDTH = 128
_SLAB_BYTES = 2**18  # within a core's own cache


class Library(abc.ABC):
    """One library's arrays, on one device and stream."""

    module: ModuleType
    array_type: Any
    gpu = HOST
    stream: object = None  # keeps the handle alive
    stream_handle = 0
    knows_stream = True  # whether the library orders its own work by that stream
    scope: contextlib.AbstractContextManager[object] | None = None  # entered for the whole call
    empty: Callable[[tuple[int, ...], str], Array]
    # Gives an array as a DLPack capsule, or as an object that makes one without a stream argument.
    export: Callable[[Array], object]

    @abc.abstractmethod
    def adopt(self, name: str, given: object) -> Array:
        """Gives the argument as an array of this library and device, or refuses it."""

    def allocate(self, size: int) -> tuple[object, int]:
        """Gives bytes of scratch from the library's pool on a GPU: their owner and address."""
        raise TypeError(f"{self.module.__name__} has no memory on a GPU")

    def arange(self, start: int, stop: int) -> Array:
        return self.module.arange(start, stop, dtype=np.int32)

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype, order="C")

    def clear(self, array: Array) -> None:
        """Fills an array that `empty` has just made with zeros."""
        array[...] = 0

    @abc.abstractmethod
    def from_host(self, array: Array) -> Array:
        """Copies a NumPy array to this library and device, without waiting for the stream."""

    def announce_write(self, array: Array) -> None:  # noqa: B027
        """Tells the library that the core is about to write to a caller's array."""

    def is_capturing(self) -> bool:
        """Whether the stream is recording a CUDA graph."""
        return False

    def require_no_capture(self) -> None:
        """Comes before a step that needs the host, and so would spoil a graph."""
        if self.is_capturing():
            raise ValueError(
                "the call has to wait for the GPU, which it cannot while its stream is capturing "
                "a graph"
            )

    def on_device(self) -> contextlib.AbstractContextManager[object]:
        """A scope for work that is done after its Call has ended."""
        return self.scope or contextlib.nullcontext()


class NumPy(Library):
    """Also takes whatever NumPy can convert."""

    def __init__(self) -> None:
        self.module, self.array_type = np, np.ndarray
        self.empty = np.empty
        self.export = np.asarray

    def adopt(self, name: str, given: object) -> Array:
        array = given if type(given) is np.ndarray else self._convert(name, given)
        if array.dtype.isnative and array.flags.aligned:
            return array
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def packed_copy(self, array: Array, dtype: str) -> Array:
        with np.errstate(invalid="ignore"):
            if array.ndim < 2 or array.size <= _STRIP_WIDTH**2:
                return super().packed_copy(array, dtype)
            return _copy_in_blocks(array, self.empty(array.shape, dtype))

    def from_host(self, array: Array) -> Array:
        return array.copy()

    @staticmethod
    def _convert(name: str, given: Any) -> Array:
        if isinstance(given, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be lost: use its filled()")
        if hasattr(given, "__dlpack_device__") and not isinstance(given, np.ndarray):
            if given.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES:
                raise TypeError(
                    f"{name} is on a GPU, where all arrays of a call must be CuPy's, all "
                    "PyTorch's or all JAX's; their from_dlpack converts others without a copy"
                )
            if _is_from("torch", "Tensor", type(given)):
                return given.numpy(force=True)
            if not hasattr(given, "__array__"):
                return np.from_dlpack(given)
        return np.asarray(given)


def _copy_in_blocks(array: Array, copy: Array) -> Array:
    """Copies in an order that suits the cache.

    NumPy writes row after row. Where the source's neighbours in memory lie along another axis, it
    would read more cache lines for each row than the cache holds.
    """
    has_channels = array.ndim > 2 and array.shape[-1] <= MAX_CHANNELS
    x = array.ndim - 1 - has_channels
    axes = [axis for axis in range(x + 1) if array.shape[axis] > 1 and array.strides[axis]]
    finest = min(axes, key=lambda axis: abs(array.strides[axis]), default=x)
    if finest == x:
        copy[...] = array
    elif finest == x - 1:  # transposed images: strips of columns
        for start in range(0, array.shape[x], _STRIP_WIDTH):
            strip = (slice(None),) * x + (slice(start, start + _STRIP_WIDTH),)
            copy[strip] = array[strip]
    else:  # Fortran order: a few rows of every slice, first packed as they lie
        rows = max(_SLAB_BYTES * array.shape[x - 1] // array.nbytes, 1)
        for start in range(0, array.shape[x - 1], rows):
            slab = (slice(None),) * (x - 1) + (slice(start, start + rows),)
            copy[slab] = array[slab].copy(order="K")
    return copy


class CuPy(Library):
    def __init__(self, gpu: int, stream_handle: int, current_gpu: int) -> None:
        self.module = sys.modules["cupy"]
        self.array_type = self.empty = self.module.ndarray
        self.gpu, self.stream_handle = gpu, stream_handle
        self.stream = self.module.cuda.get_current_stream(gpu)
        device = None if gpu == current_gpu else self.module.cuda.Device(gpu)
        self.scope = (
            _CuPyStream(self.module.cuda, stream_handle, device) if stream_handle else device
        )
        self.export = operator.methodcaller("__dlpack__", stream=_DLPACK_NO_SYNCHRONISATION)
        self._pool_for_graphs = _pool_that_never_frees(self.module.cuda)

    def allocate(self, size: int) -> tuple[object, int]:
        # CuPy's pool knows nothing of graphs, and would hand a graph's scratch to later arrays.
        allocate = self._pool_for_graphs.malloc if self.is_capturing() else self.module.cuda.alloc
        block = allocate(size)
        return block, block.ptr

    def is_capturing(self) -> bool:
        return _cupy_captures(self.module.cuda, self.stream_handle)

    def adopt(self, name: str, given: Any) -> Array:
        if not isinstance(given, self.array_type):
            raise TypeError(f"{name} must be a CuPy array like the image, not {type(given)}")
        if given.data.device_id != self.gpu and given.size:
            raise ValueError(f"{name} must be on GPU {self.gpu}, not {given.device.id}")
        return given

    def from_host(self, array: Array) -> Array:
        self.require_no_capture()
        copy = self.empty(array.shape, array.dtype)
        copy.set(array)
        return copy

    def on_device(self) -> Any:
        return self.module.cuda.Device(self.gpu)


# Not a method: a scope that referred to its library would keep the pools alive in a cycle.
def _cupy_captures(cuda: ModuleType, stream_handle: int) -> bool:
    return bool(stream_handle and cuda.runtime.streamIsCapturing(stream_handle))


class _CuPyStream(contextlib.AbstractContextManager[object]):
    """A call's scope on a stream that can capture, which also selects the `device` if there is one.

    All that a captured call allocates is kept, since each replay writes to its temporary arrays.
    """

    def __init__(self, cuda: ModuleType, stream_handle: int, device: Any) -> None:
        self._cuda, self._stream_handle, self._device = cuda, stream_handle, device
        self._kept: list[object] = []
        self._entered: list[list[Any]] = []  # for each call in progress

    def __enter__(self) -> None:
        scopes = [] if self._device is None else [self._device]
        if _cupy_captures(self._cuda, self._stream_handle):
            keep = functools.partial(self._keep, self._cuda.get_allocator())
            scopes.append(self._cuda.using_allocator(keep))
        for scope in scopes:
            scope.__enter__()
        self._entered.append(scopes)

    def __exit__(self, *_: object) -> None:
        for scope in reversed(self._entered.pop()):
            scope.__exit__(None, None, None)

    def _keep(self, allocate: Callable[[int], object], size: int) -> object:
        self._kept.append(allocate(size))
        return self._kept[-1]


def _pool_that_never_frees(cuda: ModuleType) -> Any:
    """Draws on CuPy's current pool, and gives nothing back until it is itself dropped."""
    blocks = []

    def draw(size: int) -> Any:
        blocks.append(cuda.alloc(size))
        return blocks[-1]

    return cuda.MemoryPool(draw)


class PyTorch(Library):
    def __init__(self, gpu: int, stream: int) -> None:
        self.module = torch = sys.modules["torch"]
        self.array_type = torch.Tensor
        self.gpu, self.stream_handle = gpu, stream
        self.scope = _TorchMemoryErrors()
        self._device = device = torch.device("cpu" if gpu == HOST else f"cuda:{gpu}")
        self.empty = lambda shape, dtype: torch.empty(
            shape, dtype=getattr(torch, dtype), device=device
        )
        self.export = torch.to_dlpack  # unlike __dlpack__, also from a GPU that is not current

    def adopt(self, name: str, given: Any) -> Array:
        if not isinstance(given, self.array_type):
            if self.gpu != HOST:
                raise TypeError(f"{name} must be a tensor like the image, not {type(given)}")
            given = self.module.from_numpy(NumPy().adopt(name, given).copy())
        if given.device != self._device:
            raise ValueError(f"{name} must be on {self._device}, not {given.device}")
        if given.layout != self.module.strided:
            raise TypeError(f"{name} must be a dense tensor, not {given.layout}")
        return (given.detach() if given.requires_grad else given).resolve_neg()

    def allocate(self, size: int) -> tuple[object, int]:
        block = self.module.UntypedStorage(size, device=self._device)
        return block, block.data_ptr()

    def is_capturing(self) -> bool:
        if self.gpu == HOST or not self.stream_handle:
            return False
        with self.module.cuda.device(self.gpu):
            return bool(self.module.cuda.is_current_stream_capturing())

    def arange(self, start: int, stop: int) -> Array:
        return self.module.arange(start, stop, dtype=self.module.int32, device=self._device)

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return self.empty(array.shape, dtype).copy_(array)

    def from_host(self, array: Array) -> Array:
        self.require_no_capture()
        # CUDA has read memory that is not pinned by the time that the copy returns.
        copy = self.empty(array.shape, name_of(array.dtype))
        return copy.copy_(self.module.from_numpy(array), non_blocking=True)

    def announce_write(self, array: Array) -> None:
        # Autograd counts a tensor's changes, to refuse gradients from values that have been lost.
        # A change to none of its elements counts too, in every version of PyTorch.
        if not array.is_inference():
            array[:0].zero_()


class _TorchMemoryErrors(contextlib.AbstractContextManager[object]):
    """Raises MemoryError in place of PyTorch's errors for a lack of memory.

    On the CPU that is a plain RuntimeError, which only its message tells apart.
    """

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, sys.modules["torch"].cuda.OutOfMemoryError) or (
            isinstance(error, RuntimeError) and "can't allocate memory" in str(error)
        ):
            raise MemoryError(str(error)) from error


class Jax(Library):
    """Arrays on a GPU. The core fills new ones in place, before JAX has had a chance to read them.

    Results are `committed` to the device, as JAX says, only if the first array is.
    """

    stream_handle = _STREAM_OF_THREAD
    knows_stream = False

    def __init__(self, gpu: int, device: object, committed: bool) -> None:
        self._jax = jax = sys.modules["jax"]
        self.module, self.array_type = jax.numpy, jax.Array
        self.gpu, self._device = gpu, device
        self._placement = placement = device if committed else None
        self.scope = _JaxMemoryErrors()
        self.empty = lambda shape, dtype: jax.numpy.zeros(shape, dtype, device=placement)
        self.export = lambda array: array.block_until_ready().__dlpack__()

    def adopt(self, name: str, given: Any) -> Array:
        if not isinstance(given, self.array_type):
            return self.from_host(NumPy().adopt(name, given))  # as JAX's own functions do
        if given.device != self._device:
            raise ValueError(f"{name} must be on {self._device}, not {given.device}")
        return given

    def allocate(self, size: int) -> tuple[object, int]:
        block = self.empty((size,), "uint8").block_until_ready()
        return block, block.unsafe_buffer_pointer()

    def arange(self, start: int, stop: int) -> Array:
        return self.from_host(np.arange(start, stop, dtype=np.int32))  # which compiles nothing

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype)  # all of JAX's arrays are packed

    def clear(self, array: Array) -> None:
        """JAX's new arrays are zeros already."""

    def from_host(self, array: Array) -> Array:
        return self._jax.device_put(array.copy(), self._placement)

    def announce_write(self, array: Array) -> None:
        raise TypeError("out cannot be used with JAX's arrays on a GPU, which never change")


class _JaxMemoryErrors(contextlib.AbstractContextManager[object]):
    """Raises MemoryError in place of JAX's error for a lack of memory."""

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, RuntimeError | ValueError) and "RESOURCE_EXHAUSTED" in str(error):
            raise MemoryError(str(error)) from error


def _is_from(module: str, name: str, array_type: type) -> bool:
    return issubclass(array_type, getattr(sys.modules.get(module), name, ()))


def has_own_library(array_type: type) -> bool:
    """Whether results of this type come from one of the classes above, on every device."""
    types = ("numpy", "ndarray"), ("cupy", "ndarray"), ("torch", "Tensor")
    return any(_is_from(module, name, array_type) for module, name in types)


@functools.lru_cache
def locator_for(array_type: type) -> Callable[[Array], Place]:
    """Gives a function that finds where the work on an array of this type has to go now."""
    if _is_from("cupy", "ndarray", array_type):
        cuda = sys.modules["cupy"].cuda
        current_gpu, stream_on = cuda.runtime.getDevice, cuda.get_current_stream

        def locate_cupy(array: Array) -> Place:
            gpu, current = array.data.device_id, current_gpu()
            if gpu < 0:  # an empty array has no memory
                gpu = current
            return CuPy, gpu, stream_on(gpu).ptr, current

        return locate_cupy
    if _is_from("jax", "Array", array_type):
        return _locate_jax
    return _locate_tensor if _is_from("torch", "Tensor", array_type) else lambda _: (NumPy,)


def _locate_jax(array: Array) -> Place:
    if not isinstance(array, sys.modules["jax"].core.Tracer):
        kind, gpu = array.__dlpack_device__()
        if kind == _DLPACK_CUDA:
            return Jax, gpu, array.device, array.committed
    return (NumPy,)


def _locate_tensor(array: Array) -> Place:
    if sys.modules["torch"]._C._get_tracing_state():  # it would record only the allocations
        raise RuntimeError("torch.jit.trace of xaccel's functions needs PyTorch 2.8 or later")
    if not array.is_cuda:
        return PyTorch, HOST, 0
    gpu = array.get_device()
    return PyTorch, gpu, sys.modules["torch"].cuda.current_stream(gpu).cuda_stream
