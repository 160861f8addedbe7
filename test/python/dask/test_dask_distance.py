import dask.array as da
import numpy as np
import pytest
from chunking import assert_same, computed, cut, cut_at_random, random_image
from scipy import ndimage

import xaccel
import xaccel.dask

MAXIMA = [0, 1, 2**0.5, 3, 7.5, 1e9]


def test_distances_equal_scipy(xp, axes):
    rng = np.random.default_rng(1)
    image = rng.random((40, 50) if axes == 2 else (11, 13, 15)) > 0.01
    exact = ndimage.distance_transform_edt(image).astype(np.float32)
    for maximum in MAXIMA:
        lazy = xaccel.dask.distance(cut_at_random(rng, xp, image), max_distance=maximum)
        assert_same(*computed(xp, lazy), np.where(exact <= np.float32(maximum), exact, np.inf))


@pytest.mark.parametrize(
    "options",
    [
        {"to": "nonzero"},
        {"metric": "l1", "dtype": np.uint8},
        {"metric": "chessboard", "signed": True},
        {"squared": True},
        {"signed": True, "spacing_x": 0.3, "spacing_y": 1.7},
        {"to": "other"},
        {"to": "other", "border": True, "metric": "chessboard"},
        {"border": True, "signed": True, "spacing_x": 0.3},
        {"naming": "rank"},
        {"naming": "rank", "border": True, "to": "nonzero"},
        {"naming": "component", "to": "nonzero"},
    ],
    ids=str,
)
def test_options_equal_the_whole_image(xp, axes, options):
    rng = np.random.default_rng(2)
    if axes == 3 and "spacing_x" in options:
        options = options | {"spacing_z": 0.45}
    for maximum in MAXIMA * (2 if axes == 2 else 1):
        image = random_image(rng, values=3, axes=axes)
        chunked = cut_at_random(rng, xp, image)
        lazy = xaccel.dask.distance_with_nearest(chunked, max_distance=maximum, **options)
        expected = xaccel.distance_with_nearest(image, max_distance=maximum, **options)
        if "naming" not in options:
            lazy += (xaccel.dask.distance(chunked, max_distance=maximum, **options),)
            expected += expected[:1]
        assert all(array.chunks == chunked.chunks for array in lazy)
        for actual, wanted in zip(computed(xp, *lazy), expected, strict=True):
            assert_same(actual, wanted, f"{chunked.chunks} {maximum}")


@pytest.mark.parametrize("maximum", [1, 2, 2.9])
def test_the_border_is_the_image_s_and_not_a_chunk_s(xp, axes, maximum):
    image, options = np.ones((12,) * axes, bool), {"border": True, "max_distance": maximum}
    lazy = xaccel.dask.distance(cut(xp, image, 4), **options)
    assert_same(*computed(xp, lazy), xaccel.distance(image, **options))


def test_the_halo_follows_each_axis_s_spacing(xp):
    image = np.ones((16, 4, 4), bool)
    image[0, 0, 0] = False
    options = {"spacing_z": 0.125, "spacing_y": 2, "max_distance": 1.5}
    lazy = xaccel.dask.distance(cut(xp, image, 2), **options)
    assert_same(*computed(xp, lazy), xaccel.distance(image, **options))


def test_a_site_that_only_rounding_brings_within_the_maximum(xp):
    image = np.arange(12)[None] > 0
    options = {"spacing_x": 0.1, "max_distance": 0.3}  # 0.3 / 0.1 is just under 3
    (distances,) = computed(xp, xaccel.dask.distance(cut(xp, image, 3), **options))
    assert distances[0, 3] == np.float32(0.3)


def test_chunks_of_one_pixel(xp):
    image = np.random.default_rng(3).random((8, 9)) > 0.1
    lazy = xaccel.dask.distance(cut(xp, image, 1), max_distance=3)
    assert_same(*computed(xp, lazy), xaccel.distance(image, max_distance=3))


def test_indices_past_32_bits():
    side = 2**17
    chunks = (side - 16, 8, 8)  # of which only the small ones are ever made
    image = da.zeros((side, side), dtype=bool, chunks=(chunks, chunks))
    _, nearest = xaccel.dask.distance_with_nearest(image, max_distance=2)
    assert_same(nearest[-1, -2:].compute(), np.array([side**2 - 2, side**2 - 1], np.int64))


def test_an_image_without_pixels(xp):
    lazy = xaccel.dask.distance(cut(xp, np.zeros((0, 5), bool), 2), max_distance=3)
    assert_same(*computed(xp, lazy), np.zeros((0, 5), np.float32))
