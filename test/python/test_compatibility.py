"""Python programs written for any release still run, and mean the same.

Nothing here may be changed or removed. A new release adds its names, keywords, words and columns.
"""

import dataclasses
import functools
import importlib.util
import inspect
import math
import typing
from inspect import Parameter

import numpy as np
import pytest

import xaccel

REQUIRED = Parameter.empty

# Each keyword has its default. A list holds the default and then the other words, or None, that
# the keyword takes.
DEVICE = {"device": ["auto", "cpu", "cuda", "reference"]}
ORDER = {"order": ["rgb", "bgr"]}
OUT = {"out": None}
WAIT = {"wait": True}
CAPACITY = {"capacity": None}
AXES = {"spatial_dims": [None, 2]}
CHANNELS = AXES | {"channel_axis": None}
SPACINGS = {"spacing_x": 1.0, "spacing_y": 1.0, "spacing_z": 1.0}
LABEL = (DEVICE | AXES) | {
    "connectivity": 8,
    "by_value": False,
    "background": [0, None],
    "min_area": 0,
    "max_area": None,
    "dtype": None,
}
NUMBERING = {"numbering": ["consecutive", "first_pixel"]}
LABEL_METHOD = {"method": ["auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"]}
VALUES = {"values": None}
DISTANCE = (DEVICE | AXES) | {
    "to": ["zero", "nonzero", "other"],
    "metric": ["euclidean", "l1", "chessboard"],
    "spacing_x": 1.0,
    "spacing_y": 1.0,
    "signed": False,
    "squared": False,
    "dtype": None,
    "spacing_z": 1.0,
    "border": False,
}
WHOLE_DISTANCE = DISTANCE | OUT | {"max_distance": math.inf, "method": ["auto", "brute_force"]}
DASK_DISTANCE = DISTANCE | {"max_distance": REQUIRED}
NAMING = {"naming": ["index", "rank", "component"]}
MIN_MAX = DEVICE | CHANNELS | {"channel": [None, "each"]}
STEREO = (DEVICE | ORDER | OUT | CHANNELS) | {
    "min_disparity": 0,
    "disparities": [128, None],
    "iterations": 6,
    "levels": [4, None],
    "candidates": 4,
    "bits": None,
    "max_data_term": 20.0,
    "data_weight": 1.0,
    "max_disc_term": 24.0,
    "disc_single_jump": 4.0,
    "cost": ["gradient", "absolute_difference"],
    "check": ["fill", "mark", "none"],
    "local_minima": True,
    "subpixel": True,
    "dtype": None,
    "mask": None,
    "right_mask": None,
    "speckle_size": 0,
    "speckle_range": 1,
}
SUPERPIXELS = (DEVICE | ORDER | OUT) | {
    "previous": None,
    "size": 15,
    "count": None,
    "min_area": 0,
    "iterations": 1,
    "compactness": 1.0,
    "color_deviation": 2.0,
    "beta": 0.75,
    "alpha": 1.0,
    "split_and_merge": True,
    "color": ["srgb", "raw"],
    "sigma": None,
}
SUPERPIXELS_METHOD = {"method": ["adaptive", "bass"]}
MEASURE = DEVICE | WAIT | {"count": None}
REPAINT = DEVICE | AXES | OUT
CONNECTED = REPAINT | {"connectivity": [None, 4, 8]}

IMAGE = {"image": REQUIRED}
MASKED = IMAGE | {"mask": None}
PAIR = {"left": REQUIRED, "right": REQUIRED}
LABELS = {"labels": REQUIRED}


class Function(typing.NamedTuple):
    positional: dict
    keywords: dict
    results: int = 1  # programs unpack them, so their number cannot grow


