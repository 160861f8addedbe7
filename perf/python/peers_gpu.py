"""Times xaccel on 3840×2160 CuPy arrays beside the faster of CuPy and cuCIM, until the GPU is done.

    python perf/python/peers_gpu.py

Needs CuPy, cuCIM, SciPy and scikit-image.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import numpy as np
from cucim.core.operations import morphology
from cucim.skimage import measure
from cupyx.scipy import ndimage
from timing import UHD, masks, median_ms, print_heading, print_row, print_table

import xaccel

EIGHT = np.ones((3, 3))
Function = Callable[[Any], Any]

# CV-CUDA 0.19 from Python on an H100, in ms, for noise in cells of 1, 4 and 16 pixels.
CV_CUDA: dict[Any, tuple[float, ...]] = {
    xaccel.label: (0.20, 0.20, 0.22),
    xaccel.label_with_stats: (0.57, 0.56, 1.27),
}


def compare(name: str, image: Any, ours: Function, **peers: Function) -> None:
    our_ms = gpu_ms(ours, image)
    peer_ms, peer = min((gpu_ms(function, image), peer) for peer, function in peers.items())
    print_row(name, our_ms, peer, peer_ms, peer_ms / our_ms)


def all_columns(mask: Any) -> Any:
    return dict(xaccel.label_with_stats(mask)[2])


def cupy_label(mask: Any) -> Any:
    return ndimage.label(mask, EIGHT)[0]


def cucim_label(mask: Any) -> Any:
    return measure.label(mask, connectivity=2)


def areas(label: Function) -> Function:
    return lambda mask: cupy.bincount(label(mask).ravel())


def cupy_distance(mask: Any) -> Any:
    return ndimage.distance_transform_edt(mask, float64_distances=False)


def cucim_distance(mask: Any) -> Any:
    return morphology.distance_transform_edt(mask, float64_distances=False)


def cupy_extremes(image: Any) -> Any:
    """Only their places, which is less work than `ndimage.extrema` does."""
    return image.argmin(), image.argmax()


def beside_cv_cuda() -> None:
    rows = []
    for function, times in CV_CUDA.items():
        for cell, recorded_ms in zip((1, 4, 16), times, strict=True):
            cells = np.random.default_rng(1).random((UHD[0] // cell, UHD[1] // cell)) < 0.5
            image = cupy.asarray(cells.repeat(cell, 0).repeat(cell, 1), np.uint8)
            ours = partial(function, connectivity=4, by_value=True, background=None)
            rows.append((f"{function.__name__}, {cell} px noise", gpu_ms(ours, image), recorded_ms))
    print_table("Labels by value, 4-connected", ("xaccel", "CV-CUDA, recorded"), rows)


def gpu_ms(function: Function, image: Any) -> float:
    stream = cupy.cuda.get_current_stream()
    return median_ms(lambda: (function(image), stream.synchronize()))


def main() -> None:
    print("\n## 3840×2160, on the GPU")
    print_heading("ms", "xaccel", "Peer", "Its time", "Ratio")
    for name, on_host in masks(UHD).items():
        mask = cupy.asarray(on_host)
        assert (xaccel.label(mask)[0] == cupy_label(mask)).all()
        assert cupy.allclose(xaccel.distance(mask), cupy_distance(mask))
        compare(f"Labels, {name}", mask, xaccel.label, CuPy=cupy_label, cuCIM=cucim_label)
        compare(
            f"Statistics (peer: areas), {name}",
            mask,
            all_columns,
            CuPy=areas(cupy_label),
            cuCIM=areas(cucim_label),
        )
        compare(
            f"Distance, {name}", mask, xaccel.distance, CuPy=cupy_distance, cuCIM=cucim_distance
        )
    image = cupy.asarray(np.random.default_rng(1).random(UHD, dtype=np.float32))
    compare("minMaxLoc, float32", image, xaccel.min_max_loc, CuPy=cupy_extremes)
    beside_cv_cuda()


if __name__ == "__main__":
    main()
