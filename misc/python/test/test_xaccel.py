"""cv2.xaccel, as OpenCV's generator makes it: each operation on each kind of array."""

import os
from pathlib import Path

import cv2
import numpy as np
import pytest

SHIFT = 5
EDGE = 37

# Under XACCEL_REQUIRE_GPU=1 these tests run all the same, and so fail without a GPU.
needs_gpu = pytest.mark.skipif(
    cv2.cuda.getCudaEnabledDeviceCount() < 1 and os.environ.get("XACCEL_REQUIRE_GPU") != "1",
    reason="needs a GPU",
)


@pytest.fixture(
    params=[np.asarray, cv2.UMat, pytest.param(cv2.cuda.GpuMat, marks=needs_gpu)],
    ids=["numpy", "umat", "gpumat"],
)
def place(request):
    return request.param


def fetch(array):
    if isinstance(array, cv2.cuda.GpuMat):
        return array.download()
    return array.get() if isinstance(array, cv2.UMat) else array


def noise():
    return np.random.default_rng(1).integers(0, 256, (64, 96), np.uint8)


def mask(threshold=160):
    return (noise() > threshold).astype(np.uint8)


def halves():
    image = np.full((64, 96, 3), (200, 30, 30), np.uint8)
    image[:, :EDGE] = 30, 30, 200
    return image


def pair(place):
    return place(noise()[:, :-SHIFT].copy()), place(noise()[:, SHIFT:].copy())


def test_connected_components_equal_opencvs(place):
    image = place(mask())
    count, *arrays = cv2.xaccel.connectedComponentsWithStats(image, connectivity=4)
    expected_count, *expected = cv2.connectedComponentsWithStatsWithAlgorithm(
        mask(), 4, cv2.CV_32S, cv2.CCL_WU
    )
    assert count == expected_count
    for array, expected_array in zip(arrays, expected, strict=True):
        assert type(array) is type(image)
        np.testing.assert_allclose(fetch(array), expected_array)
    assert cv2.xaccel.connectedComponents(image, connectivity=4)[0] == count


def test_label_heeds_its_options(place):
    options = cv2.xaccel.LabelOptions()
    options.minArea = 4
    areas = cv2.connectedComponentsWithStats(mask())[2][1:, cv2.CC_STAT_AREA]
    count, labels = cv2.xaccel.label(place(mask()), options=options)
    assert count == fetch(labels).max() == (areas >= 4).sum()


def test_label_measures_values_if_given(place):
    count, labels, *_, intensity = cv2.xaccel.labelWithStats(place(mask()), values=place(noise()))
    assert fetch(intensity)[1, 2] == pytest.approx(noise()[fetch(labels) == 1].mean())
    assert cv2.xaccel.labelWithStats(place(mask()))[0] == count


def test_distance_equals_opencvs(place):
    image = mask(3)
    precise = cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    expected = cv2.distanceTransform(image, *precise)
    for distances in (
        cv2.xaccel.distance(place(image)),
        cv2.xaccel.distanceWithNearest(place(image))[0],
        cv2.xaccel.distanceTransform(place(image), *precise),
        cv2.xaccel.distanceTransformWithLabels(place(image), *precise)[0],
    ):
        np.testing.assert_allclose(fetch(distances), expected, atol=1e-4)


def test_min_max_loc_equals_opencvs(place):
    found = cv2.xaccel.minMaxLoc(place(noise()), place(mask()))
    assert found == cv2.minMaxLoc(noise(), mask())


def test_minmax_searches_each_channel(place):
    blue, _, red = cv2.xaccel.minmax(place(halves()))
    assert (blue.maxVal, blue.maxLoc, red.minVal, red.minLoc) == (200, (EDGE, 0), 30, (EDGE, 0))


