import collections

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import xaccel


@pytest.fixture
def labels(photo):
    return xaccel.superpixels(photo, count=60)[0]


def test_regions_are_connected_and_follow_the_colours(kind, photo):
    labels, count = xaccel.superpixels(kind.put(photo), count=100)
    labels = kind.get(labels)
    assert count == 100
    assert_array_equal(np.unique(labels), np.arange(100))
    assert all(ndimage.label(labels == i)[1] == 1 for i in range(count))
    means = ndimage.mean(photo[..., 1], labels, np.arange(count))
    assert np.abs(means[labels] - photo[..., 1]).mean() < 5
    assert_array_equal(labels, xaccel.superpixels(photo, count=100, device="reference")[0])


def test_order_is_rgb_by_default(photo):
    labels, _ = xaccel.superpixels(photo)
    assert_array_equal(xaccel.superpixels(photo[..., ::-1], order="bgr")[0], labels)
    assert (xaccel.superpixels(photo, order="bgr")[0] != labels).any()


def test_without_splits_and_merges_the_grid_stays(photo):
    assert xaccel.superpixels(photo[:60, :80], size=20, split_and_merge=False)[1] == 12
    assert xaccel.superpixels(photo[:60, :80], size=20)[1] > 12


def test_float64_is_rounded_to_float32(kind, photo):
    expected, _ = xaccel.superpixels((photo / 255).astype(np.float32))
    assert_array_equal(kind.get(xaccel.superpixels(kind.put(photo / 255))[0]), expected)


def test_nan_is_refused(kind):
    with pytest.raises(ValueError, match="NaN"):
        xaccel.superpixels(kind.put(np.full((9, 9), np.nan)))


def test_mask(kind, photo):
    mask = np.tri(*photo.shape[:2], dtype=np.int64)
    labels, _ = xaccel.superpixels(kind.put(photo), kind.put(mask))
    assert_array_equal(kind.get(labels) >= 0, mask)


def assert_origins_overlap(origins, labels, previous, drift):
    """Each region stays on its origin. Only slivers, which the count forces, may drift off it."""
    for label, origin in enumerate(origins):
        region = labels == label
        near = ndimage.maximum_filter(region, 2 * drift + 1) if region.sum() < 16 else region
        assert origin in previous[near], label


def test_origins_name_the_previous_regions(kind, photo, labels):
    frame, previous = kind.put(photo), kind.put(labels.astype(np.int64))
    new, count, origins = xaccel.superpixels_with_origins(frame, previous=previous, count=60)
    assert origins.shape == (count,)
    assert_origins_overlap(kind.get(origins), kind.get(new), labels, drift=6)
    same, _ = xaccel.superpixels(frame, previous=previous, count=60)
    assert_array_equal(kind.get(same), kind.get(new))


def test_origins_of_tiny_regions(kind, photo):
    previous, _ = xaccel.superpixels(photo, count=1500)
    labels, count, origins = xaccel.superpixels_with_origins(
        kind.put(photo), previous=kind.put(previous), count=1500
    )
    assert len(origins) == count > previous.size / 16
    assert_origins_overlap(kind.get(origins), kind.get(labels), previous, drift=3)


@pytest.mark.parametrize("count", [None, 60])
def test_stats(kind, photo, labels, count):
    stats = kind.get_all(xaccel.superpixel_stats(kind.put(labels), kind.put(photo), count=count))
    assert_array_equal(stats["label"], np.arange(60))
    for i in range(60):
        y, x = np.nonzero(labels == i)
        (xx, xy), (_, yy) = np.cov(x, y, bias=True)
        expected = {"label": i, "area": len(x), "centroid_x": x.mean(), "centroid_y": y.mean()}
        expected |= {"covariance_xx": xx, "covariance_xy": xy, "covariance_yy": yy}
        expected |= {f"color_{c}": photo[y, x, c].mean() for c in range(3)}
        assert {name: column[i] for name, column in stats.items()} == pytest.approx(expected)


def test_adjacency(kind, labels):
    sides = np.concatenate(
        [np.stack([a[:-1], a[1:]], axis=-1).reshape(-1, 2) for a in (labels, labels.T)]
    )
    lengths = collections.Counter((a, b) for a, b in np.sort(sides) if a != b)
    edges = kind.get_all(xaccel.superpixel_adjacency(kind.put(labels)))
    found = list(zip(edges["a"], edges["b"], edges["length"], strict=True))
    assert found == [(*pair, length) for pair, length in sorted(lengths.items())]


def test_contours(kind, labels):
    padded = np.pad(labels, 1, "edge")
    thin = (labels != padded[1:-1, 2:]) | (labels != padded[2:, 1:-1])
    thick = thin | (labels != padded[1:-1, :-2]) | (labels != padded[:-2, 1:-1])
    for options, expected in ({}, thin), ({"thick": True}, thick):
        result = xaccel.superpixel_contours(kind.put(labels), **options)
        assert_array_equal(kind.get(result), expected, strict=True)


def test_mean_image(kind, photo, labels):
    means = [ndimage.mean(photo[..., c], labels, np.arange(60)) for c in range(3)]
    painting = kind.get(xaccel.superpixel_mean_image(kind.put(labels), kind.put(photo)))
    assert painting.dtype == np.uint8
    assert_allclose(painting, np.transpose(means)[labels], atol=0.5)


def test_labels_without_a_region(kind):
    nothing = kind.put(np.full((4, 5), -1))
    assert len(xaccel.superpixel_stats(nothing)["area"]) == 0
    assert len(xaccel.superpixel_adjacency(nothing)["a"]) == 0


def test_too_low_a_count_is_refused(kind, labels):
    with pytest.raises(ValueError, match="count"):
        xaccel.superpixel_stats(kind.put(labels), count=59)
