"""Integer codes for images whose values matter, but whose type the core does not take."""

from typing import Any

from ._call import Call
from ._types import Array

_CODE_TYPES = ("uint8", "int16", "int32")


def differs(image: Array, background: Any) -> Array:
    """Unlike ``!=``, takes NaN to equal NaN."""
    return image == image if background != background else image != (background or 0)


def value_codes(call: Call, image: Array, background: Any, nan_refusal: str) -> Array:
    """Gives each of the image's values an integer of its own, and the background 0.

    Any NaN that is not the background is refused, in the words of `nan_refusal`.
    """
    if not background and (narrow := call.narrowed(image, _CODE_TYPES)) is not None:
        return narrow
    call.library.require_no_capture()
    foreground = True if background is None else differs(image, background)
    if ((image != image) & foreground).any():
        raise ValueError(nan_refusal)
    _, ranks = call.library.module.unique(image, return_inverse=True)
    return call.library.packed_copy((ranks.reshape(image.shape) + 1) * foreground, "int32")
