"""Times BASS, batches and video on CuPy arrays. FOLDER has superpixels/*.jpg, of 481×321."""

import argparse
import functools
import itertools
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from gpu_timing import gpu_ms
from PIL import Image
from timing import print_heading, print_row, print_table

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
    return [cupy.asarray(frame) for frame in frames]


def video_row(name: str, frames: list[Any], **options: Any) -> tuple[str, float, float]:
    previous = None
    for frame in frames[:-1]:
        previous, _ = xaccel.superpixels(frame, previous=previous, **options)
    segment = functools.partial(xaccel.superpixels, **options)
    following = functools.partial(segment, previous=previous)
    return name, gpu_ms(segment, frames[-1]), gpu_ms(following, frames[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    photos = read_photographs(parser.parse_args().folder)
    print_photographs(photos)
    for camera, pan in ("fixed", 0), ("panning", 4):
        frames = film(photos, pan)
        rows = [video_row(f"size {size}", frames, size=size) for size in (15, 32)]
        rows += [video_row(f"{count} regions", frames, count=count) for count in (300, 2000)]
        print_table(f"1920×1080 video, {camera} camera", ("Fresh", "Following"), rows, worst=max)


if __name__ == "__main__":
    main()
