"""Floors on the quality of stereo and superpixels, on scikit-image's photographs.

Each limit lies a little above the present figure: tighten it when the estimate improves. All
figures are percentages, and lower is better.
"""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import data


def assert_within(**figures):
    """Takes each figure as a pair of its fraction and its limit in percent."""
    report = {name: f"{100 * got:.3f} (limit {limit})" for name, (got, limit) in figures.items()}
    print(report)
    assert all(100 * got <= limit for got, limit in figures.values()), report


@pytest.fixture
def truth(tmp_path):
    """Writes Middlebury's motorcycle pair, and gives its disparities, with NaN where unknown."""
    left, right, disparities = data.stereo_motorcycle()
    Image.fromarray(left).save(tmp_path / "left.png", compress_level=1)
    Image.fromarray(right).save(tmp_path / "right.png", compress_level=1)
    return np.where(np.isfinite(disparities), disparities, np.nan)


def near_a_jump(truth):
    """The pixels within two of a jump of more than two in disparity."""
    highest = ndimage.maximum_filter(np.nan_to_num(truth, nan=-np.inf), 5)
    lowest = ndimage.minimum_filter(np.nan_to_num(truth, nan=np.inf), 5)
    return np.isfinite(truth) & (highest > lowest + 2)


def match(xaccel, *options):
    xaccel("stereo", "left.png", "right.png", "-o", "d.tif", "--disparities", 64, *options)
    return tifffile.imread(xaccel.folder / "d.tif")


def test_stereo(xaccel, device, truth, tmp_path):
    off = np.abs(match(xaccel, "--confidence", "c.png", "--device", device) - truth)
    known = np.isfinite(truth)
    trusted = np.asarray(Image.open(tmp_path / "c.png")) >= 192
    assert_within(
        off_by_a_half=((off[known] > 0.5).mean(), 12.5),
        off_by_1=((off[known] > 1).mean(), 7.2),
        off_by_4=((off[known] > 4).mean(), 4.4),
        off_by_1_near_jumps=((off[near_a_jump(truth)] > 1).mean(), 35),
        off_by_1_where_trusted=((off[known & trusted] > 1).mean(), 2.2),
        distrusted=((~trusted[known]).mean(), 32.5),
    )


@pytest.mark.parametrize(
    ("option", "limit"), [("--cost=absolute-difference", 20.2), ("--check=none", 12.6)]
)
def test_stereo_with_another_option(xaccel, device, truth, option, limit):
    off = np.abs(match(xaccel, option, "--device", device) - truth)
    assert_within(off_by_1=((off[np.isfinite(truth)] > 1).mean(), limit))


def segment(xaccel, name, device):
    xaccel("superpixels", name, "-o", "s.tif", "--count", 650, "--device", device)
    return tifffile.imread(xaccel.folder / "s.tif")


def on_borders(labels):
    """Ragged regions fit anything better, so this needs a limit too."""
    return ((labels[:-1, :-1] != labels[1:, :-1]) | (labels[:-1, :-1] != labels[:-1, 1:])).mean()


def test_superpixels_keep_to_one_depth(xaccel, device, truth):
    """They see only the left image, so its disparities are an independent map of its objects."""
    labels = segment(xaccel, "left.png", device)
    known = np.isfinite(truth)
    regions, region_of = np.unique(labels[known], return_inverse=True)
    medians = ndimage.median(truth[known], labels[known], regions)
    strays = np.abs(truth[known] - medians[region_of]) > 4
    assert_within(strays=(strays.mean(), 5.1), on_borders=(on_borders(labels), 19.4))


@pytest.mark.parametrize(
    ("name", "variance", "borders"),
    [("astronaut", 2.4, 21.2), ("chelsea", 5.35, 28.3), ("camera", 1.76, 18)],
)
def test_superpixels_explain_the_colours(xaccel, device, tmp_path, name, variance, borders):
    image = getattr(data, name)()
    Image.fromarray(image).save(tmp_path / "in.png", compress_level=1)
    labels = segment(xaccel, "in.png", device)
    channels = np.moveaxis(np.atleast_3d(image).astype(float), 2, 0)
    index = np.arange(labels.max() + 1)
    left_over = sum((c - ndimage.mean(c, labels, index)[labels]).var() for c in channels)
    assert_within(
        unexplained_variance=(left_over / sum(c.var() for c in channels), variance),
        on_borders=(on_borders(labels), borders),
    )
