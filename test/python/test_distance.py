import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import xaccel

edt = ndimage.distance_transform_edt


@pytest.fixture
def image(rng):
    return rng.random((47, 59)) > 0.02


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, edt),
        ({"method": "brute_force"}, edt),
        ({"to": "nonzero"}, lambda image: edt(~image)),
        ({"metric": "l1"}, lambda image: ndimage.distance_transform_cdt(image, "taxicab")),
        ({"metric": "chessboard"}, ndimage.distance_transform_cdt),
        ({"spacing_x": 0.5, "spacing_y": 3}, lambda image: edt(image, sampling=(3, 0.5))),
        ({"max_distance": 3}, lambda image: np.where(edt(image) > 3, np.inf, edt(image))),
        ({"signed": True}, lambda image: edt(image) - edt(~image)),
    ],
)
def test_equals_scipy(kind, image, options, expected):
    distances = kind.get(xaccel.distance(kind.put(image), **options))
    assert distances.dtype == np.float32
    assert_allclose(distances, expected(image), rtol=2e-7)
    assert_array_equal(
        kind.get(xaccel.distance_with_nearest(kind.put(image), **options)[0]), distances
    )


@pytest.mark.parametrize("dtype", ["int32", "int64", "uint8"])
def test_integers_hold_squares(kind, image, dtype):
    squares = np.minimum(np.rint(edt(image) ** 2), np.iinfo(dtype).max).astype(dtype)
    result = xaccel.distance(kind.put(image), squared=True, dtype=dtype)
    assert_array_equal(kind.get(result), squares, strict=True)


def test_squares_are_int32_by_default(image):
    assert xaccel.distance(image, squared=True).dtype == np.int32


@pytest.mark.parametrize("naming", ["index", "rank", "component"])
def test_nearest_equals_brute_force(kind, image, naming):
    site_y, site_x = np.nonzero(~image)
    y, x = np.indices(image.shape)[..., None]
    rank = np.argmin((y - site_y) ** 2 + (x - site_x) ** 2, axis=-1)
    expected = {
        "index": np.flatnonzero(~image)[rank],
        "rank": rank + 1,
        "component": ndimage.label(~image, np.ones((3, 3)))[0][~image][rank],
    }
    _, nearest = xaccel.distance_with_nearest(kind.put(image), naming=naming)
    assert_array_equal(kind.get(nearest), expected[naming])


def test_without_a_site(kind):
    distances, nearest = xaccel.distance_with_nearest(kind.put(np.ones((3, 4))))
    assert np.isposinf(kind.get(distances)).all()
    assert (kind.get(nearest) == -1).all()
