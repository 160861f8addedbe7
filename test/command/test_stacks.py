"""The pages of a TIFF as a volume, and with --slices as a batch."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import measure

RANDOM = np.random.default_rng(1)
VOLUME = ndimage.uniform_filter(RANDOM.random((7, 30, 41)), 3) > 0.57
VALUES = RANDOM.integers(0, 60000, VOLUME.shape, "u2")
LABELS, COUNT = ndimage.label(VOLUME, np.ones((3, 3, 3)))


@pytest.fixture(autouse=True)
def save(tmp_path):
    def write(name, array, **options):
        tifffile.imwrite(tmp_path / name, array, photometric="minisblack", **options)
        return name

    write("volume.tif", VOLUME.astype("u1"))
    write("values.tif", VALUES)
    return write


def result(xaccel, *arguments):
    xaccel(*arguments, "-o", "out.tif")
    return tifffile.imread(xaccel.folder / "out.tif")


def table(xaccel, name="t.csv"):
    return np.genfromtxt(xaccel.folder / name, delimiter=",", names=True)


@pytest.mark.parametrize(
    "options",
    [
        {"metadata": None},
        {"imagej": True, "metadata": {"axes": "ZYX"}},
        {"imagej": True, "metadata": {"axes": "TYX"}},
        {"ome": True, "metadata": {"axes": "ZYX"}},
        {"bigtiff": True, "tile": (16, 16), "compression": "zlib"},
    ],
    ids=["plain", "ImageJ", "ImageJ in time", "OME", "BigTIFF"],
)
def test_pages_are_a_volume(xaccel, save, options):
    name = save("in.tif", VOLUME.astype("u2"), **options)
    assert np.array_equal(result(xaccel, "label", name), LABELS)


@pytest.mark.parametrize(("neighbours", "rank"), [(6, 1), (18, 2), (26, 3)])
def test_the_statistics_of_a_volume(xaccel, device, neighbours, rank):
    options = "--connectivity", neighbours, "--stats", "t.csv", "--intensity", "values.tif"
    labels = result(xaccel, "label", "volume.tif", "--device", device, *options)
    assert np.array_equal(labels, measure.label(VOLUME, connectivity=rank))
    for row, region in zip(table(xaccel), measure.regionprops(labels, VALUES), strict=True):
        z, y, x = region.coords.T
        assert (row["label"], row["area"]) == (region.label, region.area)
        assert (row["front"], row["depth"], row["top"]) == (z.min(), np.ptp(z) + 1, y.min())
        assert row["centroid_z"] == pytest.approx(z.mean())
        assert row["covariance_xz"] == pytest.approx(np.cov(x, z, bias=True)[0, 1], abs=1e-9)
        assert row["intensity_max"] == region.intensity_max
    xaccel("measure", "out.tif", "-o", "measured.csv", "--intensity", "values.tif")
    assert np.array_equal(table(xaccel, "measured.csv"), table(xaccel))


def test_the_distances_of_a_volume(xaccel, device, tmp_path):
    options = "--spacing", "0.5,1,2.5", "--preview", "p.png", "--device", device
    found = result(xaccel, "distance", "volume.tif", *options)
    assert np.allclose(found, ndimage.distance_transform_edt(VOLUME, (2.5, 1, 0.5)))
    assert np.array_equal(np.asarray(Image.open(tmp_path / "p.png")) > 0, VOLUME[3])


def test_two_spacings_may_stand_before_the_input(xaccel):
    found = result(xaccel, "distance", "--slices", "--spacing", 2, 3, "volume.tif")
    assert np.allclose(found, [ndimage.distance_transform_edt(page, (3, 2)) for page in VOLUME])


def test_the_regions_of_a_volume(xaccel, save):
    filled = result(xaccel, "clean", save("in.tif", (~VOLUME).astype("u1")), "--fill-holes")
    assert np.array_equal(filled, ndimage.binary_fill_holes(~VOLUME))
    assert np.array_equal(result(xaccel, "split", "volume.tif", "--prominence", 99), LABELS)
    seeds = np.zeros_like(LABELS)
    seeds.flat[np.unique(LABELS, return_index=True)[1]] = np.arange(COUNT + 1)
    options = "--markers", save("seeds.tif", seeds), "--mask", "volume.tif", "--connectivity", 26
    assert np.array_equal(result(xaccel, "watershed", "values.tif", *options), LABELS)


@pytest.mark.parametrize(
    "arguments",
    [
        "label {} --stats t.csv",
        "label {} --method uf",
        "distance {} --signed",
        "split {} --stats t.csv --columns area,perimeter",
        "clean {} --fill-holes --min-area 5 --renumber --stats t.csv",
    ],
)
def test_each_slice_gets_what_it_would_alone(xaccel, save, tmp_path, arguments):
    (tmp_path / "t.csv").write_text("")
    together = result(xaccel, *arguments.format("volume.tif").split(), "--slices")
    lines, expected = (tmp_path / "t.csv").read_text().split(), []
    for z, page in enumerate(VOLUME):
        name = save("page.tif", page.astype("u1"))
        assert np.array_equal(result(xaccel, *arguments.format(name).split()), together[z])
        alone = (tmp_path / "t.csv").read_text().split()
        expected += [f"{z},{row}" for row in alone[1:]]
    assert lines == [f"slice,{header}" for header in alone[:1]] + expected


@pytest.mark.parametrize("flags", [[], ["--slices"]])
def test_extrema_have_a_slice(xaccel, flags):
    report = xaccel("minmax", "values.tif", "--mask", "volume.tif", *flags)
    values = np.where(VOLUME, VALUES, np.nan)
    for key, find in ("min", np.nanargmin), ("max", np.nanargmax):
        place = np.unravel_index(find(values), values.shape)
        assert (report[key], report[f"{key}_loc"]) == (values[place], list(place[::-1]))
    maxima = [each["max"] for each in report.get("slices", [])]
    assert maxima == (list(np.nanmax(values, (1, 2))) if flags else [])


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((2, 3), {}),
        ((6,), {"metadata": {"axes": "CYX"}}),
        ((6,), {"imagej": True, "metadata": {"axes": "CYX"}}),
        ((2, 3), {"imagej": True, "metadata": {"axes": "TZYX"}}),
        ((3, 2), {"ome": True, "metadata": {"axes": "ZCYX"}}),
    ],
    ids=["tifffile", "tifffile's channels", "ImageJ's channels", "ImageJ", "OME"],
)
def test_pages_of_other_axes_are_no_volume(xaccel, save, shape, options):
    name = save("in.tif", VOLUME[:6].astype("u1").reshape(*shape, 30, 41), **options)
    assert "--slices" in xaccel.fails("label", name, "-o", "out.tif")
    assert np.array_equal(result(xaccel, "label", name, "--slices")[5], measure.label(VOLUME[5]))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("label volume.tif -o out.png", 1, "out.png: a result of several pages"),
        ("label volume.tif -o out.tif --connectivity 4", 1, "6, 18 or 26"),
        ("distance volume.tif -o out.tif --spacing 1,2", 1, "X,Y,Z"),
        ("distance volume.tif -o out.tif --spacing 1,2,3,4", 2, "X,Y,Z"),
        ("measure volume.tif -o t.csv --columns perimeter", 2, "not a volume"),
        ("measure volume.tif -o t.csv --slices --columns depth", 2, "a volume"),
        ("minmax volume.tif --mask page.tif", 1, "page.tif: must be 41x30 in 7 pages"),
        ("superpixels volume.tif -o out.tif", 1, "several pages"),
        ("minmax uneven.tif", 1, "page 2 differs"),
        ("minmax joined.tif", 1, "fewer pages than it says"),
        ("minmax truncated.tif", 1, "fewer pages than it says"),
        ("minmax twice.tif", 1, "several volumes"),
        ("label volume.tif -o out.tif --method uf", 1, "named method"),
        ("minmax cut.tif", 1, "cut off"),
    ],
)
def test_refusals(xaccel, save, tmp_path, arguments, status, words):
    save("page.tif", VALUES[0])
    save("uneven.tif", VALUES[0])
    save("uneven.tif", VALUES[0, 1:], append=True)
    save("joined.tif", VALUES, imagej=True, truncate=True, metadata={"axes": "ZYX"})
    save("truncated.tif", VALUES, truncate=True)
    save("twice.tif", VALUES)
    save("twice.tif", VALUES, append=True)
    (tmp_path / "cut.tif").write_bytes((tmp_path / "values.tif").read_bytes()[:-300])
    assert words in xaccel.fails(*arguments.split(), status=status)
