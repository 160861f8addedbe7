"""Calls of every operation on NumPy arrays, by name, for benchmarks that compare them all."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import ndimage
from timing import masks, photograph

import xaccel

Workloads = Iterator[tuple[str, Callable[..., object]]]


def operations(shape: tuple[int, int]) -> Workloads:
    inputs, photo = masks(shape), photograph(shape)
    for name in "50% noise", "blobs", "0.1% set":
        for function in xaccel.label, xaccel.label_with_stats, xaccel.distance:
            yield f"{function.__name__}, {name}", partial(function, inputs[name])
    blobs, heights = inputs["blobs"], photo[..., 1].copy()
    # On the CPU, or timing the CPU alone would start the GPU.
    labels = xaccel.label(blobs, device="cpu")[0]
    regions = xaccel.superpixels(photo, device="cpu")[0]
    yield "min_max_loc", partial(xaccel.min_max_loc, heights)
    yield "measure", partial(xaccel.measure, labels, heights)
    yield "renumber", partial(xaccel.renumber, labels)
    yield "remove_small", partial(xaccel.remove_small, blobs, 20)
    yield "fill_holes", partial(xaccel.fill_holes, blobs)
    yield "expand", partial(xaccel.expand, labels, 5)
    yield "split", partial(xaccel.split, blobs)
    yield "watershed", partial(xaccel.watershed, heights, labels)
    yield "superpixels", partial(xaccel.superpixels, photo)
    yield "superpixel_stats", partial(xaccel.superpixel_stats, regions, photo)
    yield "stereo", partial(xaccel.stereo, photo, np.roll(photo, -7, axis=1))


def variations(shape: tuple[int, int]) -> Workloads:
    """Other types, options and volumes, which have loops of their own."""
    inputs, photo = masks(shape), photograph(shape)
    blobs, gray = inputs["blobs"], photo[..., 1].copy()
    labels, floats = xaccel.label(blobs, device="cpu")[0], gray.astype(np.float32)
    yield "min_max_loc, masked", partial(xaccel.min_max_loc, gray, blobs)
    yield "min_max_loc, float", partial(xaccel.min_max_loc, floats)
    yield "min_max_loc, float, masked", partial(xaccel.min_max_loc, floats, blobs)
    yield "label, by value", partial(xaccel.label, gray // 32, by_value=True, connectivity=4)
    yield "distance, sparse sites", partial(xaccel.distance, inputs["99.9% set"])
    yield "distance_with_nearest", partial(xaccel.distance_with_nearest, blobs)
    yield "distance, within labels", partial(xaccel.distance, labels, to="other")
    yield "superpixels, 300", partial(xaccel.superpixels, photo, count=300)
    small = photograph((321, 481))
    yield "superpixels, raw", partial(xaccel.superpixels, small, color="raw")
    yield "superpixels, BASS", partial(xaccel.superpixels, small, method="bass")
    pores = ndimage.uniform_filter(np.random.default_rng(1).random((128, 128, 128)), 5) > 0.51
    for connectivity in 6, 26:
        yield f"label, {connectivity}", partial(xaccel.label, pores, connectivity=connectivity)
    yield "distance, volume", partial(xaccel.distance, pores)
