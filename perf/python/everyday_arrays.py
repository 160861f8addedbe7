"""Times what it costs to bring xaccel the arrays that a program has: floats, and NumPy's.

    python perf/python/everyday_arrays.py

Needs CuPy, SciPy and scikit-image. Every call allocates its results.
"""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cupy
import numpy as np
from gpu_timing import gpu_ms
from timing import UHD, masks, median_ms, photograph, print_heading, print_row, print_table

import xaccel

SHAPES = (128, 128), (512, 512), (1080, 1920), UHD
ROUNDS, ROUND_SECONDS = 7, 0.01
SETTLING_CALLS = 6  # in which `auto` times both devices


def float_masks() -> None:
    rows = [
        (name, gpu_ms(xaccel.label, mask.astype("u1")), gpu_ms(xaccel.label, mask.astype("f4")))
        for name, mask in masks(UHD).items()
    ]
    print_table("Labels of a CuPy mask", ("uint8", "float32"), rows, max)


def statistics_by_value() -> None:
    options: dict[str, Any] = {"connectivity": 4, "by_value": True, "background": None}
    label, measure = partial(xaccel.label, **options), partial(xaccel.label_with_stats, **options)
    rows = []
    for cell in 16, 4, 1:
        cells = np.random.default_rng(1).random((UHD[0] // cell, UHD[1] // cell)) < 0.5
        image = cells.repeat(cell, 0).repeat(cell, 1).astype(np.uint8)
        rows.append((f"{cell} px noise", gpu_ms(label, image), gpu_ms(measure, image)))
    print_table("By value, 4-connected", ("label", "label_with_stats"), rows, max)


def bus_ms(mask: Any) -> float:
    """The same bytes from and to pinned memory: the mask, and four for each of its pixels."""
    pinned = np.frombuffer(cupy.cuda.alloc_pinned_memory(4 * mask.size), np.uint8, 4 * mask.size)
    on_gpu = cupy.empty_like(pinned)
    return median_ms(lambda: (on_gpu[: mask.size].set(pinned[: mask.size]), on_gpu.get(out=pinned)))


def through_cuda() -> None:
    rows = [
        (
            f"{function.__name__}, {name}",
            bus_ms(mask),
            median_ms(partial(function, mask, device="cuda")),
        )
        for function in (xaccel.label, xaccel.distance)
        for name, mask in masks(UHD).items()
    ]
    print_table("A NumPy mask through CUDA", ("The bytes alone", "xaccel"), rows, max)


def operations(shape: tuple[int, int]) -> Iterator[tuple[str, Callable[..., object]]]:
    inputs, photo = masks(shape), photograph(shape)
    for name in "50% noise", "blobs", "0.1% set":
        for function in xaccel.label, xaccel.label_with_stats, xaccel.distance:
            yield f"{function.__name__}, {name}", partial(function, inputs[name])
    blobs, heights = inputs["blobs"], photo[..., 1].copy()
    labels, regions = xaccel.label(blobs)[0], xaccel.superpixels(photo)[0]
    yield "min_max_loc", partial(xaccel.min_max_loc, heights)
    yield "measure", partial(xaccel.measure, labels, heights)
    yield "renumber", partial(xaccel.renumber, labels)
    yield "remove_small", partial(xaccel.remove_small, blobs, 20)
    yield "fill_holes", partial(xaccel.fill_holes, blobs)
    yield "expand", partial(xaccel.expand, labels, 5)
    yield "split", partial(xaccel.split, blobs)
    yield "watershed", partial(xaccel.watershed, heights, labels)
    yield "superpixels", partial(xaccel.superpixels, photo)
    yield "superpixel_stats", partial(xaccel.superpixel_stats, regions, photo)
    yield "stereo", partial(xaccel.stereo, photo, np.roll(photo, -7, axis=1))


def times_in_turns(calls: list[Callable[[], object]]) -> list[float]:
    """Each call's median of its rounds, so that a busy moment on the host falls on all alike."""
    rounds = [[median_ms(call, ROUND_SECONDS) for call in calls] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def choice_of_device() -> None:
    print("\n### `auto` on NumPy arrays, over the faster device")
    print_heading("ms", "CPU", "CUDA", "auto", "Ratio")
    ratios = []
    for shape in SHAPES:
        for name, call in operations(shape):
            xaccel.release_contexts()  # so that `auto` knows nothing of the input before
            for _ in range(SETTLING_CALLS):
                call()
            devices = "cpu", "cuda", "auto"
            cpu, cuda, auto = times_in_turns([partial(call, device=one) for one in devices])
            ratios.append(auto / min(cpu, cuda))
            print_row(f"{shape[1]}×{shape[0]}, {name}", cpu, cuda, auto, f"{ratios[-1]:.2f}")
    mean = statistics.geometric_mean(ratios)
    print_row("**geometric mean** (worst)", "", "", "", f"**{mean:.2f}** ({max(ratios):.2f})")


if __name__ == "__main__":
    float_masks()
    statistics_by_value()
    through_cuda()
    choice_of_device()
