"""Measuring, against scikit-image, SciPy and shapes whose measures are known."""

import math

import numpy as np
import pytest
from scipy import ndimage, spatial
from skimage import measure as skimage

import xaccel

SHARED = ["area", "axis_major_length", "axis_minor_length", "euler_number"]
OF_IMAGES = ["eccentricity", "area_convex", "solidity", "feret_diameter_max"]
PERIMETERS = ["perimeter", "perimeter_crofton"]
INTENSITIES = ["intensity_min", "intensity_max", "intensity_mean", "intensity_std"]


@pytest.fixture(params=["cpu", "reference"])
def device(request):
    return request.param


def scene(rng, shape, smoothness):
    """Blobs with holes, of which some touch and some share an id."""
    field = ndimage.gaussian_filter(rng.normal(size=shape), smoothness)
    parts = skimage.label(np.digitize(field, np.quantile(field, [0.4, 0.8])), connectivity=1)
    return (parts % 61 * 1000).astype(np.uint16)


def assert_as_regionprops(table, regions, names):
    assert table["label"].tolist() == [region.label for region in regions]
    for name in names:
        expected = [region[name] for region in regions]
        np.testing.assert_allclose(table[name], expected, rtol=1e-9, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("smoothness", [0.1, 1, 4])
@pytest.mark.parametrize("shape", [(70, 131), (1, 40), (40, 2), (64, 64)])
def test_images_as_regionprops(rng, device, shape, smoothness):
    labels, values = scene(rng, shape, smoothness), rng.integers(-999, 999, shape, np.int16)
    names = SHARED + OF_IMAGES + PERIMETERS + INTENSITIES
    table = xaccel.measure(labels, values, columns=[*names, "orientation"], device=device)
    regions = skimage.regionprops(labels, values)
    assert_as_regionprops(table, regions, names)
    # Where both variances are equal, scikit-image's rounding decides the angle.
    for angle, region in zip(table["orientation"], regions, strict=True):
        if np.ptp(np.diag(region.inertia_tensor)) > 1e-9:
            assert abs(math.sin(angle - region.orientation)) < 1e-9


def test_hulls_of_a_few_far_pixels(rng, device):
    labels = np.zeros((260, 190), np.uint8)
    for label in range(1, 121):
        labels.flat[rng.choice(labels.size, 2 + label % 4)] = label
    for turned in labels, labels.T:
        names = ["area_convex", "feret_diameter_max"]
        table = xaccel.measure(turned, columns=names, device=device)
        assert_as_regionprops(table, skimage.regionprops(turned), names)


def test_hulls_take_no_time_for_the_rows_between_their_pixels():
    column = np.tile(np.arange(1, 300_001), 2)[:, None]
    table = xaccel.measure(column, columns=["area_convex", "feret_diameter_max"])
    assert set(table["area_convex"]) == set(table["feret_diameter_max"]) == {300_001}


@pytest.mark.parametrize("labels", [np.eye(3), np.eye(3)[::-1], np.ones((3, 3)), np.ones((1, 3))])
def test_the_orientations_that_are_conventions(labels):
    (region,) = skimage.regionprops(labels.astype(int))
    (angle,) = xaccel.measure(labels, columns="orientation")["orientation"]
    assert angle == pytest.approx(region.orientation, abs=1e-15)


@pytest.mark.parametrize("smoothness", [0.1, 1.5])
@pytest.mark.parametrize("spacing", [(1, 1, 1), (2.5, 0.7, 1.2)])
def test_volumes_as_regionprops(rng, device, smoothness, spacing):
    labels = scene(rng, (9, 20, 70), smoothness)
    spacings = dict(zip(("spacing_z", "spacing_y", "spacing_x"), spacing, strict=True))
    names = ["area", "axis_major_length", "euler_number"]
    centroid = ["centroid_z", "centroid_y", "centroid_x"]
    table = xaccel.measure(
        labels, columns=[*names, *centroid, "axis_minor_length"], device=device, **spacings
    )
    regions = skimage.regionprops(labels, spacing=spacing)
    assert_as_regionprops(table, regions, names)
    for row, region in enumerate(regions):
        np.testing.assert_allclose([table[name][row] for name in centroid], region.centroid)
        # scikit-image's own minor axis fails where rounding leaves the variance below 0.
        least = np.linalg.eigvalsh(np.cov((region.coords * spacing).T, bias=True))[0]
        assert table["axis_minor_length"][row] ** 2 == pytest.approx(20 * least, abs=1e-9)


def test_images_with_spacings_as_regionprops(rng):
    labels = scene(rng, (50, 60), 2)
    for y, x, names in (0.3, 1.7, SHARED + OF_IMAGES), (0.4, 0.4, PERIMETERS):
        table = xaccel.measure(labels, columns=names, spacing_y=y, spacing_x=x)
        assert_as_regionprops(table, skimage.regionprops(labels, spacing=(y, x)), names)


@pytest.mark.parametrize("spacing", [(1, 1, 1), (2, 1, 0.5)])
def test_crofton_finds_a_circle_and_a_sphere(spacing):
    z, y, x = np.meshgrid(*(np.arange(-32, 32, step) for step in spacing), indexing="ij")
    ball = x**2 + y**2 + z**2 < 30**2
    spacings = {"spacing_y": spacing[1], "spacing_x": spacing[2]}
    sphere = xaccel.measure(ball, columns="surface_area", spacing_z=spacing[0], **spacings)
    circle = xaccel.measure(ball[len(ball) // 2], columns="perimeter_crofton", **spacings)
    assert sphere["surface_area"] == pytest.approx([4 * math.pi * 30**2], rel=0.01)
    assert circle["perimeter_crofton"] == pytest.approx([2 * math.pi * 30], rel=0.01)


@pytest.mark.parametrize("spacing", [(1, 1, 1), (3, 1, 0.6)])
def test_each_direction_weighs_its_cell_of_the_sphere(rng, spacing):
    steps = np.array([step for step in np.ndindex(3, 3, 3) if step != (1, 1, 1)]) - 1
    lengths = np.linalg.norm(steps * spacing, axis=1)
    cells = spatial.SphericalVoronoi(steps * spacing / lengths[:, None]).calculate_areas()
    mask = np.pad(rng.random((4, 5, 6)) < 0.6, 1)
    entries = [(mask & ~np.roll(mask, step, (0, 1, 2))).sum() for step in steps]
    expected = (cells / math.pi * entries / lengths).sum() * math.prod(spacing)
    spacings = dict(zip(("spacing_z", "spacing_y", "spacing_x"), spacing, strict=True))
    area = xaccel.measure(mask, columns="surface_area", **spacings)["surface_area"]
    assert area == pytest.approx([expected], rel=1e-9)


@pytest.mark.parametrize(("shape", "dims"), [((40, 90), 2), ((5, 20, 30), 3), ((2, 3, 9, 30), 2)])
def test_the_default_is_the_table_of_label_with_stats(rng, shape, dims):
    values = rng.normal(size=shape).astype(np.float32)
    labels, _, stats = xaccel.label_with_stats(values > 1, values=values, spatial_dims=dims)
    table = xaccel.measure(labels, values, spatial_dims=dims)
    assert list(table) == list(stats)
    for name, column in table.items():
        assert column.dtype == stats[name].dtype and column.tobytes() == stats[name].tobytes()


@pytest.mark.parametrize("dtype", ["uint8", "int32", "int64", "float32", "float64"])
def test_channels_give_a_column_each(rng, dtype):
    labels = scene(rng, (30, 40), 2)
    values = (rng.random((30, 40, 7)) * 200).astype(np.float32).astype(dtype)
    table = xaccel.measure(labels, values, columns=["intensity_sum", "area", *INTENSITIES])
    regions = skimage.regionprops(labels, values.astype(float))
    assert_as_regionprops(table, regions, ["area", *INTENSITIES])
    np.testing.assert_allclose(
        table["intensity_sum"], table["intensity_mean"] * table["area"][:, None]
    )
    assert xaccel.measure(labels, values[..., :1])["intensity_max"].shape == (len(regions), 1)


def test_values_that_are_not_finite():
    values = np.array([[1, np.nan, np.inf, 2, -np.inf, np.inf]])
    table = xaccel.measure([[1, 1, 2, 2, 3, 3]], values, columns=["intensity_sum", "intensity_std"])
    np.testing.assert_array_equal(table["intensity_sum"], [np.nan, np.inf, np.nan])
    assert np.isnan(table["intensity_std"]).all()


@pytest.mark.parametrize("shape", [(20, 30), (6, 7, 30)])
def test_touches_border(rng, shape):
    labels = scene(rng, shape, 0.7)
    inner = np.pad(np.ones([side - 2 for side in shape], bool), 1)
    table = xaccel.measure(labels, columns=["touches_border"])
    assert table["touches_border"].dtype == bool
    assert table["touches_border"].tolist() == np.isin(table["label"], labels[~inner]).tolist()


def test_more_ids_than_the_first_guess_of_any_size(rng):
    labels = rng.integers(0, 2**64, (300, 300), np.uint64)
    labels[::3] = labels[1::3]
    ids, areas = np.unique(labels, return_counts=True)
    table = xaccel.measure(labels, columns=["label", "area"])
    assert list(table) == ["label", "area"]
    assert np.array_equal(table["label"], ids) and np.array_equal(table["area"], areas)
    assert np.array_equal(xaccel.measure(labels, columns=[])["label"], ids)


@pytest.mark.parametrize(
    ("shape", "dims"), [((4, 5), 2), ((0, 5), 2), ((0, 4, 5), 2), ((2, 0, 5), 2)]
)
def test_nothing_to_measure(shape, dims):
    table = xaccel.measure(np.zeros(shape, np.uint8), np.zeros((*shape, 3)), spatial_dims=dims)
    assert table["label"].shape == (0,) and table["intensity_mean"].shape == (0, 3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"columns": ["area", "roundness"]}, "not 'roundness'"),
        ({"columns": ["surface_area"]}, "surface_area needs a volume"),
        ({"columns": ["intensity_std"]}, "intensity_std needs values"),
        ({"columns": ["perimeter"], "spacing_x": 2}, "perimeter needs equal spacings"),
        ({"values": np.ones((2, 2))}, r"values must have the shape \(1, 2\)"),
        ({"values": [[1, 2**40]]}, "values must hold only integers that fit"),
        ({"labels": [[1, -1]]}, "labels must not hold a negative id"),
        ({"labels": [[1, 0.5]]}, "labels must hold only integers"),
        ({"labels": [1, 2]}, "labels must have the shape"),
        ({"spacing_z": 2}, "spacing_z needs a volume"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        xaccel.measure(**{"labels": [[1, 2]]} | arguments)
