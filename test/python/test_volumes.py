"""Volumes, and distances to other values and to the border, against other libraries."""

import itertools

import cc3d
import edt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import xaccel

STRUCTURES = {n: ndimage.generate_binary_structure(3, i + 1) for i, n in enumerate([6, 18, 26])}
LAYOUTS = {
    "cropped": lambda a: a[1:-1, 2:-1, 3:],
    "every other slice": lambda a: a[::2],
    "slices between rows": lambda a: a.swapaxes(0, 1),
    "Fortran order": lambda a: a.swapaxes(0, 2),
    "every other column": lambda a: a[..., ::2],
}


@pytest.fixture
def volume(rng):
    return rng.random((9, 12, 17)) < 0.25


@pytest.fixture
def objects(rng):
    """Boxes of five values and of zeros, which touch."""
    return rng.integers(0, 6, (3, 4, 5)).repeat(3, 0).repeat(4, 1).repeat(5, 2).astype(np.uint8)


@pytest.mark.parametrize("connectivity", STRUCTURES)
def test_masks_equal_scipy(kind, volume, connectivity):
    labels, count = xaccel.label(kind.put(volume), connectivity=connectivity)
    expected, expected_count = ndimage.label(volume, STRUCTURES[connectivity])
    assert_array_equal(kind.get(labels), expected, strict=True)
    assert type(count) is int and count == expected_count


@pytest.mark.parametrize("connectivity", STRUCTURES)
@pytest.mark.parametrize("dtype", ["u1", "i8", "f4"])
def test_labels_by_value_equal_cc3d(kind, rng, connectivity, dtype):
    image = rng.integers(0, 6, (7, 8, 9)).astype(dtype)
    labels, _ = xaccel.label(kind.put(image), connectivity=connectivity, by_value=True)
    expected = cc3d.connected_components(image.astype("u1"), connectivity=connectivity)
    assert_array_equal(kind.get(labels), expected)


@pytest.mark.parametrize(("connectivity", "count"), [(6, 2), (18, 2), (26, 1), (8, 1)])
def test_voxels_that_share_only_a_corner(kind, connectivity, count):
    image = np.zeros((2, 2, 2), bool)
    image[0, 0, 0] = image[1, 1, 1] = True
    assert xaccel.label(kind.put(image), connectivity=connectivity)[1] == count


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_an_axis_of_length_one_leaves_an_image(kind, mask, axis):
    flat = kind.put(np.expand_dims(mask, axis))
    labels, _ = xaccel.label(flat, connectivity=6)
    assert_array_equal(kind.get(labels).squeeze(axis), ndimage.label(mask)[0])
    assert_array_equal(kind.get(xaccel.distance(flat)).squeeze(axis), xaccel.distance(mask))


def test_statistics_equal_numpy(kind, volume, rng):
    values = rng.integers(-99, 99, volume.shape)
    labels, count, stats = xaccel.label_with_stats(
        kind.put(volume), values=kind.put(values), connectivity=6, min_area=2
    )
    labels, stats = kind.get(labels), kind.get_all(stats)
    assert count == labels.max() > 20
    for row in range(count):
        inside = labels == row + 1
        places = np.argwhere(inside)[:, ::-1]
        moments = np.cov(places.T, bias=True)
        expected = {"label": row + 1, "area": len(places)}
        expected |= zip(["left", "top", "front"], places.min(0), strict=True)
        expected |= zip(["width", "height", "depth"], np.ptp(places, 0) + 1, strict=True)
        for i, a in enumerate("xyz"):
            expected[f"centroid_{a}"] = places[:, i].mean()
            expected |= {f"covariance_{b}{a}": moments[j, i] for j, b in enumerate("xyz"[: i + 1])}
        expected |= {f"intensity_{f.__name__}": f(values[inside]) for f in (min, max, np.mean)}
        assert {name: column[row] for name, column in stats.items()} == pytest.approx(expected)


def test_boxes_and_centroids_equal_scikit_image(objects):
    measure = pytest.importorskip("skimage.measure")
    labels, _, stats = xaccel.label_with_stats(objects, by_value=True, connectivity=18)
    assert_array_equal(labels, measure.label(objects, connectivity=2))
    expected = measure.regionprops_table(labels, properties=["bbox", "centroid"])
    for axis, (start, name) in enumerate([("front", "z"), ("top", "y"), ("left", "x")]):
        assert_array_equal(stats[start], expected[f"bbox-{axis}"])
        assert_allclose(stats[f"centroid_{name}"], expected[f"centroid-{axis}"])


