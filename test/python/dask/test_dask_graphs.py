"""What the graphs refuse, accept, hold in memory and send."""

import inspect
import pickle
import re
from collections import Counter
from functools import partial
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import pytest
from chunking import assert_same
from dask.callbacks import Callback
from dask.highlevelgraph import HighLevelGraph
from dask.sizeof import sizeof
from dask.task_spec import Task, TaskRef

import xaccel
import xaccel.dask

MASK = np.random.default_rng(1).random((24, 30)) < 0.4
OPERATIONS = [
    xaccel.dask.label,
    xaccel.dask.label_with_stats,
    partial(xaccel.dask.distance, max_distance=2),
    partial(xaccel.dask.distance_with_nearest, max_distance=2),
    xaccel.dask.min_max_loc,
]


def unreadable():
    return da.from_delayed(dask.delayed(pytest.fail)("the image was read"), (4, 4), bool)


@pytest.mark.parametrize("name", xaccel.dask.__all__)
def test_options_have_the_defaults_and_types_of_xaccels(name):
    ours = inspect.signature(getattr(xaccel.dask, name)).parameters
    eager = inspect.signature(getattr(xaccel, name)).parameters
    for option in ours.keys() - {"image", "mask", "values", "max_distance"}:
        assert ours[option] == eager[option]


@pytest.mark.parametrize("operation", OPERATIONS)
def test_results_are_lazy(operation):
    results = operation(unreadable())
    with pytest.raises(pytest.fail.Exception, match="the image was read"):
        dask.compute(results)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_unfit_images_are_refused(operation):
    image = da.from_array(MASK, 8)
    with pytest.raises(TypeError, match="image must be a Dask array, not ndarray"):
        operation(MASK)
    with pytest.raises(ValueError, match="image must have known chunk sizes"):
        operation(image[image[:, 0]])
    with pytest.raises(ValueError, match=r"image must have the shape \(height, width\)"):
        operation(image[0])
    with pytest.raises(ValueError, match="shape|channel"):
        operation(image[None, None])
    with pytest.raises(TypeError, match="image"):
        operation(image.astype(complex))


