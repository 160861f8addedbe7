"""Bad arguments are refused by name, in Python's terms."""

import inspect

import numpy as np
import pytest

import xaccel
from xaccel import distance, label, label_with_stats, min_max_loc, stereo, superpixels

GREY = np.ones((8, 9), np.uint8)
COLOUR = np.ones((8, 9, 3), np.uint8)
NOISE = np.random.default_rng(0).integers(0, 10, (30, 30))
HUGE = np.broadcast_to(0.0, (2**16, 2**15))
COUNTLESS = np.broadcast_to(np.uint8(1), (2**24 + 1, 512, 512))

VALUE_ERRORS = [
    (lambda: label(COLOUR[None]), r"not \(1, 8, 9, 3\): for a batch, pass spatial_dims"),
    (lambda: distance(COLOUR[None]), "pass spatial_dims"),
    (lambda: min_max_loc(COLOUR[None]), "pass spatial_dims"),
    (lambda: min_max_loc(COLOUR.T), "up to 4 channels.*pass spatial_dims"),
    (lambda: min_max_loc(COLOUR, channel_axis=0), "channel_axis must be -1 or None, not 0"),
    (lambda: min_max_loc(COLOUR, spatial_dims=3, channel_axis=-1), "at least 3 spatial axes"),
    (lambda: min_max_loc(COLOUR, GREY, spatial_dims=2), r"mask must have the shape \(8, 9, 3\)"),
    (lambda: label(COLOUR, spatial_dims=1), "spatial_dims must be 2, 3 or None, not 1"),
    (lambda: label(GREY, spatial_dims=3), "at least 3 spatial axes"),
    (lambda: label(COLOUR, connectivity=4), "connectivity must be 6, 18 or 26"),
    (lambda: label(COLOUR, spatial_dims=2, connectivity=6), "connectivity must be 4 or 8"),
    (lambda: label(COLOUR, out=np.empty((8, 9), "i4")), r"out must have the shape \(8, 9, 3\)"),
    (lambda: label(np.broadcast_to(0.0, (2**11, 2**10, 2**10))), "limit of 2147483647 pixels"),
    (lambda: distance(COLOUR, spatial_dims=2, spacing_z=2), "spacing_z needs a volume"),
    (lambda: distance(GREY, to="other", signed=True), "no sign"),
    (lambda: distance(GREY * np.nan, to="other"), "image must not hold NaN$"),
    (lambda: label(COUNTLESS, spatial_dims=2), "limit of 16777216 items"),
    (lambda: distance(COUNTLESS[None], spatial_dims=2), "limit of 16777216 items"),
    (lambda: min_max_loc(COUNTLESS, spatial_dims=2), "limit of 16777216 items"),
    (lambda: min_max_loc(COLOUR, spatial_dims=2, channel=1), "pass channel_axis=-1"),
    (lambda: min_max_loc(GREY[0]), r"width\) or \(height, width, channels\), not \(9,\)$"),
    (lambda: min_max_loc(np.ones((5, 5, 7)), channel_axis=-1), "^[^(]* up to 4 channels, not 7$"),
    (lambda: xaccel.superpixel_stats(HUGE.view(np.int64)), "labels is .* 2147483647 pixels"),
    (lambda: label([1, 0]), "image must have the shape"),
    (lambda: label(HUGE), "limit of 2147483647 pixels"),
    (lambda: label(GREY, numbering="random"), "numbering must be one of 'consecutive', 'first_"),
    (lambda: label(GREY, min_area=2**40), "min_area must be within 32 bits"),
    (lambda: label(GREY, background=None), "background.*by_value"),
    (lambda: label(GREY * 1.0, background=None), "background.*by_value"),
    (lambda: label(GREY, background=300), "background must be .*uint8"),
    (lambda: label(GREY, numbering="first_pixel", dtype="uint16"), "int32"),
    (lambda: label(GREY, method="uf"), "named method"),
    (lambda: label(GREY * np.nan, by_value=True), "NaN"),
    (lambda: label(GREY, device="tpu"), "device must be one of"),
    (lambda: label(GREY, out=np.empty((9, 8), np.int32)), r"out must have .* \(8, 9\)"),
    (lambda: label(GREY, out=np.broadcast_to(np.int32(0), (8, 9))), "out must be writable"),
    (lambda: label(GREY, out=np.empty((8, 9), ">i4")), "out must .* byte order"),
    (lambda: label_with_stats(GREY, values=GREY.T), "values must have the height and width"),
    (lambda: label_with_stats(GREY, values=np.full((8, 9), 2**31)), "values .* int32"),
    (lambda: label_with_stats(GREY, values=np.full((8, 9), 2**64 - 1)), "values .* int32"),
    (lambda: distance(GREY, metric="l1", out=GREY), "overlap"),
    (lambda: distance(GREY, spacing_x=2, squared=True), "spacing.*float32"),
    (lambda: distance(GREY, signed=True, squared=True, dtype="uint8"), "signed.*uint8"),
    (lambda: distance(GREY, metric="l1", squared=True), "squared needs the Euclidean"),
    (lambda: xaccel.distance_with_nearest(GREY, signed=True, naming="rank"), "'index'"),
    (lambda: min_max_loc(COLOUR), "channel must be from 0 to 2, or 'each'"),
    (lambda: min_max_loc(COLOUR, channel=3), "channel must be"),
    (lambda: superpixels(COLOUR.transpose(2, 0, 1)), "up to 4 channels"),
    (lambda: superpixels(COLOUR[..., :2]), "image must have 1, 3 or 4 channels"),
    (lambda: stereo(COLOUR, GREY), "right must have 3 channels"),
    (lambda: xaccel.superpixel_stats(GREY, count=-1), "count"),
    (lambda: xaccel.superpixel_stats(GREY * 0, count=0), "not below count"),
    (lambda: xaccel.superpixel_adjacency(NOISE), "more pairs touch than connected regions allow"),
    (lambda: xaccel.set_threads(0), "threads must be at least 1"),
]
TYPE_ERRORS = [
    (lambda: label(None), "image must be of type"),
    (lambda: label("mask.png"), "image must be of type"),
    (lambda: label(GREY * 1j), "image must be of type .*, not complex128"),
    (lambda: label(GREY, connectivity=4.0), "connectivity must be an integer, not 4.0"),
    (lambda: label(GREY * 1.0, background="0"), "background must be a number"),
    (lambda: label(GREY, dtype=float), "dtype.* int32 or uint16, not float64"),
    (lambda: label(GREY, out=GREY.tolist()), "out must be an array"),
    (lambda: label(GREY, out=np.empty((8, 9), "i4"), dtype="u2"), "out must be of type uint16"),
    (lambda: label(GREY, device=0), "device must be one of"),
    (lambda: distance(GREY, max_distance="far"), "max_distance must be a number"),
    (lambda: distance(GREY, dtype="uint8"), "squared=True"),
    (lambda: distance(GREY, out=np.empty((8, 9), int)), "squared=True"),
    (lambda: distance(GREY, squared=True, dtype="float32"), "int32, int64 or uint8"),
    (lambda: stereo(GREY, GREY, check=None), "check must be one of .*'none', not None"),
    (lambda: superpixels(GREY, size=None), "size must be an integer, not None"),
    (lambda: min_max_loc(np.ma.masked_equal(GREY, 1)), "masked array"),
    (lambda: superpixels(COLOUR.astype(int)), "image must be of type uint8"),
    (lambda: stereo(GREY, GREY.astype("u2")), "right must be of type uint8, not uint16"),
]


