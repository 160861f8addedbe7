"""Fast labelling, distance transform, regions, minMaxLoc, superpixels and stereo.

Each function takes arrays of NumPy, CuPy, PyTorch or JAX, and returns arrays of the same kind on
the same device. Every device gives the same bits. On a GPU the work goes to the current stream.
"""

from ._clean import clear_border, expand, fill_holes, keep_largest, relabel, remove_small, renumber
from ._contexts import release_contexts, set_threads
from ._core import DeviceError
from ._distance import distance, distance_with_nearest
from ._flood import peaks, split, watershed
from ._info import VERSION as __version__
from ._info import Info, info
from ._label import label, label_with_stats
from ._measure import measure
from ._minmax import MinMax, min_max_loc
from ._stereo import stereo, stereo_with_confidence
from ._superpixel_measures import (
    superpixel_adjacency,
    superpixel_contours,
    superpixel_mean_image,
    superpixel_stats,
)
from ._superpixel_video import SuperpixelVideo
from ._superpixels import superpixels, superpixels_with_origins

# Tracebacks and pickles should not name private modules.
DeviceError.__module__ = Info.__module__ = MinMax.__module__ = __name__
SuperpixelVideo.__module__ = __name__

__all__ = [
    "DeviceError",
    "Info",
    "MinMax",
    "SuperpixelVideo",
    "__version__",
    "clear_border",
    "distance",
    "distance_with_nearest",
    "expand",
    "fill_holes",
    "info",
    "keep_largest",
    "label",
    "label_with_stats",
    "measure",
    "min_max_loc",
    "peaks",
    "relabel",
    "release_contexts",
    "remove_small",
    "renumber",
    "set_threads",
    "split",
    "stereo",
    "stereo_with_confidence",
    "superpixel_adjacency",
    "superpixel_contours",
    "superpixel_mean_image",
    "superpixel_stats",
    "superpixels",
    "superpixels_with_origins",
    "watershed",
]
