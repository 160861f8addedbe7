"""A call of every function, on NumPy's arrays of any size, and a way to compare results."""

from collections.abc import Mapping

import numpy as np

import xaccel


def scene(seed=0, height=24, width=31):
    """The arrays that the calls below choose from, by the names of their parameters."""
    rng = np.random.default_rng(seed)
    blocks = rng.integers(0, 6, (height, width)).repeat(4, 0).repeat(5, 1)[:height, :width]
    photo = (blocks[..., None] * [40, 25, 10] + rng.integers(0, 9, (height, width, 3))).astype("u1")
    return {
        "mask": rng.random((height, width)) < 0.45,
        "ids": blocks.astype(np.int64),
        "heights": rng.random((height, width), np.float32),
        "volume": rng.integers(0, 3, (5, height, width), np.uint8),
        "photo": photo,
        "other": np.roll(photo, -3, axis=1),
        "regions": xaccel.superpixels(photo, size=6)[0],
        "shades": rng.random(2),
    }


# Each is a function's name, and then what is special about the call.
OF_FIXED_SHAPE = {
    "label": lambda mask: xaccel.label(mask, connectivity=4),
    "label by value": lambda ids: xaccel.label(ids, by_value=True, background=None, dtype="uint16"),
    "label of a volume": lambda volume: xaccel.label(image=volume, background=2, device="auto"),
    "label of a batch": lambda volume: xaccel.label(volume, spatial_dims=2, min_area=2),
    "distance": lambda mask: xaccel.distance(mask.T, signed=True, spacing_x=1.5, max_distance=2),
    "distance squared": lambda volume: xaccel.distance(volume, to="other", squared=True),
    "distance_with_nearest": lambda mask: xaccel.distance_with_nearest(
        mask, metric="l1", dtype=np.int64
    ),
    "min_max_loc": lambda heights, mask: xaccel.min_max_loc(heights, mask),
    "min_max_loc of a channel": lambda photo: xaccel.min_max_loc(photo, channel=1),
    "min_max_loc of each channel": lambda photo: xaccel.min_max_loc(photo, channel="each"),
    "min_max_loc of a volume": lambda volume: xaccel.min_max_loc(volume, spatial_dims=3),
    "min_max_loc of a batch": lambda volume: xaccel.min_max_loc(volume, spatial_dims=2),
    "stereo": lambda photo, other: xaccel.stereo(photo, other, disparities=8, levels=None),
    "stereo with masks": lambda photo, other, mask: xaccel.stereo(
        photo, other, mask=mask, right_mask=mask, disparities=8, check="mark", speckle_size=3
    ),
    "stereo_with_confidence": lambda photo, other: xaccel.stereo_with_confidence(
        photo, other, disparities=8, dtype="int16"
    ),
    "superpixels": lambda photo, regions: xaccel.superpixels(photo, previous=regions, size=6),
    "superpixels of BASS": lambda photo: xaccel.superpixels(photo, size=6, method="bass"),
    "superpixels of bands": lambda photo: xaccel.superpixels(photo[..., :2], size=6, color="raw"),
    "superpixels of a batch": lambda volume: xaccel.superpixels(volume, size=6, spatial_dims=2),
    "superpixel_contours": lambda regions: xaccel.superpixel_contours(regions, thick=True),
    "superpixel_mean_image": lambda regions, photo: xaccel.superpixel_mean_image(regions, photo),
    "watershed": lambda heights, ids, mask: xaccel.watershed(heights, ids, mask=mask),
    "peaks": lambda heights: xaccel.peaks(heights, 0.3),
    "split": lambda volume: xaccel.split(volume, spatial_dims=2),
    "keep_largest": lambda ids: xaccel.keep_largest(ids, 2),
    "remove_small": lambda mask: xaccel.remove_small(mask, 4),
    "clear_border": lambda ids: xaccel.clear_border(ids),
    "fill_holes": lambda mask: xaccel.fill_holes(mask, max_area=3),
    "fill_holes of floats": lambda heights: xaccel.fill_holes(heights // 0.25),
    "expand": lambda ids: xaccel.expand(ids, 2),
    "relabel": lambda ids, shades: xaccel.relabel(ids, [1, 4], shades),
    "label without waiting": lambda heights: xaccel.label(heights // 0.5, wait=False),
    "label_with_stats up to a capacity": lambda mask, heights: xaccel.label_with_stats(
        mask, values=heights, capacity=9
    ),
    "measure up to a capacity": lambda volume: xaccel.measure(
        volume, volume[..., None], spatial_dims=2, capacity=4
    ),
    "superpixel_stats without waiting": lambda regions: xaccel.superpixel_stats(
        regions % 4, count=4, wait=False
    ),
    "superpixel_adjacency without waiting": lambda regions: xaccel.superpixel_adjacency(
        regions, count=90, wait=False
    ),
    "renumber up to a capacity": lambda ids: xaccel.renumber(ids * 7, capacity=8),
    "superpixels_with_origins up to a capacity": lambda other, regions: (
        xaccel.superpixels_with_origins(other, previous=regions, size=6, capacity=50)
    ),
}
OF_ANY_LENGTH = {
    "label_with_stats": lambda mask, heights: xaccel.label_with_stats(mask, values=heights),
    "label_with_stats of a volume": lambda volume: xaccel.label_with_stats(volume, by_value=True),
    "label_with_stats of a batch": lambda volume: xaccel.label_with_stats(volume, spatial_dims=2),
    "superpixels_with_origins": lambda other, regions: xaccel.superpixels_with_origins(
        other, previous=regions, size=6
    ),
    "superpixel_stats": lambda regions, photo: xaccel.superpixel_stats(regions, photo),
    "superpixel_adjacency": lambda regions: xaccel.superpixel_adjacency(regions),
    "measure": lambda ids, photo: xaccel.measure(ids, photo, spacing_y=2.0),
    "measure of a batch": lambda volume: xaccel.measure(
        volume, columns=("touches_border", "area"), spatial_dims=2
    ),
    "renumber": lambda ids: xaccel.renumber(ids * 7),
    "renumber of a batch": lambda volume: xaccel.renumber(volume, spatial_dims=2),
}
CALLS = OF_FIXED_SHAPE | OF_ANY_LENGTH


def arrays_for(call, *options):
    arrays = scene(*options)
    return [arrays[name] for name in call.__code__.co_varnames[: call.__code__.co_argcount]]


def assert_same(actual, expected, to_numpy):
    """`expected` is NumPy's. Where it has a number, `actual` may have an array without axes."""
    if isinstance(expected, Mapping):
        assert list(actual) == list(expected)
        assert_same(tuple(actual.values()), tuple(expected.values()), to_numpy)
    elif isinstance(expected, tuple):
        assert type(actual) is type(expected)
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, to_numpy)
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(to_numpy(actual), expected, strict=True)
    else:
        number = actual if isinstance(actual, int | float) else to_numpy(actual).tolist()
        assert (number, type(number)) == (expected, type(expected))
