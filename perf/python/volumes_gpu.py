"""Times volumes, batches and spacings on CuPy arrays, until the GPU is done.

Needs CuPy, cuCIM, SciPy and scikit-image.
"""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import cupy
from cucim.core.operations import morphology
from cucim.skimage import measure
from cupyx.scipy import ndimage
from gpu_timing import gpu_ms
from timing import UHD, print_heading, print_row, print_table
from volumes import Volumes

import xaccel

# CV-CUDA 0.19 on an H100, in ms: 6-connected, without numbering.
CV_CUDA = {"connectomics": 4.34, "rock_berea": 2.32, "ct_organs_slab": 0.171, "30% noise": 4.85}
BATCHES = [(1024, 64), (64, 256), (32, 512), (8, 1024)]  # the count and the side
SPACINGS = [(1, 2), (0.7, 2.5), (0.976562, 2), (1, 1.2345), (0.30000001, 0.89999998)]  # x and y


def labels(volumes: Volumes) -> None:
    faces, corners, measured = [], [], []
    for case in volumes.to_label():
        volume = cupy.asarray(case.volume)
        six, all_26 = (
            partial(xaccel.label, connectivity=n, by_value=case.by_value) for n in (6, 26)
        )
        for ours, rank in (six, 1), (all_26, 3):
            assert (ours(volume)[0] == measure.label(volume, connectivity=rank)).all()
        faces.append((case.name, gpu_ms(six, volume), CV_CUDA[case.name]))
        peer = partial(measure.label, connectivity=3)
        corners.append((case.name, gpu_ms(all_26, volume), gpu_ms(peer, volume)))
        for ours, (_, without, _) in (six, faces[-1]), (all_26, corners[-1]):
            with_stats = partial(xaccel.label_with_stats, **ours.keywords)
            name = f"{case.name}, {ours.keywords['connectivity']}"
            if "noise" not in name:
                measured.append((name, without, gpu_ms(with_stats, volume)))
    print_table("Labels, 6-connected", ("xaccel", "CV-CUDA, unnumbered, recorded"), faces)
    print_table("Labels, 26-connected", ("xaccel", "cuCIM"), corners)
    print_table("The cost of statistics", ("without", "with"), measured, worst=max)


def distances(volumes: Volumes) -> None:
    rows = []
    for case in volumes.to_measure():
        mask, ours = cupy.asarray(case.volume), partial(xaccel.distance, **case.spacings)
        sampling = None if case.spacing == (1, 1, 1) else case.spacing
        peers = [
            partial(library.distance_transform_edt, sampling=sampling, float64_distances=False)
            for library in (ndimage, morphology)
        ]
        assert cupy.allclose(ours(image=mask), peers[0](mask), rtol=1e-4)
        rows.append((case.name, gpu_ms(ours, mask), min(gpu_ms(peer, mask) for peer in peers)))
    print_table("Distance", ("xaccel", "the faster of CuPy and cuCIM"), rows)

    print("\n### Distance for every label at once")
    print_heading("ms", "xaccel")
    for case in volumes.neurons, volumes.organs:
        every_label = partial(xaccel.distance, to="other", **case.spacings)
        print_row(case.name, gpu_ms(every_label, cupy.asarray(case.volume)))


def blobs(count: int, side: int) -> Any:
    noise = cupy.random.default_rng(1).random((count, side, side), dtype=cupy.float32)
    return ndimage.gaussian_filter(noise, (0, 3, 3)) > 0.51


def batches() -> None:
    """One image is the items one below the other, or in a mosaic, whichever is faster."""
    functions: dict[str, Any] = {
        "labels": xaccel.label,
        "statistics": xaccel.label_with_stats,
        "distance": xaccel.distance,
    }
    rows = []
    for (name, function), (count, side) in itertools.product(functions.items(), BATCHES):
        batch, across = blobs(count, side), 2048 // side
        mosaic = batch.reshape(-1, across, side, side).swapaxes(1, 2).reshape(-1, across * side)
        one = min(gpu_ms(function, image) for image in (batch.reshape(-1, side), mosaic))
        batch_ms = gpu_ms(partial(function, spatial_dims=2), batch)
        rows.append((f"{name}, {count} of {side}×{side}", one, batch_ms))
    print_table("The cost of a batch", ("one image", "batch"), rows, worst=max)


def patterns() -> Iterator[tuple[str, Any]]:
    y, x = cupy.indices(UHD)
    radius = cupy.hypot(x - UHD[1] / 2, y - UHD[0] / 2)
    noise = cupy.random.default_rng(1).random(UHD)
    yield from ((f"{100 * share:g}% sites", noise > share) for share in (1e-5, 1e-3, 0.5))
    yield "one far site", x + y > 0
    yield "a diagonal", x * UHD[0] // UHD[1] != y
    yield "a circle", abs(radius - 1078) > 0.5
    yield "rings", radius % 200 > 1


def spacings() -> None:
    rows = []
    for name, mask in patterns():
        spaced = (partial(xaccel.distance, spacing_x=x, spacing_y=y) for x, y in SPACINGS)
        rows.append((name, gpu_ms(xaccel.distance, mask), max(gpu_ms(f, mask) for f in spaced)))
    title = "The cost of unequal spacing, at 3840×2160"
    print_table(title, ("square pixels", "the slowest of five spacings"), rows, worst=max)


def main() -> None:
    volumes = Volumes(__doc__)
    print("\n## Volumes and batches, on the GPU")
    labels(volumes)
    distances(volumes)
    batches()
    spacings()


if __name__ == "__main__":
    main()
