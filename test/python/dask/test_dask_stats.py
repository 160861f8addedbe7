import dask.array as da
import numpy as np
import pytest
from chunking import assert_same, computed, cut, cut_at_random, random_image
from scipy import ndimage

import xaccel
import xaccel.dask


def measured(xp, chunked, **options):
    labels, count, stats = xaccel.dask.label_with_stats(chunked, **options)
    labels, count, *columns = computed(xp, labels, count, *stats.values())
    return labels, count, dict(zip(stats, columns, strict=True))


def assert_same_tables(actual, expected):
    assert list(actual) == list(expected)
    for name in expected:
        assert_same(actual[name], expected[name], name)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by_value": True, "min_area": 3, "max_area": 40},
        {"by_value": True, "background": None},
    ],
    ids=str,
)
def test_statistics_have_the_whole_image_s_bits(xp, axes, options):
    rng = np.random.default_rng(1)
    options = options | {"connectivity": 2 * axes if options else 8}
    for _ in range(12):
        image = random_image(rng, values=3, axes=axes)
        values = rng.integers(-(2**31), 2**31, image.shape).astype(rng.choice(["u1", "i2", "i4"]))
        chunked, chunked_values = cut_at_random(rng, xp, image), cut_at_random(rng, xp, values)
        labels, count, stats = measured(xp, chunked, values=chunked_values, **options)
        expected = xaccel.label_with_stats(image, values=values, **options)
        assert_same(labels, expected[0])
        assert count == expected[1]
        assert_same_tables(stats, expected[2])


def test_statistics_equal_scipy(xp):
    mask = np.random.default_rng(2).random((40, 50)) < 0.4
    labels, count, stats = measured(xp, cut(xp, mask, (9, 11)))
    y, x = np.indices(mask.shape)
    index = np.arange(1, count + 1)
    boxes = [(c.start, r.start, c.stop, r.stop) for r, c in ndimage.find_objects(labels)]
    right, bottom = stats["left"] + stats["width"], stats["top"] + stats["height"]
    assert list(zip(stats["left"], stats["top"], right, bottom, strict=True)) == boxes
    assert stats["area"].tolist() == np.bincount(labels.ravel())[1:].tolist()
    np.testing.assert_allclose(stats["centroid_x"], ndimage.mean(x, labels, index))
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(stats["covariance_yy"], ndimage.variance(y, labels, index))


def test_moments_past_64_bits_have_the_whole_image_s_bits(xp):
    mask = np.random.default_rng(3).random((96, 60_000)) < 0.7
    *_, stats = measured(xp, cut(xp, mask, (50, 8192)))
    assert (stats["covariance_xx"] * stats["area"].astype(float) ** 2).max() > 2**64
    assert_same_tables(stats, xaccel.label_with_stats(mask)[2])


def test_float_intensities_with_nan_and_infinities(xp):
    rng = np.random.default_rng(4)
    for _ in range(16):
        image = random_image(rng)
        values = rng.uniform(-1, 1, image.shape).astype(np.float32)
        values.flat[rng.integers(0, image.size, 3)] = rng.choice([np.nan, np.inf, -np.inf, 0], 3)
        chunked = cut_at_random(rng, xp, image)
        *_, stats = measured(xp, chunked, values=cut(xp, values, chunked.chunks))
        *_, expected = xaccel.label_with_stats(image, values=values)
        means = stats.pop("intensity_mean"), expected.pop("intensity_mean")
        np.testing.assert_allclose(*means, rtol=0, atol=1e-15)
        assert_same_tables(stats, expected)


@pytest.mark.parametrize("shape", [(6, 6), (0, 6), (5, 5, 5), (0, 5, 5)])
def test_nothing_to_measure(xp, shape):
    image = np.zeros(shape, bool)
    _, count, stats = measured(xp, cut(xp, image, 4))
    assert count == 0
    assert_same_tables(stats, xaccel.label_with_stats(image)[2])


def test_integer_columns_widen_with_the_image():
    *_, stats = xaccel.dask.label_with_stats(da.zeros((2**16, 2**15), dtype=bool, chunks=2**14))
    assert stats["area"].dtype == stats["label"].dtype == np.int64
