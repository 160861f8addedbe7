"""The steps that every operation takes: check the arrays, view them, and make the results."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._contexts import contexts
from ._libraries import locator_for
from ._types import (
    BYTES,
    FLOATS,
    MAX_CHANNELS,
    NARROW_INTEGERS,
    REALS,
    Arguments,
    Array,
    DType,
    count_channels,
    count_spatial_axes,
    name_of,
    require_type,
)

_MAX_PIXELS = 2**31 - 1
_MAX_ITEMS = 2**24


class Call:
    """A context manager round one operation.

    Its first array decides the array library, the GPU and the stream, and its first input the size
    that the others must have.
    """

    size: tuple[int, ...] = ()  # the first input's shape, without its channels
    batch: tuple[int, ...] = ()  # the axes of `size` that are not space
    items = 1
    is_volume = False
    pixels = 0  # in one item, once `set_size` has counted them
    _deliver: Callable[[], None] | None = None

    def __init__(self, first: Array, device: str) -> None:
        self.library, self.context = contexts.open(device, locator_for(first.__class__)(first))

    def __enter__(self) -> "Call":
        if self.library.scope:
            self.library.scope.__enter__()
        return self

    def __exit__(self, kind: Any, error: BaseException | None, traceback: Any) -> None:
        try:
            if self._deliver and not error:
                self._deliver()
        finally:
            if self.library.scope:
                self.library.scope.__exit__(kind, error, traceback)

    def stack(self, given: object, spatial_dims: object, name: str = "image") -> Array:
        """Checks the first input of an operation that takes volumes and batches."""
        array = self.library.adopt(name, given)
        require_type(name, array.dtype, REALS)
        self.set_size(array.shape, spatial_dims, name)
        return array

    def pictures(
        self, name: str, given: object, options: Arguments, most: int = MAX_CHANNELS
    ) -> tuple[Array, int | None]:
        """Checks a first input that is an image or a batch, and also gives its channels."""
        array, spatial_dims = self.library.adopt(name, given), options.get("spatial_dims")
        if spatial_dims not in (2, None):
            raise ValueError(f"spatial_dims must be 2 or None, not {spatial_dims!r}")
        axis = options.get("channel_axis")
        channels = count_channels(array.shape, spatial_dims, axis, name, most)
        self.set_size(array.shape[:-1] if channels else array.shape, spatial_dims, name)
        return array, channels

    def set_size(self, shape: tuple[int, ...], spatial_dims: object, name: str = "image") -> None:
        self.size = space = tuple(shape)
        if spatial_dims is None and len(space) == 2:  # the usual case, spared the calls below
            self.pixels = space[0] * space[1]
        else:
            axes = count_spatial_axes(space, spatial_dims, name)
            self.batch, space = space[:-axes], space[-axes:]
            self.is_volume, self.pixels = axes == 3, math.prod(space)
            self.items = math.prod(self.batch)
            if self.items > _MAX_ITEMS:
                raise ValueError(f"{name} is {self.size}, past the limit of {_MAX_ITEMS} items")
        if self.pixels > _MAX_PIXELS:
            raise ValueError(f"{name} is {space}, past the limit of {_MAX_PIXELS} pixels")

    def input(
        self, name: str, given: object, types: tuple[str, ...] = REALS, *, channels: bool = False
    ) -> Array:
        """Checks an input, which must have the first one's size.

        The first is an image. With `channels` an input may have a further, last axis.
        """
        array = self.library.adopt(name, given)
        require_type(name, array.dtype, types)
        shape = array.shape
        if len(self.size) > 2:
            if self.size not in (shape, shape[:-1] if channels else None):
                raise ValueError(f"{name} must have the shape {self.size}, not {(*shape,)}")
            return array
        if len(shape) != 2 and not (channels and len(shape) == 3 and 1 <= shape[2] <= MAX_CHANNELS):
            other = f" or (height, width, channels) with up to {MAX_CHANNELS} channels" * channels
            raise ValueError(f"{name} must have the shape (height, width){other}, not {(*shape,)}")
        size = shape[0], shape[1]
        if not self.size:
            self.set_size(size, None, name)
        elif size != self.size:
            raise ValueError(f"{name} must have the height and width {self.size}, not {size}")
        return array

    def view(self, array: Array, dtype: str | None = None) -> _core.View:
        """Views an array in place, or else a copy that has the core's layout and the `dtype`."""
        has_type = dtype is None or dtype == name_of(array.dtype)
        if has_type and (
            view := _core.view(self.library.export(array), len(self.batch), self.is_volume)
        ):
            return view
        return self.view(self.library.packed_copy(array, dtype or name_of(array.dtype)))

    def view_values(self, array: Array) -> _core.View:
        """Views an array whose values matter, and not only whether they are zero.

        Bools are made 0 or 1 first, since a True may be any byte but 0: Pillow's is 255.
        """
        is_bool = name_of(array.dtype) == "bool"
        return self.view(array.view(self.library.module.uint8) != 0 if is_bool else array)

    def mask(self, name: str, given: object) -> _core.View | None:
        """Views an optional mask of any type as bytes."""
        if given is None:
            return None
        array = self.input(name, given)
        return self.view(array if name_of(array.dtype) in BYTES else array != 0)

    def narrowed(self, array: Array, types: tuple[str, ...] = ("int32",)) -> Array | None:
        """Converts an array to the first of these integer types that changes no value.

        Gives None if there is no such type. For an array of floats, only the last type is tried.
        """
        self.library.require_no_capture()
        own = name_of(array.dtype)
        if own in FLOATS:
            narrow = self.library.packed_copy(array, types[-1])
            return narrow if (self.library.packed_copy(narrow, own) == array).all() else None
        grey = array.reshape(*self.size[:-1], math.prod(array.shape[len(self.size) - 1 :]))
        least, greatest = _core.extremes(self.context, self.view(grey))
        for dtype in types:
            if np.iinfo(dtype).min <= least and greatest <= np.iinfo(dtype).max:
                return self.library.packed_copy(array, dtype)
        return None

    def view_as_int32(self, name: str, array: Array) -> _core.View:
        narrow = array if name_of(array.dtype) == "int32" else self.narrowed(array)
        if narrow is None:
            raise ValueError(f"{name} must hold only integers that fit in int32")
        return self.view(narrow)

    def view_numbers(self, name: str, array: Array) -> _core.View:
        """Views intensities or heights, of which the core takes 32 bits at most."""
        if name_of(array.dtype) in NARROW_INTEGERS:
            return self.view_values(array)
        if name_of(array.dtype) in FLOATS:
            return self.view(array, "float32")
        return self.view_as_int32(name, array)

    def new(self, dtype: str, shape: tuple[int, ...] | None = None) -> tuple[Array, _core.View]:
        """Makes a result of the first input's size, or else one image or table of this shape."""
        array = self.library.empty(shape or self.size, dtype)
        exported = self.library.export(array)
        view = (
            _core.view(exported) if shape else _core.view(exported, len(self.batch), self.is_volume)
        )
        assert view  # a new array is packed
        return array, view

    def new_tables(self, rows: int, columns: int, dtype: str) -> tuple[Array, _core.View]:
        """Makes a table for each item, along a first axis."""
        array = self.library.empty((self.items, rows, columns), dtype)
        view = _core.view(self.library.export(array), 1)
        assert view
        return array, view

    def records(self, length: int, dtype: str, *, on_host: bool) -> tuple[Array, _core.View]:
        """Makes room for a small result of each item, `length` numbers along a last axis.

        The core waits for a GPU only if it is `on_host`. Then it is NumPy's, and starts as zeros.
        """
        shape = *self.batch, length
        array = np.zeros(shape, dtype) if on_host else self.library.empty(shape, dtype)
        view = _core.view(array if on_host else self.library.export(array), len(self.batch))
        assert view
        return array, view

    def output(self, out: Array, dtype: DType, types: tuple[str, ...]) -> tuple[Array, _core.View]:
        """Gives the main result and its view, as the arguments `out` and `dtype` ask.

        The first of `types` is the default. If the core cannot write to `out` in place, it writes
        to a new array, which is copied to `out` when the call ends.
        """
        if dtype is not None:
            types = (require_type("the result (dtype)", dtype, types),)
        if out is None:
            return self.new(types[0])

        array = self._writable(out, types)
        if view := _core.view(self.library.export(array), len(self.batch), self.is_volume):
            self.library.announce_write(array)
            return out, view
        packed, view = self.new(name_of(array.dtype))
        self._deliver = lambda: array.__setitem__(..., packed)
        return out, view

    def _writable(self, out: Array, types: tuple[str, ...]) -> Array:
        if not isinstance(out, self.library.array_type):
            kind = self.library.module.__name__
            raise TypeError(
                f"out must be an array of the image's kind, taken as {kind}'s, not {type(out)}"
            )
        if isinstance(out, np.ndarray) and not (out.flags.behaved and out.dtype.isnative):
            raise ValueError("out must be writable, aligned and in the machine's byte order")
        return self.input("out", out, types)
