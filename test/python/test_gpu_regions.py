"""Regions on a GPU equal the CPU's, on inputs that keep the whole device at work.

The emulator runs one block at a time, so only these tests meet the races of the flood's queue, and
sorts and sums that span many blocks.
"""

import functools

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

import xaccel

SHAPES = {
    "image": ((1300, 1900), 2),
    "volume": ((70, 130, 150), 3),
    "batch": ((300, 60, 90), 2),
}


@functools.cache
class Scene:
    def __init__(self, shape, dims):
        rng = np.random.default_rng(3)
        self.dims = dims
        self.noise = rng.random(shape, np.float32)
        self.hills = ndimage.gaussian_filter(self.noise, 3)
        self.terraces = (self.hills * 200).astype(np.uint8)
        self.colours = rng.integers(-999, 999, (*shape, 4), np.int16)
        self.blobs = self.hills > 0.5
        self.markers = (rng.random(shape) < 2e-4) * rng.integers(1, 2**40, shape)
        self.specks = xaccel.label(self.noise < 0.15, spatial_dims=dims)[0]
        self.sparse = self.specks.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        self.cells = xaccel.watershed(self.hills, self.markers, spatial_dims=dims)


def measure_all(labels, values, **options):
    flat = ["perimeter", "perimeter_crofton", "orientation", "area_convex", "feret_diameter_max"]
    columns = ["area", "left", "centroid_y", "axis_major_length", "euler_number"]
    columns += [
        "intensity_min",
        "intensity_std",
        *(["surface_area"] if options["spatial_dims"] == 3 else flat),
    ]
    return xaccel.measure(labels, values, columns=columns, **options)


CALLS = {
    "rough watershed": (xaccel.watershed, ["noise", "markers"], {}),
    "watershed of plateaus": (xaccel.watershed, ["terraces", "markers", "blobs"], {}),
    "peaks": (xaccel.peaks, ["terraces"], {"prominence": 2}),
    "split": (xaccel.split, ["blobs"], {}),
    "many regions": (measure_all, ["specks", "terraces"], {}),
    "sparse ids": (measure_all, ["sparse", "noise"], {}),
    "colours": (measure_all, ["cells", "colours"], {}),
    "large regions": (measure_all, ["cells", "noise"], {}),
    "renumber": (xaccel.renumber, ["sparse"], {}),
    "keep_largest": (xaccel.keep_largest, ["terraces"], {"n": 3}),
    "remove_small": (xaccel.remove_small, ["sparse"], {"min_area": 3}),
    "fill_holes": (xaccel.fill_holes, ["blobs"], {"max_area": 50}),
    "clear_border": (xaccel.clear_border, ["cells"], {}),
    "expand": (xaccel.expand, ["specks"], {"distance": 2}),
}


def parts_of(result):
    if isinstance(result, dict):
        return [*result.values()]
    return [*result] if isinstance(result, tuple) else [result]


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("shape", SHAPES)
def test_equals_the_cpu(kind_named, shape, name):
    cupy, scene = kind_named("cupy").module, Scene(*SHAPES[shape])
    function, inputs, options = CALLS[name]
    arrays = [getattr(scene, input) for input in inputs]
    expected = parts_of(function(*arrays, **options, spatial_dims=scene.dims, device="cpu"))
    for _ in range(3):
        actual = function(*map(cupy.asarray, arrays), **options, spatial_dims=scene.dims)
        for on_gpu, on_cpu in zip(parts_of(actual), expected, strict=True):
            assert_array_equal(cupy.asnumpy(on_gpu), on_cpu)
