import dask
import dask.array as da
import numpy as np
import pytest
from chunking import assert_same, computed, cut, cut_at_random, random_image
from scipy import ndimage

import xaccel
import xaccel.dask
from xaccel.dask import _components, _label


def assert_labels_as_whole(xp, image, chunked, **options):
    lazy_labels, lazy_count = xaccel.dask.label(chunked, **options)
    assert lazy_labels.chunks == chunked.chunks
    labels, count = computed(xp, lazy_labels, lazy_count)
    expected, expected_count = xaccel.label(image, **options)
    assert_same(labels, expected, f"{chunked.chunks} {options}")
    assert count == expected_count


@pytest.mark.parametrize(
    ("axes", "connectivity", "rank"), [(2, 4, 1), (2, 8, 2), (3, 6, 1), (3, 18, 2), (3, 26, 3)]
)
def test_masks_equal_scipy(xp, axes, connectivity, rank):
    rng = np.random.default_rng(connectivity)
    structure = ndimage.generate_binary_structure(axes, rank)
    for _ in range(30):
        mask = random_image(rng, axes=axes) > 0
        chunked = cut_at_random(rng, xp, mask)
        labels, count = computed(xp, *xaccel.dask.label(chunked, connectivity=connectivity))
        expected, expected_count = ndimage.label(mask, structure)
        assert_same(labels, expected, str(chunked.chunks))
        assert count == expected_count


@pytest.mark.parametrize(
    "options",
    [
        {"background": 2},
        {"by_value": True},
        {"by_value": True, "background": None},
        {"min_area": 4},
        {"max_area": 6},
        {"by_value": True, "background": None, "min_area": 2, "max_area": 9},
        {"numbering": "first_pixel"},
        {"numbering": "first_pixel", "by_value": True, "background": None},
        {"dtype": np.uint16},
    ],
    ids=str,
)
def test_options_equal_the_whole_image(xp, axes, options):
    rng = np.random.default_rng(1)
    for _ in range(12):
        image = random_image(rng, values=4, axes=axes).astype(rng.choice(["u1", "i2", "i8", "f4"]))
        chunked = cut_at_random(rng, xp, image)
        connectivity = int(rng.choice([4, 8] if axes == 2 else [6, 18, 26]))
        assert_labels_as_whole(xp, image, chunked, connectivity=connectivity, **options)


def test_wide_values_are_compared_exactly_across_seams(xp):
    image = np.random.default_rng(2).choice([0, 2**60, 2**60 + 1, 5], (12, 12))
    assert_labels_as_whole(xp, image, cut(xp, image, 3), by_value=True)


@pytest.mark.parametrize("connectivity", [4, 8])
def test_chunks_of_one_pixel(xp, connectivity):
    mask = np.random.default_rng(3).random((7, 9)) < 0.5
    assert_labels_as_whole(xp, mask, cut(xp, mask, 1), connectivity=connectivity)


@pytest.mark.parametrize("diagonal", [np.eye(6), np.eye(6)[::-1]], ids=["falling", "rising"])
@pytest.mark.parametrize(("connectivity", "expected"), [(8, 1), (4, 6)])
def test_contact_at_the_corners_of_chunks(xp, diagonal, connectivity, expected):
    _, count = xaccel.dask.label(cut(xp, diagonal, 2), connectivity=connectivity)
    assert count.compute() == expected


@pytest.mark.parametrize(
    "step", [(1, 1, 1), (1, -1, 1), (1, 1, -1), (0, 1, -1), (1, 0, 1), (1, -1, 0)]
)
@pytest.mark.parametrize(("connectivity", "most_axes"), [(6, 1), (18, 2), (26, 3)])
def test_contact_at_the_edges_and_corners_of_cubes(xp, step, connectivity, most_axes):
    volume = np.zeros((4, 4, 4), bool)
    first = np.where(np.less(step, 0), 2, 1)
    volume[tuple(first)] = volume[tuple(first + step)] = True
    _, count = xaccel.dask.label(cut(xp, volume, 2), connectivity=connectivity)
    assert count.compute() == (1 if np.count_nonzero(step) <= most_axes else 2)


