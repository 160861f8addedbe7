"""Streams, graphs and memory on a GPU."""

import functools
import pickle
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import xaccel

SPIN = """extern "C" __global__ void spin(long long cycles)
{ for (long long start = clock64(); clock64() - start < cycles;) {} }"""
CYCLES = 200_000_000


def new_stream(kind):
    """Gives a stream that does not wait for the default one, and a way to make it current."""
    if kind.name == "cupy":
        stream = kind.module.cuda.Stream(non_blocking=True)
        return stream, stream
    stream = kind.module.cuda.Stream()
    return stream, kind.module.cuda.stream(stream)


def keep_busy(kind):
    if kind.name == "cupy":
        kind.module.RawKernel(SPIN, "spin")((1,), (1,), (np.int64(CYCLES),))
    else:
        kind.module.cuda._sleep(CYCLES)


def is_idle(stream):
    return stream.done if hasattr(stream, "done") else stream.query()


@pytest.mark.parametrize(
    "operation",
    [
        lambda image: xaccel.label(image)[0],
        lambda image: xaccel.label_with_stats(image, values=image)[2]["intensity_mean"],
        lambda image: xaccel.label_with_stats(image)[2]["label"],
        lambda image: xaccel.label(image[:, None], spatial_dims=2)[1],
        lambda image: xaccel.label_with_stats(image[:, None], spatial_dims=2)[1],
        lambda image: xaccel.label_with_stats(image[:, None], spatial_dims=2)[2]["left"],
        lambda image: xaccel.min_max_loc(image[:, None], spatial_dims=2).max_loc[0],
        lambda image: xaccel.distance(image.T * 1.0),
        lambda image: image * xaccel.min_max_loc(image).max,
        lambda image: xaccel.superpixels(image)[0],
        lambda image: xaccel.stereo(image, image // 2),
    ],
)
def test_a_call_follows_the_work_on_the_current_stream(gpu_kind, mask, operation):
    image = mask.astype(np.uint8) * 3
    source, target = gpu_kind.put(image), gpu_kind.put(image)
    stream, current = new_stream(gpu_kind)
    with current:
        operation(target)  # a first call allocates, which would wait for the device
        target[...] = 0
        stream.synchronize()
        keep_busy(gpu_kind)
        target[...] = source
        assert not is_idle(stream)
        result = gpu_kind.get(operation(target))
    assert_array_equal(result, operation(image))


def test_distance_does_not_wait_and_its_temporaries_stay_valid(gpu_kind, rng):
    images = [rng.random((300, 200)).round(1) for _ in range(6)]
    inputs = [gpu_kind.put(image).T for image in images]
    stream, current = new_stream(gpu_kind)
    with current:
        [xaccel.distance(image) for image in inputs]
        keep_busy(gpu_kind)
        results = [xaccel.distance(image) for image in inputs]
    scribbles = [gpu_kind.put(np.zeros((200, 300), bool)) for _ in images]
    assert not is_idle(stream)
    stream.synchronize()
    for image, result, scribble in zip(images, results, scribbles, strict=True):
        assert_array_equal(gpu_kind.get(result), xaccel.distance(image.T))
        assert not scribble.any()


def test_many_short_lived_streams(gpu_kind, mask):
    image, expected = gpu_kind.put(mask), xaccel.distance(mask)
    for _ in range(40):
        with new_stream(gpu_kind)[1]:
            assert_array_equal(gpu_kind.get(xaccel.distance(image)), expected)


@pytest.mark.parametrize("kind", ["torch-cuda"], indirect=True)
def test_distance_replays_from_a_graph(kind, mask):
    image, graph = kind.put(mask), kind.module.cuda.CUDAGraph()
    stream, current = new_stream(kind)
    with current:
        xaccel.distance(image)
    with kind.module.cuda.graph(graph, stream=stream):
        result = xaccel.distance(image)
    image.logical_not_()
    graph.replay()
    assert_array_equal(kind.get(result), xaccel.distance(~mask))


def flat_extremes(images, spatial_dims):
    result = xaccel.min_max_loc(images, spatial_dims=spatial_dims)
    return result.min, result.max, *result.min_loc, *result.max_loc


def flat(*results):
    if len(results) != 1:
        return sum(map(flat, results), ())
    parts = results[0].values() if isinstance(results[0], Mapping) else results[0]
    return flat(*parts) if isinstance(results[0], Mapping | tuple) else results


def clean_in_every_way(images, **axes):
    return (
        xaccel.keep_largest(images, **axes),
        xaccel.remove_small(images > 1, 3, **axes),
        xaccel.clear_border(images, **axes),
        xaccel.fill_holes(images > 0, **axes),
        xaccel.expand(images, 2, **axes),
    )


def on_one_image(images, spatial_dims):
    image = images[spatial_dims, 0]
    regions, count = xaccel.superpixels(image, size=5, wait=False)
    options = {"count": 200, "wait": False}
    return flat(
        count,
        xaccel.label(image, wait=False),
        xaccel.label_with_stats(image, capacity=4),
        xaccel.min_max_loc(image, wait=False),
        xaccel.superpixels_with_origins(image, previous=regions, capacity=40),
        xaccel.superpixel_stats(regions, image, **options),
        xaccel.superpixel_adjacency(regions, **options),
        xaccel.superpixel_contours(regions, **options),
        xaccel.superpixel_mean_image(regions, image, **options),
    )


WITHOUT_A_WAIT = {
    "label": xaccel.label,
    "16-bit labels": functools.partial(xaccel.label, by_value=True, dtype="uint16"),
    "distance": functools.partial(xaccel.distance_with_nearest, to="other"),
    "min_max_loc": flat_extremes,
    "statistics": lambda images, **axes: flat(xaccel.label_with_stats(images, capacity=9, **axes)),
    "measure": lambda images, **axes: flat(xaccel.measure(images, images, capacity=5, **axes)),
    "renumber": functools.partial(xaccel.renumber, capacity=5),
    "split": functools.partial(xaccel.split, wait=False),
    "peaks": functools.partial(xaccel.peaks, prominence=1, wait=False),
    "watershed": lambda images, **axes: flat(
        xaccel.watershed(images, images // 3, wait=False, **axes)
    ),
    "relabel": lambda images, **axes: flat(
        xaccel.relabel(images, images[0, 0, 0], images[0, 0, 1], wait=False, **axes)
    ),
    "cleaning": clean_in_every_way,
    "one image": on_one_image,
}


@pytest.fixture(params=[2, 3], ids=["images", "volumes"])
def spatial_dims(request):
    return request.param


@pytest.fixture
def batches(rng):
    return rng.integers(0, 4, (2, 6, 5, 20, 30), np.uint8)


@pytest.mark.parametrize("operation", WITHOUT_A_WAIT.values(), ids=WITHOUT_A_WAIT)
def test_a_batch_does_not_wait(gpu_kind, batches, spatial_dims, operation):
    images = gpu_kind.put(batches[0])
    stream, current = new_stream(gpu_kind)
    with current:
        operation(images, spatial_dims=spatial_dims)
        keep_busy(gpu_kind)
        results = operation(images, spatial_dims=spatial_dims)
    assert not is_idle(stream)
    stream.synchronize()
    expected = operation(batches[0], spatial_dims=spatial_dims)
    np.testing.assert_equal(tuple(map(gpu_kind.get, results)), expected)


def captured(kind, work):
    """Gives the results of `work` in a CUDA graph, and a function that replays it and waits."""
    stream, current = new_stream(kind)
    with current:
        work()
        stream.synchronize()
        if kind.name == "cupy":
            stream.begin_capture()
            results = work()
            graph = stream.end_capture()
            return results, lambda: (graph.launch(stream), stream.synchronize())
    graph = kind.module.cuda.CUDAGraph()
    with kind.module.cuda.graph(graph, stream=stream):
        results = work()
    return results, lambda: (graph.replay(), kind.module.cuda.synchronize())


@pytest.mark.parametrize("operation", WITHOUT_A_WAIT.values(), ids=WITHOUT_A_WAIT)
def test_a_batch_replays_from_a_graph(gpu_kind, batches, spatial_dims, operation):
    images = gpu_kind.put(batches[0])
    results, replay = captured(gpu_kind, lambda: operation(images, spatial_dims=spatial_dims))
    images[...] = gpu_kind.put(batches[1])
    assert_array_equal(gpu_kind.get(images), batches[1])  # which waits for the assignment
    replay()
    expected = operation(batches[1], spatial_dims=spatial_dims)
    np.testing.assert_equal(tuple(map(gpu_kind.get, results)), expected)


def test_a_batch_s_columns_may_be_read_on_different_streams(gpu_kind, batches):
    images = gpu_kind.put(batches[0])
    expected = xaccel.label_with_stats(batches[0], spatial_dims=2)[2]
    table = xaccel.label_with_stats(images, spatial_dims=2)[2]
    with new_stream(gpu_kind)[1]:
        keep_busy(gpu_kind)
        left = table["left"]
        with new_stream(gpu_kind)[1]:
            assert_array_equal(gpu_kind.get(table["area"]), expected["area"])
        assert_array_equal(gpu_kind.get(left), expected["left"])


def test_a_batch_s_table_outlives_changes_to_its_counts(gpu_kind, batches):
    _, counts, table = xaccel.label_with_stats(gpu_kind.put(batches[0]), spatial_dims=2)
    counts[...] = 0
    expected = xaccel.label_with_stats(batches[0], spatial_dims=2)[2]
    np.testing.assert_equal(gpu_kind.get_all(table), expected)


@pytest.mark.parametrize("kind", ["cupy"], indirect=True)
def test_an_input_is_not_copied(kind):
    image = kind.module.ones((1000, 1000), bool)[::2, 10:]
    xaccel.label(image)  # so that the pool is not asked for scratch
    pool = kind.module.cuda.MemoryPool()
    with kind.module.cuda.using_allocator(pool.malloc):
        labels, _ = xaccel.label(image)
    assert labels.nbytes <= pool.total_bytes() < labels.nbytes + image.size / 10


@pytest.mark.parametrize("kind", ["torch-cuda"], indirect=True)
def test_running_out_of_memory_is_a_memory_error(kind):
    image = kind.put(np.ones((1, 1), bool)).expand(20_000, 20_000)
    kind.module.cuda.set_per_process_memory_fraction(1e-3)
    try:
        with pytest.raises(MemoryError):
            xaccel.label(image)
    finally:
        kind.module.cuda.set_per_process_memory_fraction(1.0)


def test_columns_behave_as_a_mapping(gpu_kind, mask):
    _, _, stats = xaccel.label_with_stats(gpu_kind.put(mask))
    _, _, expected = xaccel.label_with_stats(mask)
    assert (list(stats), len(stats), stats.get("colour")) == (list(expected), len(expected), None)
    assert stats["label"] is stats["label"]
    assert "centroid_x" in repr(stats)
    np.testing.assert_equal(gpu_kind.get_all(pickle.loads(pickle.dumps(stats))), expected)
    with pytest.raises(TypeError, match="on a GPU"):
        pd.DataFrame(stats)


def test_host_arrays_on_the_gpu(gpu_kind, mask, batches):
    for image, axes in (mask, 2), (batches[0], 2), (batches[0], 3):
        measure = functools.partial(xaccel.label_with_stats, image, spatial_dims=axes)
        np.testing.assert_equal(measure(device="cuda"), measure(device="cpu"))


@pytest.mark.parametrize("gpu_kind", ["cupy"], indirect=True)
@pytest.mark.parametrize("shape", [(700, 801), (3001, 3840), (3, 5_000_001), (5, 600, 1001)])
def test_large_host_arrays_on_the_gpu(gpu_kind, rng, shape):
    """These go through pinned buffers, piece by piece."""
    for crop in np.s_[...], np.s_[..., 1:, 2:]:
        mask = (rng.random(shape, np.float32) < 0.4)[crop]
        expected, whole = xaccel.label(mask, device="cpu"), np.zeros(shape, np.int32)
        np.testing.assert_equal(xaccel.label(mask, device="cuda", out=whole[crop]), expected)
        assert np.count_nonzero(whole) == mask.sum()
        for _ in range(6):  # while `auto` tries the devices
            assert_array_equal(xaccel.label(mask)[0], expected[0])


def test_arrays_in_different_places_are_refused(gpu_kind, mask):
    on_gpu = gpu_kind.put(mask)
    with pytest.raises(TypeError, match="mask must be a"):
        xaccel.min_max_loc(on_gpu, mask)
    with pytest.raises(TypeError, match="mask is on a GPU"):
        xaccel.min_max_loc(mask, on_gpu)
    with pytest.raises(ValueError, match="CUDA memory"):
        xaccel.label(on_gpu, device="cpu")


@pytest.mark.parametrize(
    ("shape", "dtype", "error", "message"),
    [
        ((8, 9), "bool", TypeError, "image must be of type"),
        ((8, 9), "complex64", TypeError, "image must be of type"),
        ((8,), "uint8", ValueError, "image must have the shape"),
        ((8, 9, 0), "uint8", ValueError, "channels, not 0"),
        ((8, 9, 5), "uint8", ValueError, "channels, not 5"),
        ((8, 9, 3, 1), "uint8", ValueError, "image must have the shape"),
    ],
)
def test_unusual_pictures_are_checked(gpu_kind, shape, dtype, error, message):
    with pytest.raises(error, match=message):
        xaccel.superpixels(gpu_kind.put(np.ones(shape, dtype)))


def test_an_array_on_a_gpu_that_is_not_current(gpu_kind, mask):
    if len(xaccel.info().gpus) < 2:
        pytest.skip("needs two GPUs")
    cuda = gpu_kind.module.cuda
    with cuda.Device(1) if gpu_kind.name == "cupy" else cuda.device(1):
        image = gpu_kind.put(mask * 1.0)
    labels, _ = xaccel.label(image)
    assert labels.device == image.device
    assert labels.tolist() == xaccel.label(mask)[0].tolist()
    with pytest.raises(ValueError, match="mask must be on"):
        xaccel.min_max_loc(image, gpu_kind.put(mask))
