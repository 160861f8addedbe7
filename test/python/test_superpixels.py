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


def test_bass_has_its_authors_defaults(kind, photo):
    def bass(**options):
        return kind.get(xaccel.superpixels(kind.put(photo), method="bass", size=9, **options)[0])

    labels = bass()
    assert all(ndimage.label(labels == i)[1] == 1 for i in range(labels.max() + 1))
    assert_array_equal(labels, bass(beta=0.5, alpha=0.5, sigma=0.018))
    assert (labels != bass(beta=0.75)).any()
    with pytest.raises(ValueError, match="bass takes no count"):
        bass(count=9)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16", "int64", "float16", "float64"])
def test_no_region_crosses_an_edge_in_the_last_band(kind, dtype):
    side = np.tri(60, 70, 5, dtype=bool)
    bands = np.dstack([np.ones((60, 70, 7)), side]).astype(dtype)
    labels, count = xaccel.superpixels(kind.put(bands), count=30, color="raw")
    assert count == 30
    assert not set(kind.get(labels)[side]) & set(kind.get(labels)[~side])


def test_a_normalised_image_needs_raw_colour(kind, photo):
    unit = np.float32(photo / 256)
    with pytest.warns(UserWarning, match='clamped.*color="raw"') as caught:
        xaccel.superpixels(kind.put(2 * unit - 1))
    assert caught[0].filename == __file__
    labels, _ = xaccel.superpixels(kind.put(2 * unit - 1), color="raw")
    assert_array_equal(kind.get(labels), xaccel.superpixels(unit, color="raw")[0])


@pytest.mark.filterwarnings("error")
def test_what_is_left_out_gets_no_warning(kind, photo):
    mask = np.tri(*photo.shape[:2], dtype=bool)
    image = np.dstack([np.where(mask[..., None], photo / 255, -9999), 255 * mask])
    assert xaccel.superpixels(kind.put(image), kind.put(mask), count=20)[1] == 20


@pytest.mark.parametrize("image", [np.ones((9, 9, 8), "u1"), np.ones((9, 9), "i2"), np.eye(9) * 80])
def test_the_refusal_of_what_is_not_srgb_points_to_raw(kind, image):
    with pytest.raises((TypeError, ValueError), match='"raw"'):
        xaccel.superpixels(kind.put(image))


@pytest.mark.parametrize("options", [{}, {"method": "bass"}, {"color": "raw"}])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_each_item_of_a_batch_is_as_alone(kind, photo, options, dtype):
    items = np.stack([np.roll(photo, 5 * i, 1) for i in range(6)])
    items = items if dtype == "uint8" else np.float32(items / 255)
    batch = kind.put(items.reshape(2, 3, *photo.shape))
    labels, counts = map(
        kind.get, xaccel.superpixels(batch, spatial_dims=2, channel_axis=-1, **options)
    )
    for place, item in zip(np.ndindex(2, 3), items, strict=True):
        np.testing.assert_equal((labels[place], counts[place]), xaccel.superpixels(item, **options))


def test_a_nan_in_a_batch_is_refused(kind):
    batch = np.zeros((3, 9, 9), np.float32)
    batch[2, 4, 4] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        xaccel.superpixels(kind.put(batch), spatial_dims=2)


def test_ids_last_through_a_video_and_are_new_after_a_cut(kind, photo):
    video = xaccel.SuperpixelVideo(count=60)

    def ids_of(frame):
        labels, count, ids = video.segment(kind.put(frame))
        assert len(set(kind.get(ids))) == count == 60
        by_pixel = kind.get(ids)[kind.get(labels)]
        labels[:] = ids[:] = 0  # the results are the caller's
        return by_pixel

    blank, first, second = ids_of(photo * 0), ids_of(photo), ids_of(photo)
    assert first.min() > blank.max()
    assert (first == second).mean() > 0.98
    assert ids_of(photo[:50]).min() > second.max()


def test_a_refused_frame_leaves_the_video_as_it_was(photo):
    steady, upset = xaccel.SuperpixelVideo(), xaccel.SuperpixelVideo()
    steady.segment(photo), upset.segment(photo)
    with pytest.raises(ValueError, match="NaN"):
        upset.segment(np.full(photo.shape, np.nan))
    np.testing.assert_equal(upset.segment(photo), steady.segment(photo))
    with pytest.raises(TypeError, match="no option 'previous'"):
        xaccel.SuperpixelVideo(previous=None)
    with pytest.raises(TypeError, match="no option 'method'"):
        xaccel.SuperpixelVideo(method="bass")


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
