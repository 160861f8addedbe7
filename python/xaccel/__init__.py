"""Fast labelling, distance transform, minMaxLoc, superpixels and stereo, on the CPU and the GPU.

Each function takes arrays of NumPy, CuPy or PyTorch, and returns arrays of the same kind on the
same device. Every device gives the same bits. On a GPU the work goes to the current stream.
"""

from ._contexts import release_contexts, set_threads
from ._core import DeviceError
from ._distance import distance, distance_with_nearest
from ._info import VERSION as __version__
from ._info import Info, info
from ._label import label, label_with_stats
from ._minmax import MinMax, min_max_loc
from ._stereo import stereo, stereo_with_confidence
from ._superpixel_measures import (
    superpixel_adjacency,
    superpixel_contours,
    superpixel_mean_image,
    superpixel_stats,
)
from ._superpixels import superpixels, superpixels_with_origins

# Tracebacks and pickles should not name private modules.
DeviceError.__module__ = Info.__module__ = MinMax.__module__ = __name__

__all__ = [
    "DeviceError",
    "Info",
    "MinMax",
    "__version__",
    "distance",
    "distance_with_nearest",
    "info",
    "label",
    "label_with_stats",
    "min_max_loc",
    "release_contexts",
    "set_threads",
    "stereo",
    "stereo_with_confidence",
    "superpixel_adjacency",
    "superpixel_contours",
    "superpixel_mean_image",
    "superpixel_stats",
    "superpixels",
    "superpixels_with_origins",
]
