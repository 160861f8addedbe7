"""Each item of a batch gets what it would get alone."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import xaccel
from xaccel import _core, _label_tables

SHAPES = [((5,), (9, 14)), ((4, 1), (9, 14)), ((2, 3), (4, 5, 6)), ((1,), (9, 14))]
shapes = pytest.mark.parametrize(("batch", "space"), SHAPES, ids=str)


@pytest.fixture(autouse=True)
def _no_memory_of_earlier_counts(monkeypatch):
    monkeypatch.setattr(_label_tables, "_expected_rows", 0)


def assert_measured_as_alone(kind, images, spatial_dims, values=None, **options):
    labels, counts, table = xaccel.label_with_stats(
        kind.put(images),
        values=None if values is None else kind.put(values),
        spatial_dims=spatial_dims,
        **options,
    )
    labels, counts, parts = kind.get(labels), kind.get(counts), []
    assert (counts.shape, counts.dtype) == (images.shape[:-spatial_dims], np.int32)
    for item, at in enumerate(np.ndindex(counts.shape)):
        own_values = None if values is None else values[at]
        alone, count, stats = xaccel.label_with_stats(images[at], values=own_values, **options)
        assert np.array_equal(labels[at], alone) and counts[at] == count
        parts.append({"item": np.full(count, item, np.int32)} | stats)
    assert list(table) == list(parts[0])
    for name, column in kind.get_all(table).items():
        assert_array_equal(
            column, np.concatenate([part[name] for part in parts]), name, strict=True
        )


@shapes
@pytest.mark.parametrize("dtype", ["int32", "uint16"])
def test_labels_equal_scipy(kind, rng, batch, space, dtype):
    masks = rng.random(batch + space) < 0.2
    results = xaccel.label(kind.put(masks), spatial_dims=len(space), dtype=dtype)
    labels, counts = map(kind.get, results)
    assert (counts.shape, counts.dtype, labels.dtype) == (batch, np.int32, dtype)
    for at in np.ndindex(batch):
        expected = ndimage.label(masks[at], np.ones((3,) * len(space)))
        np.testing.assert_equal((labels[at], counts[at]), expected)


def test_full_items_do_not_join(kind):
    labels, counts = xaccel.label(kind.put(np.ones((2, 4, 4), bool)), spatial_dims=2)
    assert (kind.get(labels) == 1).all() and counts.tolist() == [1, 1]


def test_without_batch_axes_there_is_no_batch(mask):
    np.testing.assert_equal(
        xaccel.label_with_stats(mask, spatial_dims=2), xaccel.label_with_stats(mask)
    )


def test_wide_values_in_a_later_item(kind):
    images = np.ones((3, 1, 4), np.int64)
    images[2, 0, 1], images[1, 0, 3] = 2**32 + 1, -255
    assert xaccel.label(kind.put(images), spatial_dims=2, by_value=True)[1].tolist() == [1, 2, 3]


def test_an_overflow_of_16_bits_in_any_item_is_refused(kind):
    images = np.zeros((2, 256, 256), np.uint8)
    images[1] = np.indices((256, 256)).sum(0) % 2
    options = {"spatial_dims": 2, "connectivity": 4, "by_value": True, "dtype": "uint16"}
    assert kind.get(xaccel.label(kind.put(images), **options)[1]).tolist() == [0, 2**15]
    for function in (xaccel.label, xaccel.label_with_stats):
        with pytest.raises(ValueError, match="65535 components"):
            function(kind.put(images), background=None, **options)


@shapes
def test_one_table_for_all_items(kind, rng, batch, space):
    images = rng.integers(0, 3, batch + space, np.uint8)
    images[-1] *= len(images) == 1  # an item without components
    values = rng.integers(0, 1000, images.shape)
    assert_measured_as_alone(kind, images, len(space), values, by_value=True, min_area=2)


def test_tables_that_outgrow_the_guess(kind, rng):
    masks = rng.random((40, 30, 30)) < 0.3
    for _ in range(2):  # the second time they fit
        assert_measured_as_alone(kind, masks, 2, connectivity=4)


@pytest.fixture
def one_crowded_item():
    """With as many rows for each item as the crowded one needs, the tables would take 70 MB."""
    masks = np.zeros((400, 64, 64), bool)
    masks[::3, 5, 7] = True
    masks[123] = np.indices((64, 64)).sum(0) % 2
    return masks


def test_items_with_very_unequal_counts(kind, one_crowded_item):
    values = np.indices(one_crowded_item.shape).sum(0).astype(np.int16)
    assert_measured_as_alone(kind, one_crowded_item, 2, values, connectivity=4)


def test_one_crowded_item_does_not_multiply_the_memory(one_crowded_item):
    tracemalloc.start()
    for _ in range(2):
        xaccel.label_with_stats(one_crowded_item, spatial_dims=2, connectivity=4, device="cpu")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6


@shapes
@pytest.mark.parametrize(
    "options", [{"signed": True}, {"to": "other", "border": True}, {"naming": "component"}], ids=str
)
def test_distances(kind, rng, batch, space, options):
    images = rng.integers(0, 4, batch + space)
    results = xaccel.distance_with_nearest(kind.put(images), spatial_dims=len(space), **options)
    distances, nearest = map(kind.get, results)
    for at in np.ndindex(batch):
        alone = xaccel.distance_with_nearest(images[at], **options)
        np.testing.assert_equal((distances[at], nearest[at]), alone)


def test_an_item_without_a_site(kind, mask):
    masks = np.stack([mask, np.ones_like(mask), mask])
    distances = kind.get(xaccel.distance(kind.put(masks), spatial_dims=2))
    assert np.isposinf(distances[1]).all()
    assert_array_equal(distances[::2], [xaccel.distance(mask)] * 2)


@shapes
@pytest.mark.parametrize(("dtype", "wide"), [("f4", "f8"), ("i1", "i8"), ("u8", "u8")])
def test_extremes_of_each_channel(kind, rng, batch, space, dtype, wide):
    images = rng.integers(-100, 100, (*batch, *space, 3)).astype(dtype)
    masks = rng.random(batch + space) < 0.5
    masks[-1] &= len(masks) == 1
    options = {"spatial_dims": len(space), "channel_axis": -1, "channel": "each"}
    results = xaccel.min_max_loc(kind.put(images), kind.put(masks), **options)
    assert len(results) == 3
    for channel, result in enumerate(results):
        least, greatest, found = map(kind.get, (result.min, result.max, result.found))
        assert (least.shape, least.dtype) == (batch, wide)
        for at in np.ndindex(batch):
            alone = xaccel.min_max_loc(images[at][..., channel], masks[at], spatial_dims=len(space))
            places = (tuple(kind.get(axis)[at] for axis in place) for place in result[2:])
            assert (least[at], greatest[at], *places) == alone and found[at] == alone.found


def test_with_spatial_dims_a_last_axis_is_not_channels(kind, rng):
    images = rng.random((5, 6, 3))
    result = xaccel.min_max_loc(kind.put(images), spatial_dims=2)
    assert_array_equal(kind.get(result.max), images.max((1, 2)))
    assert_array_equal(kind.get(result.min_loc[0]), images.min(1).argmin(1))


@pytest.mark.parametrize(
    ("layout", "in_place"),
    [
        (lambda a: a[:, 1:2], True),
        (lambda a: a[:, ::2, 1:, 2:], True),
        (lambda a: a[0].swapaxes(0, 1)[:, None], True),
        (lambda a: a[:, :3], False),
        (lambda a: a.swapaxes(0, 1), False),
        (lambda a: a.swapaxes(1, 3), False),
    ],
    ids=["a channel", "even steps", "interleaved", "uneven steps", "transposed", "channels last"],
)
def test_any_layout_of_the_input_and_of_out(kind, rng, layout, in_place):
    masks = rng.random((3, 4, 7, 9)) < 0.4
    assert (_core.view(layout(masks), 2) is not None) == in_place
    expected = np.full(masks.shape, -1, np.int32)
    whole = kind.put(expected)
    xaccel.label(layout(kind.put(masks)), spatial_dims=2, connectivity=4, out=layout(whole))
    for at in np.ndindex(layout(masks).shape[:2]):
        layout(expected)[at] = ndimage.label(layout(masks)[at])[0]
    assert_array_equal(kind.get(whole), expected)


def test_one_image_repeated_by_a_zero_stride(kind, mask):
    masks = kind.module.broadcast_to(kind.put(mask), (3, *mask.shape))
    assert xaccel.label(masks, spatial_dims=2)[1].tolist() == [xaccel.label(mask)[1]] * 3


@pytest.mark.parametrize("shape", [(0, 4, 5), (2, 0, 4, 5), (3, 0, 5), (0, 0, 0)])
def test_no_items_or_no_pixels(kind, shape):
    images, none = kind.put(np.zeros(shape, bool)), np.zeros(shape[:-2], np.int32)
    labels, counts, table = xaccel.label_with_stats(images, spatial_dims=2)
    assert labels.shape == xaccel.distance(images, spatial_dims=2).shape == shape
    assert_array_equal(kind.get(counts), none, strict=True)
    assert_array_equal(kind.get(xaccel.label(images, spatial_dims=2)[1]), none, strict=True)
    assert {column.shape for column in table.values()} == {(0,)}
    result = xaccel.min_max_loc(images, spatial_dims=2)
    assert_array_equal(kind.get(result.max), none)
    assert_array_equal(kind.get(result.max_loc[1]), none - 1, strict=True)
