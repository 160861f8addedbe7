"""Times BASS, batches and video on CuPy arrays, and video on one CPU thread too.

FOLDER has superpixels/*.jpg, of 481×321.
"""

import argparse
import functools
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from gpu_timing import gpu_ms
from PIL import Image
from timing import median_ms, print_heading, print_row, print_table

import xaccel

FULL_HD = (1080, 1920)


def read_photographs(folder: Path) -> list[Any]:
    """All in landscape."""
    found = [np.asarray(Image.open(path)) for path in sorted(folder.glob("superpixels/*.jpg"))]
    return [photo if photo.shape[0] < photo.shape[1] else photo.swapaxes(0, 1) for photo in found]


def print_photographs(photos: list[Any]) -> None:
    print("\n### Superpixels of 481×321 photographs")
    print_heading("ms for each", "Mean", "Worst")
    settings: dict[str, dict[str, Any]] = {
        "650 regions": {"count": 650},
        "the same, in raw colour": {"count": 650, "color": "raw"},
        "BASS, size 14": {"size": 14, "method": "bass"},
    }
    batch = np.stack([*itertools.islice(itertools.cycle(photos), 64)])
    for name, options in settings.items():
        segment: Any = functools.partial(xaccel.superpixels, **options)
        expected, _ = segment(photos[0], device="cpu")
        assert np.array_equal(segment(cupy.asarray(photos[0]))[0].get(), expected)
        times = [gpu_ms(segment, np.ascontiguousarray(photo)) for photo in photos[:8]]
        print_row(name, float(np.mean(times)), max(times))
        together = functools.partial(segment, spatial_dims=2, channel_axis=-1)
        print_row("… in a batch of 64", gpu_ms(together, batch) / len(batch), "")


def film(photos: list[Any], pan: int) -> list[Any]:
    """A mosaic under a camera's noise, past which a figure walks."""
    rng = np.random.default_rng(1)
    scene = np.vstack([np.hstack(photos[row : row + 5]) for row in range(0, 20, 5)])
    frames = []
    for time in range(8):
        frame = scene[: FULL_HD[0], pan * time :][:, : FULL_HD[1]].astype(np.int16)
        frame[400:720, 600 + 12 * time :][:, :150] = photos[0][:320, 200:350]
        frames.append(np.clip(frame + rng.integers(-3, 4, frame.shape), 0, 255).astype(np.uint8))
    return frames


def cpu_ms(function: Callable[..., Any], *arrays: Any) -> float:
    return median_ms(lambda: function(*arrays))


def video_row(name: str, frames: list[Any], **options: Any) -> tuple[str, float, float]:
    previous = None
    for frame in frames[:-1]:
        previous, _ = xaccel.superpixels(frame, previous=previous, **options)
    segment = functools.partial(xaccel.superpixels, **options)
    following = functools.partial(segment, previous=previous)
    clock = gpu_ms if options["device"] == "cuda" else cpu_ms
    return name, clock(segment, frames[-1]), clock(following, frames[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    photos = read_photographs(parser.parse_args().folder)
    print_photographs(photos)
    xaccel.set_threads(1)
    libraries, pans = {"cuda": cupy, "cpu": np}, {"fixed": 0, "panning": 4}
    for device, camera in itertools.product(libraries, pans):
        frames = [libraries[device].asarray(frame) for frame in film(photos, pans[camera])]
        row = functools.partial(video_row, frames=frames, device=device)
        rows = [row(f"size {size}", size=size) for size in (15, 32)]
        rows += [row(f"{count} regions", count=count) for count in (300, 2000)]
        title = f"1920×1080 video, {camera} camera, {device.upper()}"
        print_table(title, ("Fresh", "Following"), rows, worst=max)


if __name__ == "__main__":
    main()