FUNCTIONS = {
    "info": Function({}, {}),
    "release_contexts": Function({}, {}),
    "set_threads": Function({"threads": REQUIRED}, {}),
    "label": Function(IMAGE, LABEL | NUMBERING | LABEL_METHOD | OUT | WAIT, 2),
    "label_with_stats": Function(IMAGE, LABEL | VALUES | OUT | CAPACITY, 3),
    "distance": Function(IMAGE, WHOLE_DISTANCE),
    "distance_with_nearest": Function(IMAGE, WHOLE_DISTANCE | NAMING, 2),
    "min_max_loc": Function(MASKED, MIN_MAX | WAIT, 4),
    "stereo": Function(PAIR, STEREO),
    "stereo_with_confidence": Function(PAIR, STEREO, 2),
    "superpixels": Function(MASKED, SUPERPIXELS | SUPERPIXELS_METHOD | CHANNELS | WAIT, 2),
    "superpixels_with_origins": Function(
        MASKED, SUPERPIXELS | CAPACITY | {"previous": REQUIRED}, 3
    ),
    "superpixel_stats": Function(LABELS | {"image": None}, MEASURE),
    "superpixel_adjacency": Function(LABELS, MEASURE),
    "superpixel_contours": Function(LABELS, MEASURE | {"thick": False}),
    "superpixel_mean_image": Function(LABELS | IMAGE, MEASURE),
    "measure": Function(LABELS | VALUES, DEVICE | AXES | SPACINGS | CAPACITY | {"columns": None}),
    "relabel": Function(LABELS | {"old_ids": REQUIRED, "new_ids": REQUIRED}, REPAINT | WAIT),
    "renumber": Function(LABELS, REPAINT | CAPACITY, 2),
    "keep_largest": Function(IMAGE | {"n": 1}, CONNECTED),
    "remove_small": Function(IMAGE | {"min_area": REQUIRED}, CONNECTED),
    "clear_border": Function(IMAGE, CONNECTED),
    "fill_holes": Function(IMAGE | {"max_area": None}, REPAINT),
    "expand": Function(LABELS | {"distance": REQUIRED}, REPAINT | SPACINGS),
    "watershed": Function(IMAGE | {"markers": REQUIRED, "mask": None}, CONNECTED | WAIT),
    "peaks": Function(IMAGE | {"prominence": REQUIRED, "mask": None}, REPAINT | WAIT, 2),
    "split": Function({"mask": REQUIRED, "prominence": 0.5}, REPAINT | SPACINGS | WAIT, 2),
    "dask.label": Function(IMAGE, LABEL | NUMBERING, 2),
    "dask.label_with_stats": Function(IMAGE, LABEL | VALUES, 3),
    "dask.distance": Function(IMAGE, DASK_DISTANCE),
    "dask.distance_with_nearest": Function(IMAGE, DASK_DISTANCE | NAMING, 2),
    "dask.min_max_loc": Function(MASKED, MIN_MAX),
}

MOMENTS = ["centroid_x", "centroid_y", "covariance_xx", "covariance_xy", "covariance_yy"]
BOX = ["label", "left", "top", "width", "height", "area"]
INTENSITIES = ["intensity_min", "intensity_max", "intensity_mean"]
VOLUME_MOMENTS = [*MOMENTS[:2], "centroid_z", *MOMENTS[2:]]
VOLUME_MOMENTS += ["covariance_xz", "covariance_yz", "covariance_zz"]
PIXELS = np.arange(48, dtype=np.uint8).reshape(6, 8) % 3
REGIONS = np.arange(48, dtype=np.int32).reshape(6, 8) // 24
STACK = np.stack([PIXELS, PIXELS + 1]).astype(np.int32)


def find(name):
    module = pytest.importorskip("xaccel.dask") if name.startswith("dask.") else xaccel
    name = name.removeprefix("dask.")
    assert name in module.__all__
    return getattr(module, name)


def image_for(name, pixels=PIXELS):
    if name.startswith("dask."):
        return pytest.importorskip("dask.array").from_array(pixels, chunks=4)
    return pixels


def choices_of(pinned):
    return pinned if isinstance(pinned, list) else [pinned]


