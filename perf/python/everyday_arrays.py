"""Times what it costs to bring xaccel the arrays that a program has: floats, and NumPy's.

    python perf/python/everyday_arrays.py

Needs CuPy, SciPy and scikit-image. Every call allocates its results.
"""

import itertools
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import numpy as np
from gpu_timing import gpu_ms
from timing import UHD, masks, median_ms, print_heading, print_row, print_table
from workloads import operations

import xaccel

SHAPES = (128, 128), (512, 512), (1080, 1920), UHD
ROUND_SECONDS = 0.01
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


def times_in_turns(calls: list[Callable[[], object]]) -> list[float]:
    """Each call's median over rounds in every order.

    So a busy moment on the host, and what one device leaves in the caches, fall on all alike.
    """
    times: list[list[float]] = [[] for _ in calls]
    for order in itertools.permutations(range(len(calls))):
        for index in order:
            times[index].append(median_ms(calls[index], ROUND_SECONDS))
    return [statistics.median(each) for each in times]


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
