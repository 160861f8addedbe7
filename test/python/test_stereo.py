import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import xaccel

INSIDE = np.s_[8:-8, 24:-24]


@pytest.fixture
def left(rng):
    return rng.integers(0, 256, (64, 160, 3), dtype=np.uint8)


@pytest.mark.parametrize(
    ("shift", "options"),
    [(5, {}), (-6, {"min_disparity": -16}), (9, {"disparities": None, "levels": None})],
)
def test_finds_a_shift(kind, left, shift, options):
    right = np.roll(left, -shift, axis=1)
    disparity = kind.get(xaccel.stereo(kind.put(left), kind.put(right), **options))
    assert disparity.dtype == np.float32
    assert (disparity[INSIDE] == shift).all()
    assert_array_equal(disparity, xaccel.stereo(left, right, device="reference", **options))


def test_sixteenths_and_confidence(kind, left):
    grey = left[..., 0].astype(np.uint16) * 16
    pair = kind.put(grey), kind.put(np.roll(grey, -5, axis=1))
    disparity, confidence = xaccel.stereo_with_confidence(
        *pair, bits=12, subpixel=False, dtype="int16"
    )
    assert (kind.get(disparity)[INSIDE] == 5 * 16).all()
    assert kind.get(confidence).dtype == np.uint8
    assert (kind.get(confidence)[INSIDE] == 255).all()


def test_only_mark_leaves_holes(left, rng):
    unrelated = rng.permutation(left)
    results = {
        check: xaccel.stereo(left, unrelated, check=check) for check in ("fill", "mark", "none")
    }
    assert [(result == -1).any() for result in results.values()] == [False, True, False]
    assert (results["fill"] != results["none"]).any()


def test_order_matters_to_the_absolute_difference(left, rng):
    pair, options = (left, rng.permutation(left)), {"cost": "absolute_difference"}
    expected = xaccel.stereo(*pair, **options)
    swapped = [image[..., ::-1] for image in pair]
    assert_array_equal(xaccel.stereo(*swapped, order="bgr", **options), expected)
    assert (xaccel.stereo(*pair, order="bgr", **options) != expected).any()


def test_local_minima_changes_the_search(left, rng):
    blurred = ndimage.uniform_filter(left, (8, 8, 0))
    pair = (
        blurred,
        np.roll(blurred, -5, axis=1) // 2 + rng.integers(0, 9, left.shape, dtype=np.uint8),
    )
    preferring, plain = (xaccel.stereo(*pair, levels=1, local_minima=on) for on in (True, False))
    assert (preferring != plain).any()