def test_distances_and_nearest_sites_equal_scipy(kind, rng):
    image = rng.random((9, 12, 17)) > 0.01
    spacing = {"spacing_z": 2, "spacing_y": 0.976562, "spacing_x": 0.7}
    distances, nearest = map(kind.get, xaccel.distance_with_nearest(kind.put(image), **spacing))
    expected = ndimage.distance_transform_edt(image, list(spacing.values()))
    assert_allclose(distances, expected, rtol=1e-6)
    steps = np.array(np.unravel_index(nearest, image.shape)) - np.indices(image.shape)
    assert_allclose(np.linalg.norm(steps.T * list(spacing.values()), axis=-1).T, expected)
    assert not image.flat[nearest].any()


@pytest.mark.parametrize("border", [False, True])
@pytest.mark.parametrize("part", [np.s_[:], np.s_[4]], ids=["volume", "image"])
def test_distances_to_other_values_equal_edt(kind, objects, part, border):
    squares = xaccel.distance(kind.put(objects[part]), to="other", border=border, squared=True)
    assert_array_equal(kind.get(squares), edt.edtsq(objects[part], black_border=border))


@pytest.mark.parametrize(
    "recode",
    [lambda a: a * 0.1, lambda a: a.astype("i8") << 32, lambda a: -a.astype("f4"), np.int64],
    ids=["fractions", "high bits", "whole floats", "int64"],
)
def test_other_values_of_any_type(kind, objects, recode):
    distances = xaccel.distance(kind.put(recode(objects)), to="other")
    assert_array_equal(kind.get(distances), xaccel.distance(objects, to="other"))


def test_all_true_bytes_are_one_value(objects):
    distances = xaccel.distance((objects * 51).view(bool), to="other")
    assert_allclose(distances, ndimage.distance_transform_edt(objects), rtol=1e-6)


def test_objects_that_touch(kind):
    image = kind.put(np.tile([1, 1, 1, 2, 2, 0], (5, 1)))
    assert xaccel.distance(image, to="other").tolist() == [[3, 2, 1, 1, 1, 0]] * 5
    assert xaccel.distance(image, to="other", border=True)[2].tolist() == [1, 2, 1, 1, 1, 0]


def test_extremes_have_three_coordinates(kind, rng, volume):
    image = rng.integers(0, 50, volume.shape)
    result = xaccel.min_max_loc(kind.put(image), kind.put(volume), spatial_dims=3)
    masked = np.ma.array(image, mask=~volume)
    places = (np.unravel_index(at, image.shape)[::-1] for at in (masked.argmin(), masked.argmax()))
    assert result == (masked.min(), masked.max(), *places)


def assert_results_equal_scipy(kind, given, volume):
    assert_array_equal(kind.get(xaccel.label(given, connectivity=6)[0]), ndimage.label(volume)[0])
    squares = ndimage.distance_transform_edt(volume) ** 2
    assert_array_equal(kind.get(xaccel.distance(given, squared=True)), squares.round())


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_of_the_input_and_of_out(kind, volume, layout):
    assert_results_equal_scipy(kind, layout(kind.put(volume)), layout(volume))
    expected = np.full(volume.shape, -1, np.int32)
    whole = kind.put(expected)
    xaccel.label(kind.put(layout(volume)), connectivity=6, out=layout(whole))
    layout(expected)[...] = ndimage.label(layout(volume))[0]
    assert_array_equal(kind.get(whole), expected)


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_negative_and_zero_strides(kind, volume, axis):
    one = (slice(None),) * axis + (slice(1),)
    repeated = kind.module.broadcast_to(kind.put(volume)[one], volume.shape)
    assert_results_equal_scipy(kind, repeated, np.broadcast_to(volume[one], volume.shape))
    assert_results_equal_scipy(
        kind, kind.module.flip(kind.put(volume), (axis,)), np.flip(volume, axis)
    )


def test_slices_that_overlap(kind_named, mask):
    windows = np.lib.stride_tricks.sliding_window_view(mask[:9], (5, 83))[:, 0]
    assert_results_equal_scipy(kind_named("numpy"), windows, windows.copy())


@pytest.mark.parametrize("order", [*itertools.permutations(range(3))], ids=str)
def test_a_volume_of_many_cache_blocks_in_any_order(rng, order):
    image = rng.integers(0, 2, (20, 131, 140), np.int32).transpose(order)
    assert_array_equal(xaccel.label(image, connectivity=6)[0], ndimage.label(image)[0])


@pytest.mark.parametrize("shape", [(0, 3, 4), (2, 0, 4), (2, 3, 0)])
def test_an_empty_volume(kind, shape):
    image = kind.put(np.zeros(shape))
    labels, count, stats = xaccel.label_with_stats(image, by_value=True)
    assert (labels.shape, count, stats["depth"].shape) == (shape, 0, (0,))
    assert xaccel.distance(image, to="other").shape == shape
    assert xaccel.min_max_loc(image, spatial_dims=3) == (0, 0, (-1, -1, -1), (-1, -1, -1))
