"""Whatever type and layout an array has, the answer is that for a plain copy."""

import array
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import xaccel

LAYOUTS = {
    "transposed": lambda a: a.swapaxes(0, 1),
    "cropped": lambda a: a[3:-2, 5:-7],
    "every other row": lambda a: a[::2],
    "every third column": lambda a: a[:, ::3],
    "one column": lambda a: a[:, 4:5],
    "one row": lambda a: a[4:5, ::2],
    "upside down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "reversed last axis": lambda a: a[..., ::-1],
}


def results_of_all(get, mask, photo):
    return [
        get(xaccel.label(mask)[0]),
        get(xaccel.label_with_stats(mask, values=photo[..., 1])[2]["intensity_mean"]),
        get(xaccel.distance(mask)),
        get(xaccel.superpixels(photo, mask)[0]),
        get(xaccel.stereo(photo, photo // 2, disparities=8)),
        xaccel.min_max_loc(photo, mask, channel="each"),
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(kind, photo, layout):
    if kind.name.startswith("torch") and min(LAYOUTS[layout](photo).strides) < 0:
        pytest.skip("PyTorch has no negative strides")
    arrays = photo[..., 0] > 100, photo
    expected = results_of_all(np.asarray, *(LAYOUTS[layout](a).copy() for a in arrays))
    results = results_of_all(kind.get, *(LAYOUTS[layout](kind.put(a)) for a in arrays))
    np.testing.assert_equal(results, expected)


def test_a_large_transposed_image(rng):
    mask = (rng.random((300, 200)) < 0.5).T
    assert_array_equal(xaccel.label(mask, connectivity=4)[0], ndimage.label(mask)[0])


@pytest.mark.parametrize("shape", [(1, 40), (30, 1)])
def test_broadcast(kind, rng, shape):
    line = rng.random(shape) < 0.5
    labels, _ = xaccel.label(kind.module.broadcast_to(kind.put(line), (30, 40)))
    assert_array_equal(kind.get(labels), ndimage.label(np.broadcast_to(line, (30, 40)))[0])


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("i1", -1), ("u2", 256), ("u4", 2**31), ("i8", 2**32), ("u8", 2**63), ("f2", 0.25)]
    + [("f4", np.nan), ("f8", 1e-300)],
)
def test_any_value_but_zero_is_set(kind, mask, dtype, value):
    image = kind.put(np.where(mask, np.array(value, dtype), np.array(0, dtype)))
    assert_array_equal(kind.get(xaccel.label(image, connectivity=4)[0]), ndimage.label(mask)[0])
    assert_array_equal(kind.get(xaccel.distance(image)), xaccel.distance(mask))


@pytest.mark.parametrize("shape", [(0, 5), (5, 0), (0, 0)])
def test_empty(kind, shape):
    image = kind.put(np.zeros(shape, np.uint8))
    labels, count, stats = xaccel.label_with_stats(image, values=image)
    regions, region_count, origins = xaccel.superpixels_with_origins(image, previous=labels)
    assert count == region_count == 0
    columns = [*stats.values(), *xaccel.superpixel_stats(regions, image).values(), origins]
    assert {kind.get(column).shape for column in columns} == {(0,)}
    images = labels, regions, xaccel.distance(image), xaccel.stereo(image, image)
    assert {kind.get(result).shape for result in images} == {shape}
    assert xaccel.min_max_loc(image) == (0, 0, (-1, -1), (-1, -1))


def read_only(image):
    return np.frombuffer(image.tobytes(), image.dtype).reshape(image.shape)


def unaligned(image):
    records = np.zeros(image.shape, [("flag", "u1"), ("value", image.dtype)])
    records["value"] = image
    return records["value"]


def buffer(image):
    return memoryview(array.array("i", image.ravel())).cast("B").cast("i", image.shape)


class OnlyDLPack:
    def __init__(self, image):
        self.image = image

    def __dlpack__(self, **options):
        return self.image.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.image.__dlpack_device__()


@pytest.mark.parametrize(
    "disguise",
    [read_only, unaligned, buffer, OnlyDLPack, np.ndarray.tolist, lambda a: a.astype(">i4")],
)
def test_whatever_numpy_can_read(rng, disguise):
    image = rng.integers(0, 3, (20, 30), dtype=np.int32)
    assert_array_equal(xaccel.label(disguise(image), connectivity=4)[0], ndimage.label(image)[0])
    assert xaccel.min_max_loc(disguise(image)) == xaccel.min_max_loc(image)


def test_rows_of_adjacent_pixels_are_not_copied():
    image = read_only(np.ones((1000, 1000), bool))[::2, 10:]
    out = np.empty(image.shape, np.int32)
    tracemalloc.start()
    xaccel.label(image, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < image.size / 10


@pytest.mark.parametrize("layout", ["cropped", "transposed", "every third column"])
def test_out_is_filled_and_nothing_round_it(kind, rng, layout):
    expected = np.full((40, 50), -9, np.int32)
    whole = kind.put(expected.copy())
    out = LAYOUTS[layout](whole)
    mask = rng.random(tuple(out.shape)) < 0.5
    assert xaccel.label(kind.put(mask), connectivity=4, out=out)[0] is out
    LAYOUTS[layout](expected)[...] = ndimage.label(mask)[0]
    assert_array_equal(kind.get(whole), expected)


@pytest.mark.parametrize("kind", ["torch-cpu", "torch-cuda"], indirect=True)
def test_tensors_as_networks_give_them(kind, mask):
    logits = kind.put(mask * 2.0).to(kind.module.bfloat16).requires_grad_()
    labels, _, stats = xaccel.label_with_stats(logits, values=logits, connectivity=4)
    assert_array_equal(kind.get(labels), ndimage.label(mask)[0])
    assert (kind.get(stats["intensity_mean"]) == 2).all()
    assert xaccel.min_max_loc(logits.float())[:2] == xaccel.min_max_loc(logits)[:2] == (0, 2)


@pytest.mark.parametrize("kind", ["torch-cpu"], indirect=True)
def test_host_arrays_mix(kind, photo):
    mask = photo[..., 0] > 100
    expected, _ = xaccel.superpixels(photo, mask)
    assert_array_equal(xaccel.superpixels(photo, kind.put(mask))[0], expected)
    assert_array_equal(kind.get(xaccel.superpixels(kind.put(photo), mask)[0]), expected)


def test_any_byte_but_zero_is_true(rng, mask):
    """Pillow's bool arrays hold 255."""
    odd = (mask * rng.choice(np.uint8([1, 2, 255]), mask.shape)).view(bool)
    for operation in (
        lambda image: xaccel.label(image, background=True),
        lambda image: xaccel.label(image, by_value=True),
        lambda image: xaccel.label(image, by_value=True, background=None),
        lambda image: xaccel.label_with_stats(image, values=image),
        lambda image: xaccel.distance(image, to="nonzero"),
        lambda image: xaccel.min_max_loc(image, image),
        xaccel.superpixel_stats,
    ):
        np.testing.assert_equal(operation(odd), operation(mask))
