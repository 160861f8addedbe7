"""Arrays of JAX and of the array API's strict model go in, and come out as that library's."""

import numpy as np
import pytest
from calls import CALLS, arrays_for, assert_same, scene

import xaccel


def getter(sample):
    def get(array):
        assert (type(array), array.device) == (type(sample), sample.device)
        return np.from_dlpack(array)

    return get


@pytest.fixture(params=["jax.numpy", "array_api_strict"])
def library(request):
    library = pytest.importorskip(request.param)
    if request.param != "jax.numpy":
        yield library
        return
    jax = pytest.importorskip("jax")
    with jax.default_device(jax.devices("cpu")[0]):
        yield library


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_results_are_numpy_s_bits_in_the_library_s_arrays(library, call):
    arrays = [library.asarray(array) for array in arrays_for(call)]
    assert_same(call(*arrays), call(*map(np.from_dlpack, arrays)), getter(arrays[0]))


def test_a_video(library):
    photo, ours, expected = scene()["photo"], xaccel.SuperpixelVideo(), xaccel.SuperpixelVideo()
    for _ in range(2):
        frame = library.asarray(photo)
        assert_same(ours.segment(frame), expected.segment(photo), getter(frame))


def test_64_bit_results_lose_nothing(library):
    image = library.asarray(np.arange(70_000).reshape(1, -1) > 0)
    squares = xaccel.distance(image, squared=True, dtype="int64")
    assert np.from_dlpack(squares)[0, -1] == 69_999**2


def test_out_is_numpy_s(library):
    mask = scene()["mask"]
    out = np.empty(mask.shape, np.float32)
    distances, nearest = xaccel.distance_with_nearest(library.asarray(mask), out=out)
    assert distances is out
    assert_same(nearest, xaccel.distance_with_nearest(mask)[1], getter(library.zeros(1)))


@pytest.mark.parametrize("library", ["jax.numpy"], indirect=True)
def test_a_result_is_tied_to_a_device_only_if_the_image_is(library):
    second = pytest.importorskip("jax").devices("cpu")[1]
    assert xaccel.distance(library.eye(3, device=second)).device == second
    assert not xaccel.distance(library.eye(3)).committed


@pytest.mark.parametrize("library", ["jax.numpy"], indirect=True)
def test_bfloat16(library):
    heights = library.asarray(scene()["heights"], library.bfloat16)
    for call in xaccel.min_max_loc, xaccel.superpixels, lambda x: xaccel.label(x, by_value=True):
        assert_same(call(heights), call(np.asarray(heights, np.float32)), getter(heights))
