import numpy as np
import pytest

import xaccel


def by_numpy(image, mask=True):
    y, x = np.nonzero(np.broadcast_to(mask, image.shape))
    values = image[y, x]
    low, high = values.argmin(), values.argmax()
    return (values[low].item(), values[high].item(), (x[low], y[low]), (x[high], y[high]))


@pytest.mark.parametrize("dtype", list("?BbHhIiLlefd"))
def test_equals_numpy(kind, rng, mask, dtype):
    image = rng.integers(-100, 100, mask.shape).astype(dtype)
    assert xaccel.min_max_loc(kind.put(image)) == by_numpy(image)
    result = xaccel.min_max_loc(kind.put(image), kind.put(mask))
    assert result == by_numpy(image, mask)
    assert type(result.min) is (float if image.dtype.kind == "f" else int)


@pytest.mark.parametrize("dtype", ["int8", "int64", "float32"])
def test_any_type_of_mask(kind, rng, mask, dtype):
    image = rng.random(mask.shape)
    weights = mask.astype(dtype) * {"int8": -1, "int64": 2**32, "float32": 0.25}[dtype]
    assert xaccel.min_max_loc(kind.put(image), kind.put(weights)) == by_numpy(image, mask)


def test_64_bit_integers_are_exact(kind):
    image = kind.put(np.array([[2**63 - 2, 2**63 - 1, 1 - 2**63]]))
    assert xaccel.min_max_loc(image) == xaccel.MinMax(1 - 2**63, 2**63 - 1, (2, 0), (1, 0))


def test_channels(kind, photo):
    expected = tuple(by_numpy(photo[..., channel]) for channel in range(3))
    assert xaccel.min_max_loc(kind.put(photo), channel="each") == expected
    assert xaccel.min_max_loc(kind.put(photo), channel=1) == expected[1]
    with pytest.raises(ValueError, match="channel must be from 0 to 2"):
        xaccel.min_max_loc(kind.put(photo), channel=-1)
    assert xaccel.min_max_loc(kind.put(photo)[..., :1]) == expected[0]


def test_nan_is_skipped(kind):
    image = kind.put(np.array([[np.nan, np.inf]]))
    assert xaccel.min_max_loc(image) == (np.inf, np.inf, (1, 0), (1, 0))
    assert xaccel.min_max_loc(image).found
    assert not xaccel.min_max_loc(image[:, :1]).found
    assert xaccel.min_max_loc(image[:, :1]) == (0, 0, (-1, -1), (-1, -1))
