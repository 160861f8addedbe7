"""What differs between NumPy, CuPy and PyTorch. The last two are never imported from here.

On a GPU all work goes to the stream that the array's library has current for the array's device:
xaccel's kernels, the conversions, and the allocation of results. So a call is ordered like one of
that library's own, an export needs no synchronisation, and a temporary array may be dropped while
kernels still read it, since both libraries reuse its memory only on the same stream.
"""

import abc
import sys
from types import ModuleType
from typing import Any

import numpy as np

from ._types import Array

_DLPACK_HOST_DEVICES = (1, 3)  # plain and pinned memory
_DLPACK_NO_SYNCHRONISATION = -1
_STRIP_WIDTH = 128


class Library(abc.ABC):
    """One library's arrays on one device, for the length of a call."""

    module: ModuleType
    array_type: Any
    gpu = -1  # the CUDA device's index, or -1 on the host
    stream = 0
    stream_owner: object = None

    @abc.abstractmethod
    def adopt(self, name: str, given: object) -> Array:
        """Gives the argument as an array of this library and device, or refuses it."""

    def export(self, array: Array) -> object:
        """Gives a DLPack capsule, or an object from which to get one without a stream."""
        return array

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.module.empty(shape, dtype)

    def arange(self, start: int, stop: int) -> Array:
        return self.module.arange(start, stop, dtype=np.int32)

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype, order="C")

    def enter(self) -> None:  # noqa: B027
        """Begins the call."""

    def leave(self, error: BaseException | None) -> None:  # noqa: B027
        """Ends the call, which `error` may have cut short."""


class NumPy(Library):
    """Also takes whatever NumPy can convert."""

    module = np
    array_type = np.ndarray

    def adopt(self, name: str, given: object) -> Array:
        array = given if type(given) is np.ndarray else self._convert(name, given)
        if array.dtype.isnative and array.flags.aligned:
            return array
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def packed_copy(self, array: Array, dtype: str) -> Array:
        with np.errstate(invalid="ignore"):
            if array.ndim < 2 or abs(array.strides[1]) <= abs(array.strides[0]):
                return super().packed_copy(array, dtype)
            # NumPy would read a transposed image through more columns than the cache holds.
            copy = self.empty(array.shape, dtype)
            for x in range(0, array.shape[1], _STRIP_WIDTH):
                copy[:, x : x + _STRIP_WIDTH] = array[:, x : x + _STRIP_WIDTH]
            return copy

    @staticmethod
    def _convert(name: str, given: Any) -> Array:
        if isinstance(given, np.ma.MaskedArray):
            raise TypeError(f"{name} is a masked array, whose mask would be lost: use its filled()")
        if hasattr(given, "__dlpack_device__") and not isinstance(given, np.ndarray):
            if given.__dlpack_device__()[0] not in _DLPACK_HOST_DEVICES:
                raise TypeError(
                    f"{name} is on a GPU, where all arrays of a call must be CuPy's or all "
                    "PyTorch's; their from_dlpack converts others without a copy"
                )
            if _is_tensor(given):
                return given.detach().numpy()
            if not hasattr(given, "__array__"):
                return np.from_dlpack(given)
        return np.asarray(given)


class CuPy(Library):
    def __init__(self, first: Array) -> None:
        self.module = sys.modules["cupy"]
        self.array_type = self.module.ndarray
        self.gpu = first.device.id
        self.stream_owner = stream = self.module.cuda.get_current_stream(self.gpu)
        self.stream = stream.ptr

    def adopt(self, name: str, given: Any) -> Array:
        if not isinstance(given, self.array_type):
            raise TypeError(f"{name} must be a CuPy array like the image, not {type(given)}")
        if given.size and given.data.device_id != self.gpu:
            raise ValueError(f"{name} must be on GPU {self.gpu}, not {given.device.id}")
        return given

    def export(self, array: Array) -> object:
        return array.__dlpack__(stream=_DLPACK_NO_SYNCHRONISATION)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.array_type(shape, dtype)

    def arange(self, start: int, stop: int) -> Array:
        with self.module.cuda.Device(self.gpu):
            return super().arange(start, stop)

    def enter(self) -> None:
        self._callers_gpu = self.module.cuda.runtime.getDevice()
        if self._callers_gpu != self.gpu:
            self.module.cuda.runtime.setDevice(self.gpu)

    def leave(self, error: BaseException | None) -> None:
        if self._callers_gpu != self.gpu:
            self.module.cuda.runtime.setDevice(self._callers_gpu)


class PyTorch(Library):
    def __init__(self, first: Array) -> None:
        self.module = sys.modules["torch"]
        self.array_type = self.module.Tensor
        self._device = first.device
        if first.is_cuda:
            self.gpu = self._device.index
            self.stream = self.module.cuda.current_stream(self.gpu).cuda_stream
        elif not first.is_cpu:
            raise TypeError(f"a tensor must be on the CPU or a CUDA device, not on {self._device}")

    def adopt(self, name: str, given: Any) -> Array:
        if not _is_tensor(given):
            if self.gpu >= 0:
                raise TypeError(f"{name} must be a tensor like the image, not {type(given)}")
            given = self.module.from_numpy(NumPy().adopt(name, given).copy())
        if given.device != self._device:
            raise ValueError(f"{name} must be on {self._device}, not {given.device}")
        if given.layout != self.module.strided:
            raise TypeError(f"{name} must be a dense tensor, not {given.layout}")
        return (given.detach() if given.requires_grad else given).resolve_neg()

    def export(self, array: Array) -> object:
        # Unlike __dlpack__, this takes a tensor on a device that is not the current one.
        return self.module.to_dlpack(array)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Array:
        return self.module.empty(shape, dtype=getattr(self.module, dtype), device=self._device)

    def arange(self, start: int, stop: int) -> Array:
        return self.module.arange(start, stop, dtype=self.module.int32, device=self._device)

    def packed_copy(self, array: Array, dtype: str) -> Array:
        return self.empty(array.shape, dtype).copy_(array)

    def leave(self, error: BaseException | None) -> None:
        if isinstance(error, self.module.cuda.OutOfMemoryError) or (
            isinstance(error, RuntimeError) and "can't allocate memory" in str(error)
        ):
            raise MemoryError(str(error)) from error


def _is_tensor(given: object) -> bool:
    return isinstance(given, getattr(sys.modules.get("torch"), "Tensor", ()))


def library_of(first: object) -> Library:
    if isinstance(first, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return CuPy(first)
    return PyTorch(first) if _is_tensor(first) else NumPy()
