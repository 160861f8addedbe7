"""Superpixels that keep their ids through a video."""

import inspect
from typing import Any

from ._array_api import in_library_of, is_of_another_library, working_like
from ._call import Call
from ._superpixels import Segmenting, superpixels_with_origins
from ._types import Array

_NOT_OPTIONS = ("image", "mask", "previous", "out")


class SuperpixelVideo:
    """Divides one frame after another into superpixels, which stay still where the picture does.

    Args:
        options: Those of `superpixels`, such as `count` or `color`, but not `method`.
    """

    def __init__(self, **options: Any) -> None:
        parameters = inspect.signature(superpixels_with_origins).parameters
        usual = {name: p.default for name, p in parameters.items() if name not in _NOT_OPTIONS}
        if unknown := options.keys() - usual.keys():
            raise TypeError(f"SuperpixelVideo takes no option {min(unknown)!r}")
        self._options = usual | options
        self._labels: Array = None
        self._ids: Array = None  # the next unused id, and then each region's

    def segment(self, image: Array, mask: Array = None) -> tuple[Array, int, Array]:
        """Divides the next frame. After a cut, or at another size, all its regions are new.

        Returns:
            The labels and their count as from `superpixels`, and each label's int64 id. A region
            keeps its id as long as it lasts, and no other region ever gets it.
        """
        if not is_of_another_library(image.__class__):
            return self._segment(image, mask)
        with working_like(image):
            labels, count, ids = in_library_of(image, self._segment(image, mask), None)
        return labels, count, ids

    def _segment(self, image: Array, mask: Array) -> tuple[Array, int, Array]:
        with Call(image, self._options["device"]) as call:
            library = call.library
            size = tuple(library.adopt("image", image).shape[:2])
            if 0 in size:
                raise ValueError(f"image must not be empty, but is {size}")
            follows = self._labels is not None and tuple(self._labels.shape) == size
            arrays = {"image": image, "mask": mask, "previous": self._labels if follows else None}
            segmenting = Segmenting(call, self._options | arrays | {"out": None})
            earlier = None if self._ids is None else call.view(library.adopt("previous", self._ids))
            count, ids = segmenting.run_with_table(
                "int64", lambda view: {"previous_ids": earlier, "ids": view}
            )
            # Copies, since the caller may write to the results.
            self._labels = library.packed_copy(segmenting.labels, "int32")
            self._ids = library.packed_copy(ids[: 1 + count], "int64")
        return segmenting.labels, count, ids[1 : 1 + count]
