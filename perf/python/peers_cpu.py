"""Times xaccel on NumPy arrays beside SciPy, OpenCV, connected-components-3d, edt and fast-slic.

    python perf/python/peers_cpu.py [HEIGHT WIDTH]

Needs those packages and scikit-image. Each call allocates its results. scripts/chart.py reads
the tables: a peer's column ends in its number of threads, unless it can use only one.
"""

import functools
import os
import sys
from collections.abc import Callable
from typing import Any

import cc3d
import cv2
import edt
import numpy as np
from fast_slic.avx2 import SlicAvx2
from scipy import ndimage
from timing import UHD, masks, median_ms, photograph, print_heading, print_row

import xaccel

CORES = len(os.sched_getaffinity(0))
EIGHT = np.ones((3, 3))


def on_one_and_all(call: Callable[[int], object]) -> list[float]:
    return [median_ms(functools.partial(call, threads)) for threads in (1, CORES)]


def ours(function: Callable[..., object], *images: Any, **options: object) -> list[float]:
    def call(threads: int) -> None:
        xaccel.set_threads(threads)
        function(*images, device="cpu", **options)

    return on_one_and_all(call)


def opencv(function: Callable[..., object], mask: Any, *options: object) -> list[float]:
    def call(threads: int) -> None:
        if cv2.getNumThreads() != threads:  # setting it can restart the threads
            cv2.setNumThreads(threads)
        function(mask.view(np.uint8), *options)

    return on_one_and_all(call)


def threaded(peer: str) -> list[str]:
    return [f"{peer}, 1 thread", f"{peer}, {CORES}"]


def heading(title: str, *peers: str) -> None:
    print_heading(f"{title}, ms", *threaded("xaccel"), *peers)


def label_row(name: str, mask: Any) -> None:
    assert (xaccel.label(mask, device="cpu")[0] == ndimage.label(mask, EIGHT)[0]).all()
    print_row(
        name,
        *ours(xaccel.label, mask),
        median_ms(lambda: ndimage.label(mask, EIGHT)),
        median_ms(lambda: cc3d.connected_components(mask, connectivity=8, binary_image=True)),
        *opencv(cv2.connectedComponents, mask),
    )


def by_value_row(name: str, image: Any) -> None:
    peer = median_ms(lambda: cc3d.connected_components(image, connectivity=8))
    print_row(name, *ours(xaccel.label, image, by_value=True), "", peer, "", "")


def stats_row(name: str, mask: Any) -> None:
    def peer() -> object:
        labels = cc3d.connected_components(mask, connectivity=8, binary_image=True)
        return cc3d.statistics(labels, no_slice_conversion=True)

    print_row(
        name,
        *ours(xaccel.label_with_stats, mask),
        median_ms(peer),
        *opencv(cv2.connectedComponentsWithStats, mask),
    )


def distance_row(name: str, mask: Any) -> None:
    assert np.allclose(xaccel.distance(mask, device="cpu"), edt.edt(mask))
    print_row(
        name,
        *ours(xaccel.distance, mask),
        median_ms(lambda: ndimage.distance_transform_edt(mask)),
        *on_one_and_all(lambda threads: edt.edt(mask, parallel=threads)),
        *opencv(cv2.distanceTransform, mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
    )


def min_max_row(image: Any) -> None:
    print_row(
        image.dtype,
        *ours(xaccel.min_max_loc, image),
        median_ms(lambda: (image.argmin(), image.argmax())),
        median_ms(lambda: cv2.minMaxLoc(image)),
    )


def superpixels_row(photo: Any, count: int) -> None:
    print_row(
        f"{count} regions",
        *ours(xaccel.superpixels, photo, count=count),
        *on_one_and_all(lambda threads: SlicAvx2(count, num_threads=threads).iterate(photo)),
    )


def main(shape: tuple[int, int]) -> None:
    print(f"\n## {shape[1]}×{shape[0]}")
    inputs, photo = masks(shape), photograph(shape)
    heading("Labels", "SciPy", "cc3d", *threaded("OpenCV"))
    for name, mask in inputs.items():
        label_row(name, mask)
    label_row("blobs, transposed", inputs["blobs"].T)
    for dtype in "uint8", "int64":
        by_value_row(f"by value, 16 shades, {dtype}", (photo[..., 1] // 16).astype(dtype))
    heading("Labels with statistics", "cc3d", *threaded("OpenCV"))
    for name, mask in inputs.items():
        stats_row(name, mask)
    heading("Distance", "SciPy", *threaded("edt"), *threaded("OpenCV"))
    for name, mask in inputs.items():
        distance_row(name, mask)
    heading("minMaxLoc", "NumPy", "OpenCV")
    for dtype in "uint8", "float32", "float64":
        min_max_row((np.random.default_rng(1).random(shape) * 255).astype(dtype))
    heading("Superpixels", *threaded("fast-slic"))
    for count in 200, 2000:
        superpixels_row(photo, count)


if __name__ == "__main__":
    main((int(sys.argv[1]), int(sys.argv[2])) if sys.argv[1:] else UHD)
