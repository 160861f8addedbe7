"""Cleaning and relabelling, against SciPy and scikit-image."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure, segmentation

import xaccel

SHAPES = [(50, 130), (1, 60), (7, 12, 40)]
# Ours, and scikit-image's, by the number of axes.
CONNECTIVITIES = {2: [(None, 2), (4, 1)], 3: [(None, 3), (6, 1), (18, 2)]}


@pytest.fixture(params=["cpu", "reference"])
def device(request):
    return request.param


@pytest.fixture(params=SHAPES, ids=str)
def shape(request):
    return request.param


@pytest.fixture(params=["uint8", "int16", "int64"])
def image(request, rng, shape):
    """Patches of three values, of which one is negative if it can be, with specks of background."""
    field = ndimage.gaussian_filter(rng.normal(size=shape), 1.5)
    values = np.array([0, 7, 7 << 32 | 7 if request.param == "int64" else 3, -9])
    values = values.astype(request.param)
    patches = values[np.digitize(field, np.quantile(field, [0.2, 0.5, 0.8]))]
    return patches * (rng.random(shape) > 0.1)


def assert_same(actual, expected):
    assert actual.dtype == expected.dtype
    np.testing.assert_array_equal(actual, expected)


def test_remove_small_and_clear_border(image, device):
    for ours, theirs in CONNECTIVITIES[image.ndim]:
        parts = measure.label(image, connectivity=theirs)
        large = np.bincount(parts.ravel())[parts] >= 6
        options = {"connectivity": ours, "device": device}
        assert_same(xaccel.remove_small(image, 6, **options), image * large)
        inner = np.zeros(image.shape, bool)
        inner[(slice(1, -1),) * image.ndim] = True
        assert_same(xaccel.clear_border(image, **options), image * ~np.isin(parts, parts[~inner]))


def test_clear_border_of_a_mask_as_scikit_image(mask):
    assert_same(xaccel.clear_border(mask), segmentation.clear_border(mask))


@pytest.mark.parametrize("n", [0, 1, 3])
def test_keep_largest(image, device, n):
    for ours, theirs in CONNECTIVITIES[image.ndim]:
        expected = np.zeros_like(image)
        for value in set(image.flat) - {0}:
            parts = measure.label(image == value, connectivity=theirs)
            largest = np.argsort(-np.bincount(parts.ravel())[1:], kind="stable")[:n] + 1
            expected[np.isin(parts, largest)] = value
        assert_same(xaccel.keep_largest(image, n, connectivity=ours, device=device), expected)


@pytest.mark.parametrize("max_area", [None, 1])
def test_fill_holes(image, device, max_area):
    expected = image.copy()
    holes, count = ndimage.label(ndimage.binary_fill_holes(image) & (image == 0))
    for hole in (holes == label for label in range(1, count + 1)):
        round_it = set(image[ndimage.binary_dilation(hole) & ~hole])
        if len(round_it) == 1 and hole.sum() <= (max_area or hole.size):
            expected[hole] = round_it.pop()
    assert_same(xaccel.fill_holes(image, max_area, device=device), expected)
    assert_same(xaccel.fill_holes(image != 0, device=device), ndimage.binary_fill_holes(image))


@pytest.mark.parametrize("spacing_x", [1, 0.5])
@pytest.mark.parametrize("distance", [0, 2, 3.7, np.inf])
def test_expand(rng, shape, device, distance, spacing_x):
    labels = rng.integers(1, 2**40, shape) * (rng.random(shape) < 0.03)
    labels.flat[0] = 5
    spacing = [1] * (len(shape) - 1) + [spacing_x]
    pixels = np.indices(shape).reshape(len(shape), -1).T * spacing
    sites = np.flatnonzero(labels)
    squares = ((pixels[:, None] - pixels[sites]) ** 2).sum(-1)
    expected = labels.flat[sites[squares.argmin(1)]] * (squares.min(1) <= distance**2)
    actual = xaccel.expand(labels, distance, spacing_x=spacing_x, device=device)
    assert_same(actual, expected.reshape(shape))
    peer = segmentation.expand_labels(labels, distance, spacing=spacing)  # whose ties differ
    assert_same(actual != 0, peer != 0)


def test_renumber_and_back(rng, shape, device):
    labels = rng.integers(0, 9000, shape, np.uint32) * 400_000 * (rng.random(shape) < 0.7)
    numbers, ids = xaccel.renumber(labels, device=device)
    assert_same(ids, np.unique(labels[labels != 0]))
    assert_same(numbers, (np.searchsorted(ids, labels, "right")).astype(np.int32))
    assert_same(xaccel.relabel(numbers, range(1, len(ids) + 1), ids, device=device), labels)


def test_renumber_a_batch():
    numbers, ids = xaccel.renumber([[[[9, 0, 4]], [[0, 0, 0]], [[7, 7, 7]]]], spatial_dims=2)
    assert numbers.tolist() == [[[[2, 0, 1]], [[0, 0, 0]], [[1, 1, 1]]]]
    assert ids.tolist() == [[[4, 9], [0, 0], [7, 0]]]


def test_relabel(device):
    labels = np.array([[3, 0, 8, 44]], np.uint8)
    painted = xaccel.relabel(labels, [8, 300, 3, 8], [1.5, 2, -1, 0.25], device=device)
    assert_same(painted, np.array([[-1, 0, 0.25, 0]]))
    assert xaccel.relabel(labels, [0], [6], device=device).tolist() == [[0, 6, 0, 0]]
    assert_same(xaccel.relabel(labels, [], np.float32([]), device=device), np.zeros((1, 4), "f4"))
    with pytest.raises(ValueError, match="sequences of one length"):
        xaccel.relabel(labels, [1, 2], [1])
    with pytest.raises(ValueError, match="old.* must not hold a negative id"):
        xaccel.relabel(labels, [-1], [1])


def test_floats_other_layouts_and_out(mask):
    expected = xaccel.remove_small(mask, 9)
    assert_same(xaccel.remove_small(np.asfortranarray(mask, float), 9), expected.astype(np.int32))
    out = np.empty(mask.shape[::-1], bool).T
    assert xaccel.remove_small(mask, 9, out=out) is out
    assert_same(out, expected)
    pillow = (mask * np.uint8(255)).view(bool)  # whose True is 255
    pillow[::2] = mask[::2]
    assert_same(xaccel.remove_small(pillow, 9), expected)


@pytest.mark.parametrize("dtype", ["int32", "uint16", "uint32", "uint64", "bool"])
def test_a_batch_stays_in_its_library(kind, mask, dtype):
    batch = np.stack([mask, ~mask])
    labels, counts = xaccel.split(kind.put(batch), spatial_dims=2)
    assert_same(kind.get(counts), xaccel.split(batch, spatial_dims=2)[1])
    ids = kind.get(labels).astype(dtype)
    table = kind.get_all(xaccel.measure(kind.put(ids), spatial_dims=2))
    for name, column in xaccel.measure(ids, spatial_dims=2).items():
        assert_same(table[name], column)
    old = kind.get(xaccel.renumber(kind.put(ids), spatial_dims=2)[1])
    assert_same(old, xaccel.renumber(ids, spatial_dims=2)[1])