def test_a_volume_is_a_mat_without_channels():
    corners = np.zeros((2, 3, 8), np.uint8)
    corners[0, 0, 0] = corners[1, 1, 1] = 1
    volume = cv2.Mat(corners, wrap_channels=False)
    count, labels = cv2.xaccel.label(volume)
    assert count == 1
    np.testing.assert_array_equal(labels, corners)
    np.testing.assert_array_equal(cv2.xaccel.distance(volume), corners)
    volume[1, 2, 5] = 9
    (found,) = cv2.xaccel.minmax(volume)
    assert (found.maxLoc, found.maxZ) == ((5, 2), 1)
    with pytest.raises(cv2.error, match="wrap_channels=False"):
        cv2.xaccel.label(corners)


def test_a_last_axis_of_one_is_still_a_channel():
    np.testing.assert_array_equal(
        cv2.xaccel.label(mask()[..., None])[1], cv2.xaccel.label(mask())[1], strict=True
    )


def test_superpixels_keep_to_an_edge(place):
    count, labels = cv2.xaccel.superpixels(place(halves()))
    labels = fetch(labels)
    assert count == labels.max() + 1
    assert not set(labels[:, :EDGE].flat) & set(labels[:, EDGE:].flat)

    segmenter = cv2.xaccel.Superpixels.create()
    segmenter.iterate(place(halves()))
    np.testing.assert_array_equal(segmenter.getLabels(), labels)
    np.testing.assert_array_equal(fetch(segmenter.getLabels(place(labels * 0))), labels)
    np.testing.assert_array_equal(fetch(segmenter.getMeanColors(place(halves()))[1]), halves())
    assert fetch(segmenter.getLabelContourMask(place(mask())))[:, EDGE].all()


def test_stereo_finds_a_shift(place):
    options = cv2.xaccel.StereoOptions()
    options.disparities = 16
    matcher = cv2.xaccel.StereoConstantSpaceBP.create(options)
    assert isinstance(matcher, cv2.StereoMatcher)
    for sixteenths in (
        cv2.xaccel.stereo(*pair(place), options=options),
        cv2.xaccel.stereoWithConfidence(*pair(place), options=options)[0],
        cv2.xaccel.stereoMasked(
            *pair(place), *pair(lambda image: place(image | 1)), options=options
        )[0],
        matcher.compute(*pair(place)),
    ):
        assert np.median(fetch(sixteenths)) / 16 == pytest.approx(SHIFT, abs=0.25)


@needs_gpu
@pytest.mark.parametrize("by_address", [False, True])
def test_a_call_takes_a_stream(by_address):
    stream = cv2.cuda.Stream()
    argument = cv2.xaccel.StreamRef.fromAddress(stream.cudaPtr()) if by_address else stream
    distances = cv2.xaccel.distance(cv2.cuda.GpuMat(mask(3)), stream=argument)
    stream.waitForCompletion()
    assert cv2.xaccel.getLastDevice() == cv2.xaccel.DEVICE_CUDA
    np.testing.assert_array_equal(distances.download(), cv2.xaccel.distance(mask(3)))


def test_bad_arguments_raise():
    with pytest.raises(cv2.error, match="connectivity"):
        cv2.xaccel.connectedComponents(mask(), connectivity=5)
    with pytest.raises(cv2.error, match="stream"):
        cv2.xaccel.label(mask(), stream="default")


def test_the_type_stubs_are_generated():
    """One type that the generator cannot resolve would cost all of cv2 its stubs."""
    stubs = Path(cv2.__file__).parent / "xaccel" / "__init__.pyi"
    assert "def label(image: cv2.cuda.GpuMat" in stubs.read_text()


def test_regions_are_split_and_measured(place):
    mask = np.zeros((40, 70), np.uint8)
    for x in 20, 44:
        cv2.circle(mask, (x, 20), 14, 1, cv2.FILLED)
    count, labels = cv2.xaccel.splitTouching(cv2.xaccel.fillHoles(place(mask)))
    _, ids, table = cv2.xaccel.measure(labels, [cv2.xaccel.COLUMN_AREA])
    assert count == 2 and fetch(ids).tolist() == [[1], [2]] and fetch(table).sum() == mask.sum()
