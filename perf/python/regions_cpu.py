"""Times the functions on regions with one thread, beside scikit-image, SciPy, cc3d and OpenCV.

Needs those, with connected-components-3d and opencv-python-headless.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import cc3d
import cv2
import numpy as np
from regions import FIVE, HULL, OF_NEURONS, OF_NUCLEI, TEN, Scenes, columns_for, measure_nuclei
from scipy import ndimage
from skimage import feature, measure, morphology, segmentation
from timing import median_ms, print_table, timed_once

import xaccel

Row = tuple[str, float, float]
skimage: Any = measure


def row(name: str, ours: Callable[[], Any], peer: Callable[[], Any]) -> Row:
    peer_ms = timed_once(peer)[1]
    return name, median_ms(ours), median_ms(peer) if peer_ms < 500 else peer_ms


def watershed(name: str, image: Any, markers: Any, mask: Any) -> Row:
    ours = partial(xaccel.watershed, image, markers, mask)
    expected, peer_ms = timed_once(partial(segmentation.watershed, image, markers, mask=mask))
    agreement = (ours() == expected)[expected != 0].mean()
    return f"{name} ({agreement:.1%} of the pixels agree)", median_ms(ours), peer_ms


def floods(scenes: Scenes) -> None:
    discs, centres, depths = scenes.discs, scenes.centres, scenes.depths
    rows = [watershed(*case) for case in scenes.to_flood()]
    print_table("Watershed", ("xaccel", "scikit-image"), rows)

    colour = cv2.merge([cv2.convertScaleAbs(depths, alpha=8)] * 3)
    walled = np.where(discs, centres, centres.max() + 1)
    flood = partial(xaccel.watershed, -depths, centres, discs)
    maxima = partial(feature.peak_local_max, depths, min_distance=3, exclude_border=False)
    rows = [
        row("watershed: cv::watershed", flood, lambda: cv2.watershed(colour, walled.copy())),
        row("peaks: peak_local_max", partial(xaccel.peaks, depths, 0.5, discs), maxima),
    ]
    print_table("Other methods on the discs", ("xaccel", "Peer"), rows)


def measures(labels: Any, values: Any, neurons: Any) -> None:
    def beside_regionprops(name: str, values: Any, properties: list[str]) -> Row:
        ours = partial(xaccel.measure, labels, values, columns=columns_for(properties))
        return row(name, ours, partial(skimage.regionprops_table, labels, values, properties))

    rows = [
        beside_regionprops("discs, five measures", values, FIVE),
        beside_regionprops("discs, ten measures", values, TEN),
        beside_regionprops("discs, ten measures of floats", values / np.float32(255), TEN),
        beside_regionprops("discs, hull", values, HULL),
        row(
            "connectomics, area, box and centroid: cc3d",
            partial(xaccel.measure, neurons, columns=OF_NEURONS),
            partial(cc3d.statistics, neurons, no_slice_conversion=True),
        ),
    ]
    print_table("Measuring", ("xaccel", "scikit-image, or cc3d"), rows)


def cleaning(discs: Any, labels: Any) -> None:
    remove_small = partial(morphology.remove_small_objects, max_size=499, connectivity=2)
    steps: list[tuple[str, Any, Any, Any]] = [
        ("fill holes", xaccel.fill_holes, ndimage.binary_fill_holes, discs),
        ("clear the border", xaccel.clear_border, segmentation.clear_border, discs),
        ("remove small", partial(xaccel.remove_small, min_area=500), remove_small, discs),
        (
            "expand by 5",
            partial(xaccel.expand, distance=5),
            partial(segmentation.expand_labels, distance=5),
            labels,
        ),
    ]
    rows = [
        row(name, partial(ours, image), partial(peer, image)) for name, ours, peer, image in steps
    ]
    print_table("Cleaning the discs", ("xaccel", "SciPy, scikit-image"), rows)


def whole_task(mask: Any, micrograph: Any) -> None:
    def peer() -> Any:
        filled = ndimage.binary_fill_holes(mask)
        depths = ndimage.distance_transform_edt(filled)
        summits = np.zeros_like(filled)
        summits[(*feature.peak_local_max(depths, min_distance=5, exclude_border=False).T,)] = True
        labels = segmentation.watershed(
            -depths, skimage.label(summits), mask=filled, connectivity=2
        )
        labels = segmentation.clear_border(morphology.remove_small_objects(labels, max_size=29))
        return skimage.regionprops_table(labels, micrograph, OF_NUCLEI)

    ours = partial(measure_nuclei, mask, micrograph)
    rows = [row("fill, split, clean and measure nuclei", ours, peer)]
    print_table("A whole task", ("xaccel", "scikit-image"), rows)


def main() -> None:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # or "auto" would choose a GPU
    scenes = Scenes(__doc__)
    xaccel.set_threads(1)
    cv2.setNumThreads(1)
    print("\n## Regions, on one thread")
    floods(scenes)
    measures(scenes.labels, scenes.values, scenes.neurons.volume)
    cleaning(scenes.discs, scenes.labels)
    whole_task(scenes.nuclei, scenes.micrograph)


if __name__ == "__main__":
    main()