@pytest.mark.parametrize(
    ("operation", "options", "message"),
    [
        (xaccel.dask.label, {"connectivity": 6}, "connectivity"),
        (xaccel.dask.min_max_loc, {"spatial_dims": 3}, "spatial_dims must be 2"),
        (xaccel.dask.label, {"spatial_dims": 3}, "spatial_dims must be 2"),
        (xaccel.dask.label_with_stats, {"spatial_dims": 3}, "spatial_dims must be 2"),
        (xaccel.dask.distance, {"max_distance": 1, "spatial_dims": 3}, "spatial_dims must be 2"),
        (xaccel.dask.distance, {"max_distance": 1, "spacing_z": 2}, "spacing_z needs a volume"),
        (xaccel.dask.label, {"min_area": 5, "max_area": 4}, "min_area"),
        (xaccel.dask.label, {"min_area": 2**33, "max_area": 2**32}, "min_area"),
        (xaccel.dask.label, {"max_area": np.inf}, "integer"),
        (xaccel.dask.distance, {"max_distance": 1, "dtype": int}, "squared=True"),
        (xaccel.dask.label, {"numbering": "first_pixel", "min_area": 5}, "numbering"),
        (xaccel.dask.label, {"dtype": float}, "dtype"),
        (xaccel.dask.label_with_stats, {"values": da.ones((4, 5))}, "values must have the image's"),
        (xaccel.dask.min_max_loc, {"mask": da.ones((5, 4))}, "mask must have the image's"),
        (xaccel.dask.distance, {"max_distance": np.inf}, "max_distance must be finite"),
        (xaccel.dask.distance, {"max_distance": np.nan}, "max_distance"),
        (xaccel.dask.distance, {"max_distance": -1}, "max_distance"),
        (xaccel.dask.distance, {"max_distance": 1, "spacing_x": 0}, "spacing"),
    ],
)
def test_bad_options_are_refused_before_any_work(operation, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        operation(unreadable(), **options)


@pytest.mark.parametrize("shape", [(6, 7), (4, 6, 7)])
@pytest.mark.parametrize("name", ["label", "label_with_stats", "distance", "distance_with_nearest"])
def test_spatial_dims_may_name_all_the_axes(name, shape):
    image = np.indices(shape).sum(0) % 5 > 2
    options = {"spatial_dims": len(shape)} | ({"max_distance": 2} if "distance" in name else {})
    (result,) = dask.compute(getattr(xaccel.dask, name)(da.from_array(image, 3), **options))
    np.testing.assert_equal(result, getattr(xaccel, name)(image, **options))


def test_any_byte_but_zero_is_true():
    odd = (MASK * np.random.default_rng(0).choice(np.uint8([1, 255]), MASK.shape)).view(bool)
    image, options = da.from_array(odd, 8), {"by_value": True, "background": None}
    (results,) = dask.compute(xaccel.dask.label_with_stats(image, values=image, **options))
    np.testing.assert_equal(results, xaccel.label_with_stats(MASK, values=MASK, **options))


def test_an_area_range_past_32_bits_is_accepted():
    labels, _ = xaccel.dask.label(da.from_array(MASK, 8), min_area=2, max_area=2**40)
    assert_same(labels.compute(), xaccel.label(MASK, min_area=2)[0])


def written_by_hand(image):
    """A graph of tuples and lists, which also holds a task object, an alias and data."""
    rows = [[(image.name, i, j) for j in range(4)] for i in range(3)]
    graph = {
        "whole": (np.block, rows),
        "alias": "whole",
        "shift": 2,
        "stripes": (np.tri, 24, 30, 0, np.dtype(bool)),
        ("by-hand", 0, 0): (
            np.logical_xor,
            "stripes",
            (np.roll, Task(None, np.invert, TaskRef("alias")), "shift"),
        ),
    }
    layers = HighLevelGraph.from_collections("by-hand", graph, [image])
    return da.Array(layers, "by-hand", ((24,), (30,)), meta=MASK)


SOURCES = {
    "written by hand": written_by_hand,
    "sliced": lambda image: (~image)[::-1, 3:],
    "rechunked": lambda image: image.rechunk((5, 11)).T,
    "delayed": lambda image: da.from_delayed(dask.delayed(np.copy)(MASK), MASK.shape, bool),
    "persisted": lambda image: (~image).persist(),
    "partly persisted": lambda image: (~image).persist()[2:] ^ image[:-2],
    "random": lambda image: da.random.default_rng(2).random(MASK.shape, chunks=8) < 0.4,
    "reduced": lambda image: image.cumsum(axis=0) % 3 > image.mean(),
    "overlapped": lambda image: image.map_overlap(
        np.roll, depth=1, boundary="reflect", shift=1, axis=0
    ),
    "with a delayed option": lambda image: image.map_blocks(
        np.roll, shift=dask.delayed(abs)(-1), meta=MASK
    ),
    "labelled": lambda image: xaccel.dask.label(image)[0] % 2,
}


def assert_source_is_labelled(source):
    image = source(da.from_array(MASK, 8))
    assert_same(xaccel.dask.label(image)[0].compute(), xaccel.label(image.compute())[0])


@pytest.mark.parametrize("source", SOURCES)
def test_any_graph_can_be_read_twice(source):
    assert_source_is_labelled(SOURCES[source])


class PeakMemory(Callback):
    """The most bytes of results that the scheduler has held at once."""

    peak = 0

    def _posttask(self, key, result, graph, state, worker):
        self.peak = max(self.peak, sum(map(sizeof, state["cache"].values())))


@pytest.mark.parametrize("with_stats", [False, True])
def test_neither_the_image_nor_its_labels_are_held(with_stats):
    def squares(block_id):
        chunk = np.zeros((1024, 1024), np.int32)
        chunk[100:900, 100:900] = 1
        return chunk

    image = da.map_blocks(squares, chunks=((1024,) * 6,) * 2, meta=np.empty((0, 0), np.int32))[1:]
    operation = xaccel.dask.label_with_stats if with_stats else xaccel.dask.label
    labels, *others = operation(image)
    with PeakMemory() as memory:
        highest, *_ = dask.compute(labels.max(), others)
    assert highest == 36
    assert 0 < memory.peak < image.nbytes / 5


@pytest.mark.parametrize(
    "source", [lambda image: image, lambda image: image.map_overlap(np.copy, depth=1)]
)
def test_a_volume_is_read_anew_through_any_layer(source):
    reads = Counter()

    def read(i):
        reads[i] += 1
        return np.ones((2, 3, 4), bool)

    graph = {("slabs", i, 0, 0): (np.copy, (read, i)) for i in range(3)}
    volume = da.Array(graph, "slabs", ((2,) * 3, (3,), (4,)), meta=np.empty((0, 0, 0), bool))
    xaccel.dask.label(source(volume))[0].compute()
    assert reads == {0: 2, 1: 2, 2: 2}


def test_nothing_private_is_imported_from_dask():
    sources = "".join(file.read_text() for file in Path(xaccel.dask.__file__).parent.glob("*.py"))
    imports = re.findall(r"^ *(?:from|import) (?:dask|distributed)\b.*", sources, re.MULTILINE)
    assert imports and not [line for line in imports if re.search(r"\b_", line)]


def test_each_chunk_is_read_once_for_each_pass():
    reads = Counter()

    def read(block_id):
        reads[block_id] += 1
        return MASK

    photo = da.map_blocks(read, chunks=((24,) * 3, (30,) * 3), meta=MASK)[1:]
    labels, count, stats = xaccel.dask.label_with_stats(photo > 0, values=photo)
    dask.compute(labels, count)
    assert list(reads.values()) == [2] * 9
    reads.clear()
    dask.compute(labels, count, stats)
    assert list(reads.values()) == [3] * 9


def test_only_edges_reach_the_merge(monkeypatch):
    sent = []

    def measuring_merge(surveys, job):
        plan = xaccel.dask._merge.merge(surveys, job)
        sent.append(len(pickle.dumps((surveys, plan))))
        return plan

    monkeypatch.setattr(xaccel.dask._label, "merge", measuring_merge)
    dots = np.zeros((2048, 2048), bool)
    dots[::2, ::2] = True
    _, count, _ = xaccel.dask.label_with_stats(da.from_array(dots, 1024))
    assert count.compute() == 2**20
    assert sent[0] < count.compute()  # under a byte for each component


def start_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    any_free_port = {"dashboard_address": "127.0.0.1:0"}  # for the scheduler's status pages
    return distributed.Client(n_workers=2, scheduler_kwargs=any_free_port, **options)


def test_a_peer_to_peer_rechunk_serves_all_passes():
    with start_cluster(), dask.config.set({"array.rechunk.method": "p2p"}):
        mask = (~da.from_array(~MASK, (1, -1))).rechunk(6)
        values = da.from_array(MASK * 3, (-1, 1))
        results = xaccel.dask.label_with_stats(mask, values=values)
        results, four = dask.compute(results, xaccel.dask.label(mask, connectivity=4))
    np.testing.assert_equal(results, xaccel.label_with_stats(MASK, values=MASK * 3))
    np.testing.assert_equal(four, xaccel.label(MASK, connectivity=4))


def test_zarr_to_zarr_on_a_cluster(tmp_path):
    zarr = pytest.importorskip("zarr")
    da.from_array(MASK, 8).to_zarr(tmp_path / "mask")
    with start_cluster():
        mask = da.from_zarr(tmp_path / "mask")
        labels, count, stats = xaccel.dask.label_with_stats(mask)
        stored = labels.to_zarr(tmp_path / "labels", compute=False)
        _, count, stats = dask.compute(stored, count, stats)
        distances = xaccel.dask.distance(mask, max_distance=3)
        extrema = xaccel.dask.min_max_loc(distances).compute()
        for source in SOURCES.values():
            assert_source_is_labelled(source)

    expected, expected_count, expected_stats = xaccel.label_with_stats(MASK)
    assert_same(zarr.open_array(tmp_path / "labels")[:], expected)
    assert count == expected_count
    np.testing.assert_equal(stats, expected_stats)
    assert extrema == xaccel.min_max_loc(xaccel.distance(MASK, max_distance=3))