def words_of(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return set(typing.get_args(annotation))
    return set().union(*map(words_of, typing.get_args(annotation)))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_signature_only_grows(name):
    positional, keywords, _ = FUNCTIONS[name]
    parameters = dict(inspect.signature(find(name), eval_str=True).parameters)
    assert list(parameters)[: len(positional)] == list(positional)
    for keyword, pinned in (positional | keywords).items():
        parameter, choices = parameters.pop(keyword), choices_of(pinned)
        assert parameter.kind == Parameter.POSITIONAL_OR_KEYWORD or (
            parameter.kind == Parameter.KEYWORD_ONLY and keyword in keywords
        ), keyword
        assert choices[0] is REQUIRED or parameter.default == choices[0], keyword
        words = {choice for choice in choices if isinstance(choice, str)}
        assert words <= words_of(parameter.annotation), keyword
    assert [new for new in parameters.values() if new.default is REQUIRED] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_call_takes_every_choice(name):
    positional, keywords, results = FUNCTIONS[name]
    samples = dict.fromkeys(["image", "left", "right"], image_for(name))
    samples |= {"labels": REGIONS, "previous": REGIONS, "max_distance": 2, "threads": None}
    samples |= {"mask": PIXELS, "markers": REGIONS}
    samples |= {"old_ids": np.int32([1]), "new_ids": np.int32([2])}
    samples |= {"min_area": 2, "distance": 2, "prominence": 1}
    required = [key for key, pinned in (positional | keywords).items() if pinned is REQUIRED]
    call = functools.partial(find(name), **{key: samples[key] for key in required})

    result = call()
    assert (len(result) if isinstance(result, tuple) else 1) == results
    if name == "label":  # what the named methods need
        call = functools.partial(
            call, by_value=True, connectivity=4, background=None, numbering="first_pixel"
        )
    elif "by_value" in keywords:  # what a missing background needs
        call = functools.partial(call, by_value=True)
    for keyword, choices in keywords.items():
        for choice in choices if isinstance(choices, list) else []:
            if choice != "cuda" or xaccel.info().gpus:
                call(**{keyword: choice})


def assert_columns(table, integers, floats):
    """Other columns may come between them, but these keep their types and their order."""
    pinned = dict.fromkeys(integers, np.int32) | dict.fromkeys(floats, np.float64)
    found = [(name, column.dtype) for name, column in table.items() if name in pinned]
    assert found == list(pinned.items())


@pytest.mark.parametrize("name", ["label_with_stats", "dask.label_with_stats"])
def test_the_columns_of_components(name):
    measure, image = find(name), image_for(name)
    integers = ["label", "left", "top", "width", "height", "area"]
    intensities = ["intensity_min", "intensity_max", "intensity_mean"]
    assert_columns(measure(image)[2], integers, MOMENTS)
    assert_columns(measure(image, values=image)[2], integers, MOMENTS + intensities)


@pytest.mark.parametrize("name", ["label_with_stats", "dask.label_with_stats"])
def test_the_columns_of_components_in_a_volume(name):
    table = find(name)(image_for(name, STACK), spatial_dims=3)[2]
    assert_columns(table, [*BOX, "front", "depth"], VOLUME_MOMENTS)


def test_the_usual_columns_of_regions():
    assert_columns(xaccel.measure(REGIONS, PIXELS), BOX, MOMENTS + INTENSITIES)
    assert_columns(xaccel.measure(STACK, spatial_dims=3), [*BOX, "front", "depth"], VOLUME_MOMENTS)


@pytest.mark.parametrize(
    ("labels", "dtype", "names"),
    [
        (PIXELS, np.int32, "euler_number area_convex"),
        (PIXELS, np.bool_, "touches_border"),
        (PIXELS, np.float64, "axis_major_length axis_minor_length orientation eccentricity"),
        (PIXELS, np.float64, "perimeter perimeter_crofton solidity feret_diameter_max"),
        (PIXELS, np.float64, "intensity_std intensity_sum"),
        (STACK, np.float64, "surface_area axis_major_length axis_minor_length"),
    ],
)
def test_the_columns_of_regions_that_are_asked_for(labels, dtype, names):
    table = xaccel.measure(labels, labels, columns=names.split())
    assert list(table) == ["label", *names.split()]
    assert [name for name in names.split() if table[name].dtype != dtype] == []


def test_the_tables_of_a_batch():
    batch = np.stack([REGIONS, REGIONS])
    assert_columns(xaccel.label_with_stats(batch, spatial_dims=2)[2], ["item", *BOX], MOMENTS)
    assert_columns(xaccel.measure(batch, spatial_dims=2), ["item", *BOX], MOMENTS)
    fixed = xaccel.measure(batch, spatial_dims=2, capacity=3)
    assert (fixed["count"].tolist(), fixed["label"].tolist()) == ([1, 1], [[1, 0, 0]] * 2)


def test_the_columns_of_superpixels():
    colors = ["color_0", "color_1", "color_2"]
    in_color = xaccel.superpixel_stats(REGIONS, np.dstack([PIXELS] * 3))
    assert_columns(in_color, ["label", "area"], MOMENTS + colors)
    assert_columns(xaccel.superpixel_stats(REGIONS), ["label", "area"], MOMENTS)
    assert_columns(xaccel.superpixel_adjacency(REGIONS), ["a", "b", "length"], [])


def test_min_max():
    extrema = xaccel.min_max_loc(PIXELS)
    assert isinstance(extrema, find("MinMax")) and extrema.found is True
    assert extrema._fields == ("min", "max", "min_loc", "max_loc")
    assert extrema == (0, 2, (0, 0), (2, 0))


def test_a_place_in_a_volume_is_x_y_z():
    extrema = xaccel.min_max_loc(STACK[..., None], spatial_dims=3, channel_axis=-1)
    assert extrema == (0, 3, (0, 0, 0), (2, 0, 1))


def test_superpixel_video():
    options = {key: choices_of(pinned)[0] for key, pinned in SUPERPIXELS.items()}
    del options["previous"], options["out"]
    video = find("SuperpixelVideo")(**options)
    assert list(inspect.signature(video.segment).parameters)[:2] == ["image", "mask"]
    labels, count, ids = video.segment(PIXELS)
    assert (labels.dtype, labels.shape) == (np.int32, PIXELS.shape)
    assert (ids.dtype, ids.shape) == (np.int64, (count,))


def test_the_module_that_saved_pytorch_programs_need():
    assert importlib.util.find_spec("xaccel.torch") is not None


def test_info():
    types = {
        "version": str,
        "built_with_cuda": bool,
        "cuda_architectures": tuple,
        "gpus": tuple,
        "why_no_gpu": str | None,
    }
    assert isinstance(xaccel.info(), find("Info"))
    fields = dataclasses.asdict(xaccel.info())
    assert [name for name in types if not isinstance(fields[name], types[name])] == []


def test_the_version_and_the_exception():
    assert find("__version__").startswith("1.")
    assert issubclass(find("DeviceError"), ValueError)
