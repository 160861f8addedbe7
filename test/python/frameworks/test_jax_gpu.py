"""JAX's arrays on a GPU go in, and come out as JAX's on that GPU."""

import numpy as np
import pytest
from calls import CALLS, arrays_for, assert_same, scene

import xaccel


@pytest.fixture
def jax(no_gpu):
    jax = pytest.importorskip("jax")
    if reason := xaccel.info().why_no_gpu:
        no_gpu(reason)
    if jax.default_backend() != "gpu":
        no_gpu("JAX finds no GPU")
    return jax


def getter(sample):
    def get(array):
        assert (type(array), array.device) == (type(sample), sample.device)
        assert array.committed == sample.committed
        return np.asarray(array)

    return get


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_results_are_numpy_s_bits(jax, call):
    arrays = [jax.numpy.asarray(array) for array in arrays_for(call)]
    assert_same(call(*arrays), call(*map(np.asarray, arrays)), getter(arrays[0]))


def test_results_of_a_committed_array_are_committed(jax):
    volume = scene()["volume"]
    tied = jax.device_put(volume, jax.devices()[-1])
    measure = CALLS["label_with_stats of a batch"]
    assert_same(measure(tied), measure(volume), getter(tied))


def test_a_call_waits_for_jax_and_jax_for_the_call(jax):
    jnp = jax.numpy

    @jax.jit
    def slowly(mask):
        ones = jax.lax.fori_loop(0, 50, lambda _, x: x @ x / len(x), jnp.ones((2048, 2048)))
        return mask & (ones > 0)

    for mask in np.random.default_rng(0).random((3, 2048, 2048)) < 0.9999:
        farthest = jnp.max(xaccel.distance(slowly(mask)), axis=1)
        np.testing.assert_array_equal(farthest, xaccel.distance(mask, device="cpu").max(axis=1))


def test_scratch_comes_from_jax_s_pool(jax):
    image = jax.numpy.eye(2000, dtype=bool)
    xaccel.distance(image)
    held = sum(array.nbytes for array in jax.live_arrays())
    xaccel.release_contexts()
    assert sum(array.nbytes for array in jax.live_arrays()) < held - image.size // 8


def test_an_empty_array(jax):
    labels, counts = xaccel.label(jax.numpy.zeros((2, 0, 5), bool), spatial_dims=2)
    assert (labels.shape, counts.tolist()) == ((2, 0, 5), [0, 0])


def test_refusals(jax):
    image = jax.numpy.eye(5)
    with pytest.raises(TypeError, match="never change"):
        xaccel.distance(image, out=jax.numpy.zeros((5, 5)))
    with pytest.raises(ValueError, match="mask must be on"):
        xaccel.min_max_loc(image, jax.device_put(image, jax.devices("cpu")[0]))
