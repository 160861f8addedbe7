import numpy as np
import pytest
from chunking import cut, cut_at_random, random_shape

import xaccel
import xaccel.dask

FEW_VALUES = {
    "uint8": [0, 7, 255],
    "int64": [-(2**63), 2**63 - 2, 2**63 - 1],
    "uint64": [2**64 - 2, 2**64 - 1],
    "float32": [np.nan, -np.inf, 0.5, np.inf],
    "float64": [np.nan, np.nan, -0.0, 0.0],
}


@pytest.mark.parametrize("dtype", FEW_VALUES)
def test_ties_and_masks_equal_the_whole_image(xp, axes, dtype):
    rng = np.random.default_rng(1)
    for share in [1, 0.5, 0.05, 0] * 3:
        image = rng.choice(np.array(FEW_VALUES[dtype], dtype), random_shape(rng, axes))
        mask = rng.random(image.shape) < share
        chunked = cut_at_random(rng, xp, image), cut_at_random(rng, xp, mask)
        lazy = xaccel.dask.min_max_loc(*chunked, spatial_dims=axes)
        assert repr(lazy.compute()) == repr(xaccel.min_max_loc(image, mask, spatial_dims=axes))


def test_the_first_in_raster_order_may_lie_in_a_later_chunk(xp):
    image = np.zeros((4, 4), np.int8)
    image[1, 0] = image[0, 3] = 9
    image[3, 1] = image[2, 2] = -9
    result = xaccel.dask.min_max_loc(cut(xp, image, 2)).compute()
    assert result == xaccel.MinMax(-9, 9, (2, 2), (3, 0))


@pytest.mark.parametrize("channel", [0, 2, "each"])
def test_channels(xp, channel):
    rng = np.random.default_rng(2)
    image, mask = rng.integers(0, 50, (9, 11, 3)), rng.random((9, 11)) < 0.5
    lazy = xaccel.dask.min_max_loc(cut(xp, image, (4, 5, 1)), cut(xp, mask, 3), channel=channel)
    assert lazy.compute() == xaccel.min_max_loc(image, mask, channel=channel)


def test_a_volume_with_channels(xp):
    image = np.random.default_rng(3).integers(0, 200, (5, 6, 7, 2))
    options = {"spatial_dims": 3, "channel_axis": -1, "channel": "each"}
    lazy = xaccel.dask.min_max_loc(cut(xp, image, (2, 4, 3, 1)), **options)
    assert lazy.compute() == xaccel.min_max_loc(image, **options)


@pytest.mark.parametrize("shape", [(4, 4), (0, 4)])
def test_nothing_to_find(xp, shape):
    result = xaccel.dask.min_max_loc(cut(xp, np.full(shape, np.nan), 2)).compute()
    assert result == xaccel.MinMax(0, 0, (-1, -1), (-1, -1))
