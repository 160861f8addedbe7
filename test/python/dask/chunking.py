"""Random images and volumes, cut into chunks in awkward ways."""

import dask
import dask.array as da
import numpy as np
from scipy import ndimage


def random_sizes(rng, side, most=6):
    """Uneven chunks, among them empty ones and ones of a single pixel."""
    cuts = rng.integers(0, side + 1, rng.integers(0, most))
    return tuple(np.diff([0, *np.sort(cuts), side]).tolist())


def random_shape(rng, axes=2):
    sides = [1, 2, 5, 13, 24, 37] if axes == 2 else [1, 2, 7, 10, 13]
    return tuple(rng.choice(sides, axes).tolist())


def random_image(rng, values=2, axes=2):
    """Noise of any density, or blobs, which wind through several chunks."""
    noise = rng.random(random_shape(rng, axes))
    noise = ndimage.gaussian_filter(noise, rng.choice([0, 0, 0.7, 1.5]))
    is_set = noise >= np.quantile(noise, rng.choice([0, 0.1, 0.4, 0.5, 0.6, 0.9]))
    return (is_set * rng.integers(1, values, noise.shape)).astype(np.uint8)


def cut_at_random(rng, xp, array):
    return cut(
        xp,
        array,
        tuple(random_sizes(rng, side, 6 if array.ndim == 2 else 4) for side in array.shape),
    )


def cut(xp, array, chunks):
    return da.from_array(xp.asarray(array), chunks, name=False)


def computed(xp, *results):
    """The results as NumPy arrays, once they are seen to be what Dask was promised."""
    arrays = dask.compute(*results)
    for lazy, array in zip(results, arrays, strict=True):
        assert array.dtype == lazy.dtype
        if array.ndim:
            assert isinstance(array, xp.ndarray) and isinstance(lazy._meta, xp.ndarray)
    return [array.get() if hasattr(array, "get") else array for array in arrays]


def assert_same(actual, expected, name=""):
    np.testing.assert_array_equal(actual, expected, err_msg=name, strict=True)