@pytest.mark.parametrize(
    ("error", "call", "message"),
    [(ValueError, *case) for case in VALUE_ERRORS] + [(TypeError, *case) for case in TYPE_ERRORS],
)
def test_refusal(error, call, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert "xa_" not in str(caught.value).lower()


def options_of(function):
    return function.__wrapped__.__kwdefaults__


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (function, name)
        for function in (label, distance, superpixels, stereo)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.annotation in (int, float, int | None)
    ],
)
def test_each_number_reaches_the_field_that_the_core_checks_by_its_name(function, name):
    images = [GREY, GREY] if function is stereo else [GREY]
    with pytest.raises(ValueError, match=rf"\b{name}\b.*-99999"):
        function(*images, **{name: -99999})


@pytest.mark.parametrize(
    ("plain", "variant", "lacks"),
    [
        (label, label_with_stats, {"numbering", "method", "wait"}),
        (distance, xaccel.distance_with_nearest, set()),
        (
            superpixels,
            xaccel.superpixels_with_origins,
            {"previous", "wait", "spatial_dims", "channel_axis", "method"},
        ),
        (stereo, xaccel.stereo_with_confidence, set()),
    ],
)
def test_variants_have_the_same_defaults(plain, variant, lacks):
    assert {name for name, _ in options_of(plain).items() - options_of(variant).items()} == lacks


def test_defaults_are_the_cores(photo):
    """The extension leaves an option that is absent at the core's default."""
    given = dict.fromkeys(["mask", "previous", "out", "dtype"]) | {"device": "cpu", "order": "rgb"}
    labels, _ = xaccel._superpixels._segment(given | {"image": photo, "wait": True})
    np.testing.assert_equal(labels, superpixels(photo)[0])
    pair = {"left": photo, "right": photo[::-1], "disparities": 128}
    pair |= dict.fromkeys(["right_mask", "spatial_dims", "channel_axis"])
    disparity, _ = xaccel._stereo._match(given | pair, with_confidence=False)
    np.testing.assert_equal(disparity, stereo(photo, photo[::-1]))


def test_a_refusal_leaves_out_untouched(kind):
    out = kind.put(np.full((9, 8), 7, np.int32)).T
    with pytest.raises(ValueError, match="connectivity"):
        label(kind.put(GREY), connectivity=5, out=out)
    assert (kind.get(out) == 7).all()
