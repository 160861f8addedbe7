"""Times the functions on regions with one thread, beside scikit-image, SciPy, cc3d and OpenCV.

Needs those, with connected-components-3d and opencv-python-headless.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cc3d
import cv2
import numpy as np
from scipy import ndimage
from skimage import feature, filters, measure, morphology, segmentation
from timing import UHD, median_ms, photograph, print_table, timed_once
from volumes import Volumes

import xaccel

Row = tuple[str, float, float]
skimage: Any = measure
FIVE = ["area", "bbox", "centroid", "intensity_mean", "intensity_max"]
MORE = ["intensity_std", "perimeter", "eccentricity", "orientation", "euler_number"]
OURS = {"bbox": ["left", "top", "width", "height"], "centroid": ["centroid_x", "centroid_y"]}


def row(name: str, ours: Callable[[], Any], peer: Callable[[], Any]) -> Row:
    peer_ms = timed_once(peer)[1]
    return name, median_ms(ours), median_ms(peer) if peer_ms < 500 else peer_ms


def scattered(count: int) -> Any:
    markers = np.zeros(UHD, np.int32)
    markers.flat[np.random.default_rng(1).choice(markers.size, count, False)] = range(1, count + 1)
    return markers


def watershed(name: str, image: Any, markers: Any, mask: Any) -> Row:
    ours = partial(xaccel.watershed, image, markers, mask)
    expected, peer_ms = timed_once(partial(segmentation.watershed, image, markers, mask=mask))
    agreement = (ours() == expected)[expected != 0].mean()
    return f"{name} ({agreement:.1%} of the pixels agree)", median_ms(ours), peer_ms


def floods(discs: Any, centres: Any, rock: Any) -> None:
    depths, pores = xaccel.distance(discs), xaccel.distance(rock)
    gradient = filters.sobel(photograph(UHD).mean(axis=2, dtype=np.float32))
    rows = [
        watershed("discs", -depths, centres, discs),
        watershed("a photograph's gradient", gradient, scattered(1000), None),
        watershed("rock_berea", -pores, xaccel.peaks(pores, 0.5, rock)[0], rock),
    ]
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


def measures(labels: Any, neurons: Any) -> None:
    values = photograph(UHD)[..., 1].copy()

    def beside_regionprops(name: str, values: Any, properties: list[str]) -> Row:
        columns = [column for name in properties for column in OURS.get(name, [name])]
        ours = partial(xaccel.measure, labels, values, columns=columns)
        return row(name, ours, partial(skimage.regionprops_table, labels, values, properties))

    box = [*OURS["bbox"], "front", "depth", *OURS["centroid"], "centroid_z"]
    rows = [
        beside_regionprops("discs, five measures", values, FIVE),
        beside_regionprops("discs, ten measures", values, FIVE + MORE),
        beside_regionprops("discs, ten measures of floats", values / np.float32(255), FIVE + MORE),
        beside_regionprops("discs, hull", values, ["solidity", "feret_diameter_max"]),
        row(
            "connectomics, area, box and centroid: cc3d",
            partial(xaccel.measure, neurons, columns=["area", *box]),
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


def whole_task(micrograph: Any) -> None:
    """The manual's tutorial from the mask on, on a 4K mosaic of a micrograph of nuclei."""
    image = np.tile(micrograph, (5, 8))[: UHD[0], : UHD[1]].copy()
    smooth = ndimage.gaussian_filter(image.astype(np.float32), 1)
    mask = smooth > filters.threshold_otsu(smooth)
    columns = ["area", "eccentricity", "intensity_mean"]

    def ours() -> Any:
        labels, _ = xaccel.split(xaccel.fill_holes(mask))
        labels = xaccel.clear_border(xaccel.remove_small(labels, 30))
        return xaccel.measure(labels, image, columns=columns)

    def peer() -> Any:
        filled = ndimage.binary_fill_holes(mask)
        depths = ndimage.distance_transform_edt(filled)
        summits = np.zeros_like(filled)
        summits[(*feature.peak_local_max(depths, min_distance=5, exclude_border=False).T,)] = True
        labels = segmentation.watershed(
            -depths, skimage.label(summits), mask=filled, connectivity=2
        )
        labels = segmentation.clear_border(morphology.remove_small_objects(labels, max_size=29))
        return skimage.regionprops_table(labels, image, columns)

    rows = [row("fill, split, clean and measure nuclei", ours, peer)]
    print_table("A whole task", ("xaccel", "scikit-image"), rows)


def main() -> None:
    volumes = Volumes(__doc__)
    xaccel.set_threads(1)
    cv2.setNumThreads(1)
    print("\n## Regions, on one thread")
    centres = scattered(12_000)
    discs = xaccel.distance(centres, to="nonzero") <= 11
    labels = xaccel.watershed(-xaccel.distance(discs), centres, discs)
    floods(discs, centres, volumes.rock.volume != 0)
    measures(labels, volumes.neurons.volume)
    cleaning(discs, labels)
    whole_task(np.load(volumes.folder / "nuclei_2d.npz")["volume"])


if __name__ == "__main__":
    main()
