"""Scores superpixels of many bands, and of a video. doc/superpixels.md names FOLDER's files."""

import argparse
import itertools
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

import xaccel


def purity(labels: Any, classes: Any) -> float:
    """The share of the pixels with a class that are in their region's commonest one."""
    table = np.zeros((labels.max() + 1, classes.max() + 1))
    np.add.at(table, (labels, classes), 1)
    return float(table[:, 1:].max(axis=1).sum() / table[:, 1:].sum())


def explained_variation(frame: Any, labels: Any) -> float:
    channels, index = np.moveaxis(frame.astype(float), 2, 0), np.arange(labels.max() + 1)
    within = sum(np.var(c - ndimage.mean(c, labels, index)[labels]) for c in channels)
    return float(1 - within / sum(c.var() for c in channels))


def score_bands(bands: Any, classes: Any) -> None:
    purities = [
        purity(xaccel.superpixels(view(bands), count=200, color="raw")[0], view(classes))
        for view in (np.asarray, np.flipud, np.fliplr, np.rot90)
    ]
    print("Purity as it is, mirrored twice, and turned:", *np.round(purities, 4))


def score_video(frames: Any) -> None:
    video = xaccel.SuperpixelVideo(count=300)
    results = [video.segment(frame) for frame in frames]
    ids = [region_ids[labels] for labels, _, region_ids in results]
    still = np.abs(np.diff(frames.astype(int), axis=0)).max(axis=(0, 3)) < 12
    kept = [(before == after)[still].mean() for before, after in itertools.pairwise(ids)]
    losses = [
        explained_variation(frame, xaccel.superpixels(frame, count=300)[0])
        - explained_variation(frame, labels)
        for frame, (labels, _, _) in zip(frames[1:], results[1:], strict=True)
    ]
    print(f"Still pixels that keep their id: {np.mean(kept):.2%}, at worst {min(kept):.2%}")
    print(f"Explained variation lost: {np.mean(losses):.4f}, at worst {max(losses):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    bands, classes, frames = (
        np.load(folder / f"{name}.npz")["volume"]
        for name in ("indian_pines", "indian_pines_labels", "video_walkers")
    )
    score_bands(bands, classes)
    score_video(frames)


if __name__ == "__main__":
    main()
