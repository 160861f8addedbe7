import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import xaccel

EIGHT = np.ones((3, 3))


def label_by_value(image, background):
    """Labels each value with SciPy, and numbers the components by their first pixels."""
    first = np.full(image.shape, -1)
    for value in np.unique(image):
        if value != background:
            labels, count = ndimage.label(image == value, EIGHT)
            for i in range(1, count + 1):
                first[labels == i] = np.argmax(labels == i)
    ranks = np.searchsorted(np.unique(first[first >= 0]), first) + 1
    return np.where(first >= 0, ranks, 0)


@pytest.mark.parametrize(("options", "structure"), [({}, EIGHT), ({"connectivity": 4}, None)])
def test_equals_scipy(kind, mask, options, structure):
    labels, count = xaccel.label(kind.put(mask), **options)
    expected, expected_count = ndimage.label(mask, structure)
    assert type(count) is int
    assert count == expected_count
    assert_array_equal(kind.get(labels), expected, strict=True)


@pytest.mark.parametrize("background", [0, 2, None])
@pytest.mark.parametrize(
    "values",
    [
        np.array([0, 2, 255], np.uint8),
        np.array([0, 2, -7], np.int64),
        np.array([0, 2, 2**8, 2**8 + 2], np.int64),
        np.array([0, 2, 2**16, 2 - 2**16], np.int64),
        np.array([0, 2, 2**32, 2**32 + 2], np.int64),
        np.array([0, 2, 2**63, 2**64 - 1], np.uint64),
        np.array([0, 2, 2.5, np.inf], np.float32),
        np.array([0, 2, 3], np.float64),
    ],
    ids=str,
)
def test_by_value_tells_all_values_apart(kind, rng, values, background):
    image = rng.choice(values, (17, 23))
    labels, count = xaccel.label(kind.put(image), by_value=True, background=background)
    expected = label_by_value(image, background)
    assert_array_equal(kind.get(labels), expected)
    assert count == expected.max()


@pytest.mark.parametrize(
    ("dtype", "background"),
    [("int16", -3), ("int64", 2**40), ("f8", 0.5), ("uint8", 2.0), ("bool", np.True_)],
)
def test_background(kind, mask, dtype, background):
    image = np.where(mask, 0, background).astype(dtype)
    labels, _ = xaccel.label(kind.put(image), background=background)
    assert_array_equal(kind.get(labels), ndimage.label(mask, EIGHT)[0])


@pytest.mark.parametrize("by_value", [False, True])
def test_nan_as_the_background(kind, rng, by_value):
    image = rng.integers(0, 3, (17, 23))
    holed = kind.put(np.where(image == 2, np.nan, image))
    labels, _ = xaccel.label(holed, background=np.nan, by_value=by_value)
    assert_array_equal(kind.get(labels), label_by_value(image if by_value else image // 2 * 2, 2))


def test_area_range(kind, mask):
    plain, _ = ndimage.label(mask, EIGHT)
    areas = np.bincount(plain.ravel())[plain]
    labels, _ = xaccel.label(kind.put(mask), min_area=2, max_area=np.int64(9))
    kept = mask & (areas >= 2) & (areas <= 9)
    assert_array_equal(kind.get(labels), ndimage.label(kept, EIGHT)[0])


@pytest.mark.parametrize("method", ["auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"])
def test_first_pixel_numbering_by_each_method(kind, method):
    image = kind.put(np.array([[1, 1, 0], [0, 1, 0], [1, 0, 0]], np.uint8))
    labels, count = xaccel.label(
        image,
        connectivity=4,
        by_value=True,
        background=None,
        numbering="first_pixel",
        method=method,
    )
    assert (kind.get(labels).tolist(), count) == ([[0, 0, 2], [3, 0, 2], [6, 2, 2]], 4)


def test_16_bit_labels_never_wrap(kind, mask):
    labels, _ = xaccel.label(kind.put(mask), dtype=kind.module.uint16)
    assert_array_equal(kind.get(labels), ndimage.label(mask, EIGHT)[0].astype("u2"), strict=True)
    dots = kind.put(np.tile([[1, 0], [0, 0]], (256, 256)))
    for function in xaccel.label, xaccel.label_with_stats:
        with pytest.raises(ValueError, match="65535"):
            function(dots, dtype="uint16")


@pytest.mark.parametrize("dtype", ["uint8", "int64", "float16", "float32", "float64"])
def test_stats_equal_a_pandas_groupby(kind, mask, rng, dtype):
    values = (rng.integers(0, 800, mask.shape) / 4).astype(dtype)
    labels, count, stats = xaccel.label_with_stats(kind.put(mask), values=kind.put(values))
    assert_array_equal(kind.get(labels), ndimage.label(mask, EIGHT)[0])

    y, x = np.nonzero(mask)
    pixels = pd.DataFrame({"x": x, "y": y, "xy": x * y, "value": values[y, x].astype(float)})
    groups = pixels.groupby(kind.get(labels)[y, x])
    low, high, mean = groups.min(), groups.max(), groups.mean()
    expected = {
        "label": np.arange(1, count + 1),
        "left": low.x,
        "top": low.y,
        "width": high.x - low.x + 1,
        "height": high.y - low.y + 1,
        "area": groups.size(),
        "centroid_x": mean.x,
        "centroid_y": mean.y,
        "covariance_xx": groups.x.var(ddof=0),
        "covariance_xy": mean.xy - mean.x * mean.y,
        "covariance_yy": groups.y.var(ddof=0),
        "intensity_min": low.value,
        "intensity_max": high.value,
        "intensity_mean": mean.value,
    }
    frame = pd.DataFrame(kind.get_all(stats))
    assert list(frame) == list(expected)
    assert list(frame.dtypes) == ["int32"] * 6 + ["float64"] * 8
    for name, column in expected.items():
        assert_allclose(frame[name], column, atol=1e-9, err_msg=name)


def test_stats_are_whole_as_the_count_jumps(kind):
    """Each result also survives the later calls."""
    counts, results = [1023, 1024, 40_000, 3, 0, 90_000, 90_000], []
    for count in counts:
        image = np.zeros((2, 180_000), bool)
        image[1, : 2 * count : 2] = True
        results.append(xaccel.label_with_stats(kind.put(image))[1:])
    for count, (found, stats) in zip(counts, results, strict=True):
        assert found == count
        assert_array_equal(kind.get(stats["label"]), np.arange(1, count + 1))
        assert_array_equal(kind.get(stats["left"]), 2 * np.arange(count))
        assert_array_equal(kind.get(stats["centroid_x"]), 2 * np.arange(count))


def test_a_few_stats_do_not_hold_a_large_table():
    image = np.tile([[1, 0], [0, 0]], (300, 300))
    xaccel.label_with_stats(image)
    _, _, stats = xaccel.label_with_stats(np.ones_like(image))
    assert all(column.base is None for column in stats.values())


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("shape", [(67, 1100), (67, 1101), (9, 40), (2, 40, 600)])
def test_a_float_mask_has_two_zeros(kind, rng, shape, connectivity):
    values = np.float32([0, -0.0] * 4 + [1, -2, np.nan, 1e-45, -1e-45, -np.inf])
    image, options = rng.choice(values, shape), {"connectivity": connectivity, "spatial_dims": 2}
    expected = xaccel.label(image != 0, **options)[0]
    for given in image, np.where(image != 0, -(2**31), 0).astype(np.int32):
        assert np.array_equal(kind.get(xaccel.label(kind.put(given), **options)[0]), expected)
