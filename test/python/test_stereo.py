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


@pytest.mark.parametrize("is_colour", [False, True])
def test_each_pair_of_a_batch_gets_what_it_would_alone(kind, rng, is_colour):
    lefts = rng.integers(0, 256, (2, 3, 40, 70, 3)[: 4 + is_colour], dtype=np.uint16)
    lefts[1] += 7800
    rights, masks = np.roll(lefts, -4, axis=3), np.ones(lefts.shape[:4], bool)
    masks[0, 1, :, :9] = False
    options = {"disparities": 16, "check": "mark", "speckle_size": 20}
    found = xaccel.stereo_with_confidence(
        kind.put(lefts),
        kind.put(rights),
        mask=kind.put(masks),
        spatial_dims=2,
        channel_axis=-1 if is_colour else None,
        **options,
    )
    for at in np.ndindex(2, 3):
        alone = xaccel.stereo_with_confidence(lefts[at], rights[at], mask=masks[at], **options)
        assert_array_equal([kind.get(result)[at] for result in found], alone)


def test_an_empty_batch():
    none = np.zeros((0, 8, 8), np.uint8)
    assert xaccel.stereo(none, none, spatial_dims=2).shape == (0, 8, 8)


def test_each_mask_applies_to_its_own_view(left):
    right, mask = np.roll(left, -5, axis=1), np.ones(left.shape[:2], np.float32)
    mask[:, 60:120] = 0
    assert_array_equal(xaccel.stereo(left, right, mask=mask, disparities=16) == -1, mask == 0)
    filled, confidence = xaccel.stereo_with_confidence(left, right, right_mask=mask, disparities=16)
    assert (filled >= 0).all()
    assert not confidence[:, 85:110].any()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"spatial_dims": 3}, "spatial_dims must be 2 or None"),
        ({"right_mask": np.ones((3, 3))}, "right_mask must have the height and width"),
        ({"speckle_size": 5}, "speckle_size needs the check that marks"),
    ],
)
def test_refusals(left, options, words):
    with pytest.raises(ValueError, match=words):
        xaccel.stereo(left, left, **options)
