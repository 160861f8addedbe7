"""Times the functions on regions on CuPy arrays, until the GPU is done, beside cuCIM and CuPy.

Needs those, SciPy and scikit-image. Each result is first held to the CPU's.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import numpy as np
import skimage.segmentation
from cucim.skimage import feature, measure, morphology, segmentation
from cupyx.scipy import ndimage
from gpu_timing import gpu_ms
from regions import FIVE, HULL, OF_NEURONS, OF_NUCLEI, TEN, Scenes, columns_for, measure_nuclei
from timing import UHD, print_heading, print_row, print_table, timed_once

import xaccel

Function = Callable[..., Any]

CUCIM_TEN_MEASURES = 12_377.0  # ms on an H100, which is too long to repeat


def beside_cpu(ours: Function, *arrays: Any) -> tuple[float, float]:
    """The milliseconds on the GPU, and those of one call on all the CPU's threads."""
    expected, cpu_ms = timed_once(partial(ours, *arrays, device="cpu"))
    actual = ours(*map(cupy.asarray, arrays))
    if isinstance(actual, dict):
        actual, expected = tuple(actual.values()), tuple(expected.values())
    elif not isinstance(actual, tuple):
        actual, expected = (actual,), (expected,)
    for on_gpu, on_cpu in zip(actual, expected, strict=True):
        assert np.array_equal(cupy.asnumpy(on_gpu), on_cpu)
    return gpu_ms(ours, *arrays), cpu_ms


def row(name: str, ours: Function, peer: Function, *arrays: Any) -> tuple[str, float, float]:
    return name, beside_cpu(ours, *arrays)[0], gpu_ms(peer, *arrays)


def spiral() -> Any:
    """Nested rings, each cut below its top left corner and bridged there to the next."""
    y, x = np.indices(UHD)
    ring = np.minimum(np.minimum(x, UHD[1] - 1 - x), np.minimum(y, UHD[0] - 1 - y))
    return (ring % 2 == 0) != ((x == ring) & (y == x + 1))


def floods(scenes: Scenes) -> None:
    print("\n### Floods")
    print_heading("ms", "xaccel", "xaccel on the CPU")
    for name, *arrays in scenes.to_flood():
        given = [array for array in arrays if array is not None]
        print_row(f"watershed, {name}", *beside_cpu(xaccel.watershed, *given))
    path, start = spiral(), np.zeros(UHD, np.int32)
    start[0, 0] = 1
    print_row(
        "watershed, a spiral with one marker", *beside_cpu(xaccel.watershed, path, start, path)
    )
    start[0, 1] = 2
    print_row("the same with two", *beside_cpu(xaccel.watershed, path, start, path))
    print_row("peaks, discs", *beside_cpu(partial(xaccel.peaks, prominence=0.5), scenes.depths))
    for name, mask in ("discs", scenes.discs), ("rock_berea", scenes.rock.volume != 0):
        print_row(f"split, {name}", *beside_cpu(xaccel.split, mask))


def measures(scenes: Scenes) -> None:
    def ours(properties: list[str]) -> Function:
        return partial(xaccel.measure, columns=columns_for(properties))

    def peer(properties: list[str]) -> Function:
        return partial(measure.regionprops_table, properties=properties)

    discs, neurons = (scenes.labels, scenes.values), scenes.neurons.volume
    floats = scenes.labels, scenes.values / np.float32(255)
    numbered = xaccel.renumber(neurons)[0]  # cuCIM takes only consecutive ids
    rows = [
        row("discs, five measures", ours(FIVE), peer(FIVE), *discs),
        row("discs, five measures of floats", ours(FIVE), peer(FIVE), *floats),
        ("discs, ten measures (recorded)", beside_cpu(ours(TEN), *discs)[0], CUCIM_TEN_MEASURES),
        (
            "connectomics, area, box and centroid",
            beside_cpu(partial(xaccel.measure, columns=OF_NEURONS), neurons)[0],
            gpu_ms(peer(FIVE[:3]), numbered),
        ),
    ]
    print_table("Measuring on the GPU", ("xaccel", "cuCIM"), rows)
    print_heading("ms", "xaccel", "xaccel on the CPU")
    print_row("discs, hull", *beside_cpu(ours(HULL), scenes.labels))


def cleaning(scenes: Scenes) -> None:
    remove_small = partial(morphology.remove_small_objects, max_size=499, connectivity=2)
    discs = scenes.discs
    rows = [
        row("fill holes", xaccel.fill_holes, ndimage.binary_fill_holes, discs),
        row("clear the border", xaccel.clear_border, segmentation.clear_border, discs),
        row("remove small", partial(xaccel.remove_small, min_area=500), remove_small, discs),
        row(
            "expand by 5",
            partial(xaccel.expand, distance=5),
            partial(segmentation.expand_labels, distance=5),
            scenes.labels,
        ),
    ]
    print_table("Cleaning the discs on the GPU", ("xaccel", "CuPy, cuCIM"), rows)


def whole_task(scenes: Scenes) -> None:
    def peer(mask: Any, micrograph: Any) -> Any:
        filled = ndimage.binary_fill_holes(mask)
        depths = ndimage.distance_transform_edt(filled, float64_distances=False)
        summits = cupy.zeros_like(filled)
        summits[(*feature.peak_local_max(depths, min_distance=5, exclude_border=False).T,)] = True
        flood: Any = skimage.segmentation.watershed
        labels = flood((-depths).get(), measure.label(summits).get(), 2, mask=filled.get())
        labels = morphology.remove_small_objects(cupy.asarray(labels), max_size=29)
        labels = segmentation.relabel_sequential(segmentation.clear_border(labels))[0]
        return measure.regionprops_table(labels, micrograph, OF_NUCLEI)

    times = (gpu_ms(task, scenes.nuclei, scenes.micrograph) for task in (measure_nuclei, peer))
    rows = [("fill, split, clean and measure nuclei", next(times), next(times))]
    print_table("A whole task on the GPU", ("xaccel", "cuCIM, with scikit-image's watershed"), rows)


def main() -> None:
    scenes = Scenes(__doc__)
    print("\n## Regions, on the GPU")
    for benchmark in floods, measures, cleaning, whole_task:
        benchmark(scenes)


if __name__ == "__main__":
    main()
