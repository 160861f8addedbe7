"""Times xaccel on 3840×2160 CuPy arrays beside cupyx.scipy.ndimage, until the GPU is done.

    python perf/python/peers_gpu.py

Needs CuPy, SciPy and scikit-image.
"""

from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
from cupyx.scipy import ndimage
from timing import UHD, masks, median_ms, print_heading, print_row

import xaccel

EIGHT = np.ones((3, 3))


def compare(name: str, image: Any, *functions: Callable[[Any], object]) -> None:
    def time(function: Callable[[Any], object]) -> float:
        stream = cupy.cuda.get_current_stream()
        return median_ms(lambda: (function(image), stream.synchronize()))

    ours, theirs = map(time, functions)
    print_row(name, ours, theirs, theirs / ours)


def all_columns(mask: Any) -> Any:
    return dict(xaccel.label_with_stats(mask)[2])


def peer_label(mask: Any) -> Any:
    return ndimage.label(mask, EIGHT)[0]


def peer_areas(mask: Any) -> Any:
    return cupy.bincount(peer_label(mask).ravel())


def peer_distance(mask: Any) -> Any:
    return ndimage.distance_transform_edt(mask, float64_distances=False)


def main() -> None:
    print_heading("ms", "xaccel", "CuPy", "Ratio")
    for name, on_host in masks(UHD).items():
        mask = cupy.asarray(on_host)
        assert (xaccel.label(mask)[0] == peer_label(mask)).all()
        assert cupy.allclose(xaccel.distance(mask), peer_distance(mask))
        compare(f"Labels, {name}", mask, xaccel.label, peer_label)
        compare(f"Statistics (CuPy: areas), {name}", mask, all_columns, peer_areas)
        compare(f"Distance, {name}", mask, xaccel.distance, peer_distance)
    image = cupy.asarray(np.random.default_rng(1).random(UHD, dtype=np.float32))
    compare("minMaxLoc, float32", image, xaccel.min_max_loc, ndimage.extrema)


if __name__ == "__main__":
    main()