def test_a_serpentine_through_every_chunk(xp):
    mask = np.zeros((21, 21), bool)
    mask[:, ::2] = mask[0, 1::4] = mask[-1, 3::4] = True
    labels, count = computed(xp, *xaccel.dask.label(cut(xp, mask, 4), connectivity=4))
    assert_same(labels, mask.astype(np.int32))
    assert count == 1


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (5, 0), (0, 3, 4)])
def test_an_image_without_pixels(xp, shape):
    image = np.zeros(shape, bool)
    assert_labels_as_whole(xp, image, cut(xp, image, 2))


@pytest.mark.parametrize(
    ("shape", "options", "expected"),
    [
        ((2**17, 2**16 - 2), {}, np.int32),
        ((2**17, 2**16 - 1), {}, np.int64),
        ((2**17, 2**16 - 1), {"min_area": 4}, np.int32),
        ((2, 2**31 - 1), {"connectivity": 4}, np.int32),
        ((2, 2**31), {"connectivity": 4}, np.int64),
        ((2**12, 2**11, 2**11 - 2), {}, np.int32),
        ((2**12, 2**11, 2**11), {}, np.int64),
        ((2**11, 2**11, 2**11 - 2), {"connectivity": 18}, np.int32),
        ((2**11, 2**11, 2**11), {"connectivity": 18}, np.int64),
        ((2**10, 2**11, 2**11), {"connectivity": 6}, np.int64),
        ((1, 2**31 - 1), {"by_value": True}, np.int32),
        ((1, 2**31), {"by_value": True}, np.int64),
        ((1, 2**31), {"numbering": "first_pixel"}, np.int64),
        ((1, 2**31), {"numbering": "first_pixel", "by_value": True, "background": None}, np.int32),
    ],
    ids=str,
)
def test_labels_widen_just_when_they_could_overflow(shape, options, expected):
    labels, _ = xaccel.dask.label(da.zeros(shape, dtype=bool, chunks=2**28), **options)
    assert labels.dtype == expected


def test_64_bit_labels_on_request(xp):
    mask = np.random.default_rng(4).random((20, 20)) < 0.3
    (labels,) = computed(xp, xaccel.dask.label(cut(xp, mask, 7), dtype=np.int64)[0])
    assert_same(labels, xaccel.label(mask)[0].astype(np.int64))


def test_labels_past_32_bits(monkeypatch):
    """The first chunk claims 2³² more components than it has, as a huge image would."""

    def inflated_survey(components):
        survey = _components.survey(components)
        survey.inner_per_row[0] += 2**32 * (survey.origin == (0, 0))
        return survey

    monkeypatch.setattr(_label, "survey", inflated_survey)
    mask = np.random.default_rng(5).random((20, 20)) < 0.3
    mask[0] = False
    labels, count = computed(np, *xaccel.dask.label(cut(np, mask, 7), dtype=np.int64))
    expected, expected_count = xaccel.label(mask)
    assert_same(labels, (expected + np.int64(2**32)) * mask)
    assert count == expected_count + 2**32


def test_labels_that_do_not_fit_are_refused():
    mask = np.zeros((512, 512), bool)
    mask[::2, ::2] = True
    labels, _ = xaccel.dask.label(cut(np, mask, 256), dtype=np.uint16)
    with pytest.raises(ValueError, match="uint16 is too narrow .* 65536 components"):
        labels.compute()
    with pytest.raises(ValueError, match="dtype must be at least int64"):
        huge = da.zeros((2**16, 2**16), dtype=bool)
        xaccel.dask.label(huge, numbering="first_pixel", dtype=np.int32)


def test_an_image_that_changes_between_the_passes_is_refused():
    rng = np.random.default_rng(6)
    noise = dask.delayed(lambda: rng.random((30, 30)) < 0.3)()
    labels, _ = xaccel.dask.label(da.from_delayed(noise, (30, 30), bool))
    with pytest.raises(ValueError, match="same pixels each time"):
        labels.compute()
