"""Labelling, distances and extrema of Dask arrays, for images and volumes that outgrow memory.

Each function is lazy, takes NumPy or CuPy chunks of any sizes, and gives what its namesake in
`xaccel` gives for the whole array.
"""

from ._distance import distance, distance_with_nearest
from ._label import label, label_with_stats
from ._min_max_loc import min_max_loc

__all__ = ["distance", "distance_with_nearest", "label", "label_with_stats", "min_max_loc"]
