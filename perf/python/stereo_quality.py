"""Scores the disparities of the xaccel command, at its defaults, beside cv2.StereoSGBM set well.

Needs opencv-python. Each folder in DATA is a scene, with left.png, right.png, disp.png (the left
view's true disparity times 256, or 0 where it is unknown) and ndisp.txt (the range to search).
"""

import argparse
import functools
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

# SGBM's settings, tuned for Middlebury's indoor scenes and for KITTI's roads.
INDOORS = {
    "mode": cv2.STEREO_SGBM_MODE_HH,
    "blockSize": 3,
    "P1": 8 * 3 * 3**2,  # a factor, times the channels, times the block's area
    "P2": 16 * 3 * 3**2,
    "preFilterCap": 15,
    "uniquenessRatio": 10,
    "speckleWindowSize": 100,
}
ROADS = {
    "mode": cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    "blockSize": 7,
    "P1": 12 * 7**2,
    "P2": 64 * 7**2,
    "preFilterCap": 31,
    "uniquenessRatio": 0,
    "speckleWindowSize": 400,
}


def read_disparities(path: Path) -> Any:
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED) / 256


def search_range(scene: Path) -> int:
    return int((scene / "ndisp.txt").read_text())


def with_confidence(command: str, scene: Path) -> tuple[Any, Any]:
    with tempfile.TemporaryDirectory() as folder:
        result, confidence = Path(folder, "disparity.png"), Path(folder, "confidence.png")
        outputs = [f"--output={result}", f"--confidence={confidence}"]
        inputs = [f"{scene}/left.png", f"{scene}/right.png", f"--disparities={search_range(scene)}"]
        subprocess.run(
            [command, "stereo", *inputs, *outputs], check=True, stdout=subprocess.DEVNULL
        )
        return read_disparities(result), cv2.imread(str(confidence), cv2.IMREAD_UNCHANGED)


def with_xaccel(command: str, scene: Path) -> Any:
    return with_confidence(command, scene)[0]


def most_confident(command: str, scene: Path) -> Any:
    """Gives NaN for the fifth of the known pixels that xaccel trusts least."""
    disparities, confidence = with_confidence(command, scene)
    known = np.flatnonzero(read_disparities(scene / "disp.png"))
    doubted = known[np.argsort(confidence.flat[known], kind="stable")[: known.size // 5]]
    disparities.flat[doubted] = np.nan
    return disparities


def fill_from_background(disparities: Any) -> Any:
    """Gives each gap the smaller of the disparities at its two ends in the row."""

    def from_left(rows: Any) -> Any:
        source = np.maximum.accumulate(np.where(rows > 0, np.arange(rows.shape[1]), 0), axis=1)
        values = np.take_along_axis(rows, source, axis=1)
        return np.where(values > 0, values, np.inf)

    return np.minimum(from_left(disparities), from_left(disparities[:, ::-1])[:, ::-1])


def with_sgbm(settings: dict[str, int], colour: int, scene: Path) -> Any:
    count = search_range(scene)
    # SGBM leaves out the first `count` columns, so it gets that many to spare.
    left, right = (
        cv2.copyMakeBorder(cv2.imread(str(path), colour), 0, 0, count, 0, cv2.BORDER_REPLICATE)
        for path in (scene / "left.png", scene / "right.png")
    )
    sgbm = cv2.StereoSGBM.create(0, count, disp12MaxDiff=1, speckleRange=1, **settings)
    return fill_from_background(sgbm.compute(left, right)[:, count:] / 16)


def percent_wrong(disparities: Any, truth: Any) -> tuple[float, float]:
    """Of the known pixels: by more than 1 pixel, and by more than 3 and 5%, which is KITTI's D1."""
    known = (truth > 0) & ~np.isnan(disparities)
    error = np.abs(disparities - truth)[known]
    return 100 * (error > 1).mean(), 100 * (error > np.maximum(3, 0.05 * truth[known])).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--command", default="xaccel", help="the path of the xaccel command")
    arguments = parser.parse_args()
    scenes = sorted(path.parent for path in arguments.data.glob("*/disp.png"))
    if not scenes:
        parser.error(f"no folder in {arguments.data} has a disp.png")

    matchers: dict[str, Callable[[Path], Any]] = {
        "xaccel": functools.partial(with_xaccel, arguments.command),
        "xaccel's most confident 80%": functools.partial(most_confident, arguments.command),
        "SGBM for indoors": functools.partial(with_sgbm, INDOORS, cv2.IMREAD_COLOR),
        "SGBM for roads": functools.partial(with_sgbm, ROADS, cv2.IMREAD_GRAYSCALE),
    }
    print("| % wrong |", *(f"{scene.name} |" for scene in scenes), "Mean |")
    print("|---|" + "--:|" * (len(scenes) + 1))
    for name, match in matchers.items():
        scores = [percent_wrong(match(s), read_disparities(s / "disp.png")) for s in scenes]
        for measure, row in zip(("over 1 pixel", "D1"), np.transpose(scores), strict=True):
            print(f"| {name}, {measure} |", *(f"{cell:.1f} |" for cell in (*row, row.mean())))


if __name__ == "__main__":
    main()
