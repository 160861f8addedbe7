"""The inputs of the benchmarks of regions, and the work that they time on them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import ndimage
from skimage import filters
from timing import UHD, photograph
from volumes import Volumes

import xaccel

FIVE = ["area", "bbox", "centroid", "intensity_mean", "intensity_max"]
TEN = [*FIVE, "intensity_std", "perimeter", "eccentricity", "orientation", "euler_number"]
HULL = ["solidity", "feret_diameter_max"]
OF_NUCLEI = ["area", "eccentricity", "intensity_mean"]
_OURS = {"bbox": ["left", "top", "width", "height"], "centroid": ["centroid_x", "centroid_y"]}


def columns_for(properties: list[str]) -> list[str]:
    """xaccel's columns for scikit-image's properties."""
    return [column for name in properties for column in _OURS.get(name, [name])]


OF_NEURONS = [*columns_for(FIVE[:3]), "front", "depth", "centroid_z"]


def scattered(count: int) -> Any:
    markers = np.zeros(UHD, np.int32)
    markers.flat[np.random.default_rng(1).choice(markers.size, count, False)] = range(1, count + 1)
    return markers


class Scenes(Volumes):
    """Beside the volumes: 12,000 discs, and a 4K mosaic of a micrograph of nuclei."""

    def __init__(self, description: str | None) -> None:
        super().__init__(description)
        self.centres = scattered(12_000)
        self.discs = xaccel.distance(self.centres, to="nonzero") <= 11
        self.depths = xaccel.distance(self.discs)
        self.labels = xaccel.watershed(-self.depths, self.centres, self.discs)
        self.photograph = photograph(UHD)
        self.values = self.photograph[..., 1].copy()
        nuclei = np.load(self.folder / "nuclei_2d.npz")["volume"]
        self.micrograph = np.tile(nuclei, (5, 8))[: UHD[0], : UHD[1]].copy()
        smooth = ndimage.gaussian_filter(self.micrograph.astype(np.float32), 1)
        self.nuclei = smooth > filters.threshold_otsu(smooth)

    def to_flood(self) -> Iterator[tuple[str, Any, Any, Any]]:
        """A name, the heights, the markers and the mask."""
        yield "discs", -self.depths, self.centres, self.discs
        gradient = filters.sobel(self.photograph.mean(axis=2, dtype=np.float32))
        yield "a photograph's gradient", gradient, scattered(1000), None
        rock = self.rock.volume != 0
        pores = xaccel.distance(rock)
        yield "rock_berea", -pores, xaccel.peaks(pores, 0.5, rock)[0], rock


def measure_nuclei(mask: Any, micrograph: Any) -> Any:
    """The manual's tutorial, from the mask on."""
    labels, _ = xaccel.split(xaccel.fill_holes(mask))
    labels = xaccel.clear_border(xaccel.remove_small(labels, 30))
    return xaccel.measure(labels, micrograph, columns=OF_NUCLEI)
