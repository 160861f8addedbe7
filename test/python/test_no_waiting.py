"""With ``wait=False`` or a capacity, all results are arrays of shapes that are known beforehand."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import xaccel

SHAPES = {"image": (30, 41), "volume": (3, 20, 21), "batch": (2, 3, 20, 21)}


@pytest.fixture(params=SHAPES)
def stack(request, rng):
    """Ids in blocks, and the options that go with their shape."""
    shape = SHAPES[request.param]
    ids = 7 * rng.integers(0, 9, shape).repeat(2, -1).astype(
        np.uint32 if request.param == "volume" else np.int32
    )
    return ids, {"spatial_dims": 2} if request.param == "batch" else {}


def items_of(ids, options):
    return list(np.ndindex(ids.shape[:-2] if options else ()))


def fitted(column, capacity):
    spare = np.zeros((capacity, *column.shape[1:]), column.dtype)
    return np.concatenate([column, spare])[:capacity]


def assert_fitted(table, item, expected, capacity):
    assert list(table) == list(expected)
    for name, column in expected.items():
        assert_array_equal(table[name][item], fitted(column, capacity), name, strict=True)


@pytest.mark.parametrize(
    "function",
    [xaccel.label, xaccel.split, lambda ids, **options: xaccel.peaks(ids / 2, 4, **options)],
    ids=["label", "split", "peaks"],
)
def test_a_count_is_an_array(kind, stack, function):
    ids, options = stack
    labels, count = function(kind.put(ids), wait=False, **options)
    expected, expected_count = function(ids, **options)
    assert_array_equal(kind.get(labels), expected)
    assert_array_equal(kind.get(count), np.int32(expected_count), strict=True)


def test_extremes_are_arrays(kind, rng):
    image = rng.random((20, 30, 2), np.float32)
    found = xaccel.min_max_loc(kind.put(image), channel="each", wait=False)
    for one, expected in zip(found, xaccel.min_max_loc(image, channel="each"), strict=True):
        numbers = [kind.get(number) for number in (*one[:2], *one.min_loc, *one.max_loc)]
        assert [number.tolist() for number in numbers] == [*expected[:2], *sum(expected[2:], ())]


@pytest.mark.parametrize("capacity", [1, 5, 3000])
def test_label_statistics_fill_their_capacity(kind, stack, capacity):
    ids, options = stack
    image = kind.put(ids)
    _, counts, table = xaccel.label_with_stats(
        image, values=image, by_value=True, capacity=capacity, **options
    )
    for item in items_of(*stack):
        _, count, expected = xaccel.label_with_stats(ids[item], values=ids[item], by_value=True)
        assert 5 < count < 3000 and kind.get(counts)[item] == count
        assert_fitted(kind.get_all(table), item, expected, capacity)


@pytest.mark.parametrize("capacity", [1, 8, 3000])
def test_measures_and_old_ids_fill_their_capacity(kind, stack, rng, capacity):
    ids, options = stack
    values = rng.random((*ids.shape, 2), np.float32)
    columns = ["area", "intensity_std", "touches_border", "centroid_x", "euler_number"]
    table = xaccel.measure(
        kind.put(ids), kind.put(values), columns=columns, capacity=capacity, **options
    )
    counts = kind.get(table.pop("count"))
    numbers, old = xaccel.renumber(kind.put(ids), capacity=capacity, **options)
    for item in items_of(*stack):
        expected = xaccel.measure(ids[item], values[item], columns=columns)
        assert_fitted(kind.get_all(table), item, expected, capacity)
        assert counts[item] == len(expected["label"])
        assert_array_equal(kind.get(old)[item], fitted(expected["label"], capacity), strict=True)
    assert_array_equal(kind.get(numbers), xaccel.renumber(ids, **options)[0])


def test_superpixels_and_their_measures(kind, photo):
    expected, count = xaccel.superpixels(photo)
    image, room = kind.put(photo), count + 9
    labels, found = xaccel.superpixels(image, wait=False)
    assert_array_equal(kind.get(found), np.int32(count), strict=True)

    origins = xaccel.superpixels_with_origins(photo, previous=expected)[2]
    for capacity in 3, 500:
        traced = xaccel.superpixels_with_origins(image, previous=labels, capacity=capacity)
        assert kind.get(traced[1]) == len(origins)
        assert_array_equal(kind.get(traced[2]), fitted(origins, capacity), strict=True)

    options = {"count": room, "wait": False}
    edges = kind.get_all(xaccel.superpixel_adjacency(labels, **options))
    assert_fitted(edges, (), xaccel.superpixel_adjacency(expected), 3 * room)
    stats = kind.get_all(xaccel.superpixel_stats(labels, image, **options))
    np.testing.assert_equal(stats, xaccel.superpixel_stats(expected, photo, count=room))
    contours = kind.get(xaccel.superpixel_contours(labels, **options))
    assert_array_equal(contours, xaccel.superpixel_contours(expected))
    painting = kind.get(xaccel.superpixel_mean_image(labels, image, **options))
    assert_array_equal(painting, xaccel.superpixel_mean_image(expected, photo))


@pytest.mark.parametrize("shape", [(0, 5), (2, 0, 5), (0, 4, 5)])
def test_empty_inputs_give_tables_of_zeros(kind, shape):
    ids, batch = kind.put(np.zeros(shape, np.int32)), shape[:-2]
    _, counts, stats = xaccel.label_with_stats(ids, spatial_dims=2, capacity=3)
    assert_array_equal(kind.get(counts), np.zeros(batch, np.int32), strict=True)
    measures = xaccel.measure(ids, spatial_dims=2, capacity=3)
    assert_array_equal(kind.get(measures.pop("count")), kind.get(counts), strict=True)
    edges = [] if batch else [xaccel.superpixel_adjacency(ids, count=1, wait=False)]
    for table in stats, measures, *edges:
        for column in kind.get_all(table).values():
            assert column.shape == (*batch, 3) and not column.any()


def chessboard():
    return np.indices((400, 400)).sum(0) % 2 == 0


def with_a_nan():
    return np.where(np.eye(40), np.nan, 0.5).astype(np.float32)


@pytest.mark.parametrize(
    ("image", "function", "message"),
    [
        (
            chessboard,
            lambda x: xaccel.label(x, connectivity=4, dtype="uint16", wait=False),
            "65535",
        ),
        (
            chessboard,
            lambda x: xaccel.label_with_stats(x, connectivity=4, dtype="uint16", capacity=2),
            "65535",
        ),
        (
            lambda: -np.eye(9, dtype=np.int32),
            lambda x: (None, xaccel.measure(x, capacity=2)["count"]),
            "negative",
        ),
        (with_a_nan, lambda x: xaccel.peaks(x, 1, wait=False), "NaN"),
        (with_a_nan, lambda x: xaccel.superpixels(x, wait=False), "NaN"),
    ],
)
def test_a_fault_raises_on_the_host_and_is_a_count_of_minus_1_on_a_gpu(
    kind, image, function, message
):
    if kind.on_gpu:
        assert_array_equal(kind.get(function(kind.put(image()))[1]), np.int32(-1), strict=True)
    else:
        with pytest.raises(ValueError, match=message):
            function(kind.put(image()))


@pytest.mark.parametrize("function", [xaccel.label_with_stats, xaccel.measure, xaccel.renumber])
def test_a_bad_capacity_is_refused(function, mask):
    for capacity in 0, -1, 2**31:
        with pytest.raises(ValueError, match="capacity must be from 1"):
            function(mask, capacity=capacity)
    with pytest.raises(TypeError):
        function(mask, capacity=2.5)


def test_superpixel_measures_need_a_count_not_to_wait():
    with pytest.raises(ValueError, match="needs count"):
        xaccel.superpixel_contours(np.zeros((4, 4), np.int32), wait=False)
