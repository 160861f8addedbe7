"""The watershed against brute force, and peaks and splitting against scikit-image."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import measure, morphology, segmentation

import xaccel

UNREACHED = np.iinfo(np.int64).max


@pytest.fixture(params=["cpu", "reference"])
def device(request):
    return request.param


def neighbours_of(array, axes_apart, outside):
    """The array moved by each step to a neighbour, in their raster order."""
    padded = np.pad(array, 1, constant_values=outside)
    return np.stack(
        [
            padded[tuple(slice(i, i + side) for i, side in zip(step, array.shape, strict=True))]
            for step in np.ndindex((3,) * array.ndim)
            if 0 < sum(i != 1 for i in step) <= axes_apart
        ]
    )


def watershed_by_definition(image, markers, mask, axes_apart):
    """Relaxes all the pixels at once until nothing changes. A cost is level * 2**32 + steps."""
    own = np.unique(image, return_inverse=True)[1].reshape(image.shape).astype(np.int64) << 32
    is_marker = (markers != 0) & mask
    costs, labels = np.where(is_marker, own, UNREACHED), markers * is_marker
    while True:
        around = neighbours_of(costs, axes_apart, UNREACHED)
        least, cheapest = around.min(0), around.argmin(0)
        follows = mask & ~is_marker & (least < UNREACHED)
        offered = np.take_along_axis(neighbours_of(labels, axes_apart, 0), cheapest[None], 0)[0]
        new_costs = np.where(follows, np.where(own > least, own, least + follows), costs)
        new_labels = np.where(follows, offered, labels)
        if np.array_equal(new_costs, costs) and np.array_equal(new_labels, labels):
            return labels
        costs, labels = new_costs, new_labels


def landscape(rng, shape, dtype):
    field = ndimage.gaussian_filter(rng.normal(size=shape), 1.5)
    heights = field / np.abs(field).max() * 6  # so that integers have plateaus
    return (heights + 6 * (dtype[0] == "u")).astype(dtype)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "int64", "float32"])
@pytest.mark.parametrize(
    ("shape", "connectivity", "axes_apart"),
    [
        ((30, 45), None, 1),
        ((30, 45), 8, 2),
        ((40, 2), 8, 2),
        ((6, 9, 14), None, 1),
        ((6, 9, 14), 18, 2),
        ((6, 1, 30), 26, 3),
    ],
)
def test_the_watershed_is_as_defined(rng, device, dtype, shape, connectivity, axes_apart):
    image = landscape(rng, shape, dtype)
    markers = rng.integers(1, 2**50, shape) * (rng.random(shape) < 0.03)
    for mask in None, rng.random(shape) < 0.75:
        inside = np.ones(shape, bool) if mask is None else mask
        labels = xaccel.watershed(image, markers, mask, connectivity=connectivity, device=device)
        assert labels.dtype == markers.dtype
        assert np.array_equal(labels, watershed_by_definition(image, markers, inside, axes_apart))


def test_without_ties_the_basins_are_those_of_scikit_image(rng):
    image = np.argsort(np.argsort(landscape(rng, (80, 90), "float64"), None)).reshape(80, 90)
    markers = measure.label(morphology.local_minima(image, connectivity=1), connectivity=1)
    assert np.array_equal(xaccel.watershed(image, markers), segmentation.watershed(image, markers))


def peaks_by_definition(image, prominence, mask):
    exact = image if image.dtype.kind == "f" else image.astype(float)
    outside = -1000
    lowered, ceiling = np.where(mask, exact - prominence, outside), np.where(mask, exact, outside)
    domes = morphology.reconstruction(lowered, ceiling)
    # Without a margin, scikit-image finds no maximum in a flat image.
    maxima = morphology.local_maxima(np.pad(domes, 1, constant_values=outside))
    return measure.label(maxima[(slice(1, -1),) * image.ndim] & mask, return_num=True)


@pytest.mark.parametrize("prominence", [0, 0.3, 1, 2.5, 50])
@pytest.mark.parametrize("dtype", ["uint8", "int32", "uint32", "float32"])
@pytest.mark.parametrize("shape", [(50, 70), (1, 90), (8, 15, 20)])
def test_peaks_are_as_defined(rng, device, shape, dtype, prominence):
    image = landscape(rng, shape, dtype)
    for mask in None, rng.random(shape) < 0.5:
        inside = np.ones(shape, bool) if mask is None else mask
        expected, expected_count = peaks_by_definition(image, prominence, inside)
        labels, count = xaccel.peaks(image, prominence, mask, device=device)
        assert count == expected_count and np.array_equal(labels, expected)


@pytest.mark.parametrize("shape", [(90, 120), (12, 30, 40)])
def test_split_is_its_three_steps(rng, device, shape):
    mask = ndimage.distance_transform_edt(rng.random(shape) > 0.004) < 5
    depths = ndimage.distance_transform_edt(mask, [1] * (mask.ndim - 1) + [0.5]).astype(np.float32)
    markers, expected_count = peaks_by_definition(depths, 0.5, mask)
    labels, count = xaccel.split(mask, spacing_x=0.5, device=device)
    assert count == expected_count > ndimage.label(mask)[1]
    assert np.array_equal(labels, watershed_by_definition(-depths, markers, mask, mask.ndim))
    assert np.array_equal(labels != 0, mask)


def test_split_of_a_full_an_empty_and_a_thin_item():
    batch = np.stack([np.ones((5, 5)), np.zeros((5, 5)), np.eye(5)])
    labels, counts = xaccel.split(batch, spatial_dims=2)
    assert counts.tolist() == [1, 0, 1] and np.array_equal(labels, batch)
    assert xaccel.split(np.zeros((0, 3)))[1] == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"image": [[0, np.nan]]}, "image must not hold a NaN"),
        ({"markers": [[1, -1]]}, "markers must not hold a negative id"),
        ({"markers": [[1]]}, "markers must have the height and width"),
        ({"mask": [[1, 1, 1]]}, "mask must have the height and width"),
        ({"connectivity": 2}, "connectivity must be 4 or 8"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        xaccel.watershed(**{"image": [[0, 1]], "markers": [[1, 0]]} | arguments)
