"""xaccel measure, split, peaks, watershed and clean, against SciPy and scikit-image."""

import re

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import measure

Y, X = np.indices((40, 70))
DISCS = (np.hypot(X - 20, Y - 20) < 14) | (np.hypot(X - 44, Y - 20) < 14)


def save(xaccel, name, image):
    if name.endswith(".tif"):
        tifffile.imwrite(xaccel.folder / name, image)
    else:
        Image.fromarray(image).save(xaccel.folder / name)
    return name


def read_csv(xaccel, name):
    return np.genfromtxt(xaccel.folder / name, delimiter=",", names=True, ndmin=1)


@pytest.mark.parametrize(("name", "dtype"), [("in.png", "u2"), ("in.tif", "i4"), ("in.tif", "f4")])
def test_measure_equals_regionprops(xaccel, name, dtype):
    rng = np.random.default_rng(1)
    labels = ndimage.label(rng.random(X.shape) < 0.5)[0] * 100
    photo = rng.integers(0, 256, (*X.shape, 3), np.uint8)
    inputs = save(xaccel, name, labels.astype(dtype)), "--intensity", save(xaccel, "p.png", photo)
    columns = "perimeter,label,solidity,intensity_mean"
    report = xaccel("measure", *inputs, "-o", "out.csv", "--columns", columns, "--preview", "v.png")
    table, regions = read_csv(xaccel, "out.csv"), measure.regionprops(labels, photo)
    assert report["count"] == len(regions)
    assert table.dtype.names[:4] == ("label", "perimeter", "solidity", "intensity_mean_red")
    for column in "label", "perimeter", "solidity":
        np.testing.assert_allclose(table[column], [region[column] for region in regions])
    np.testing.assert_allclose(table["intensity_mean_blue"], [r.mean_intensity[2] for r in regions])
    assert np.array_equal(np.array(Image.open(xaccel.folder / "v.png")).any(2), labels != 0)


def test_measure_gives_the_table_of_label(xaccel):
    mask = save(xaccel, "in.png", np.pad(DISCS, 300, "wrap") | np.pad(DISCS, 300, "edge"))
    xaccel("label", mask, "-o", "labels.tif", "--stats", "label.csv", "--intensity", mask)
    xaccel("measure", "labels.tif", "-o", "measure.csv", "--intensity", mask)
    assert (xaccel.folder / "measure.csv").read_text() == (xaccel.folder / "label.csv").read_text()


def test_round_areas_are_written_as_integers(xaccel):
    xaccel("measure", save(xaccel, "in.png", np.ones((100, 1000), "u1")), "-o", "out.csv")
    assert ",100000," in (xaccel.folder / "out.csv").read_text()


def test_a_table_does_not_replace_an_image(xaccel):
    ids = save(xaccel, "ids.tif", DISCS.astype("u1"))
    assert "CSV" in xaccel.fails("measure", ids, "-o", ids)
    assert np.array_equal(tifffile.imread(xaccel.folder / ids), DISCS)
    assert xaccel("measure", ids, "-o", "table")["count"] == 1


def test_nothing_to_measure_gives_the_header(xaccel):
    blank = save(xaccel, "in.png", np.zeros((5, 5), "u1"))
    assert xaccel("measure", blank, "-o", "out.csv", "--columns", "area")["count"] == 0
    assert (xaccel.folder / "out.csv").read_text() == "label,area\n"


def test_split_and_watershed_part_two_discs(xaccel):
    mask = save(xaccel, "in.png", DISCS)
    options = "--stats", "out.csv", "--spacing", "0.5,0.5"
    assert xaccel("split", mask, "-o", "out.tif", *options)["count"] == 2
    halves = DISCS * np.where(X <= 32, 1, 2)
    assert np.array_equal(tifffile.imread(xaccel.folder / "out.tif"), halves)
    assert read_csv(xaccel, "out.csv")["area"].sum() == DISCS.sum() / 4
    assert xaccel("split", mask, "-o", "out.tif", "--prominence", 9)["count"] == 1

    heights = save(xaccel, "heights.tif", -ndimage.distance_transform_edt(DISCS))
    markers = save(xaccel, "markers.png", (halves * (Y == 20) * (X % 24 == 20)).astype("u1"))
    xaccel("watershed", heights, "--markers", markers, "--mask", mask, "-o", "out.png")
    assert np.array_equal(Image.open(xaccel.folder / "out.png"), halves)


def test_peaks_are_the_centres_of_two_discs(xaccel):
    heights = save(xaccel, "in.tif", ndimage.distance_transform_edt(DISCS))
    start = "peaks", heights, "-o", "out.tif", "--stats", "out.csv", "--prominence"
    assert xaccel(*start, 0.5)["count"] == 2
    assert read_csv(xaccel, "out.csv")["centroid_x"].tolist() == [20, 44]
    assert xaccel(*start, 9)["count"] == 1
    assert xaccel(*start, 0.5, "--mask", save(xaccel, "right.png", X > 32))["count"] == 1
    assert tifffile.imread(xaccel.folder / "out.tif")[20, [20, 44]].tolist() == [0, 1]


def test_clean_takes_its_steps_in_order(xaccel):
    ring = DISCS & (np.hypot(X - 20, Y - 20) > 3)
    image = (ring * 200 + (Y < 2) * 7 + (X == 65) * (Y == 30) * 9).astype("u1")

    def cleaned(*flags):
        xaccel("clean", save(xaccel, "in.png", image), "-o", "out.png", *flags)
        return np.array(Image.open(xaccel.folder / "out.png"))

    assert np.array_equal(cleaned("--min-area", 2, "--clear-border", "--fill-holes"), DISCS * 200)
    assert np.array_equal(cleaned("--fill-holes", "--max-hole-area", 5), image)
    assert not cleaned("--keep-largest", 0).any()
    grown = ndimage.distance_transform_edt(~ring) <= 2
    assert np.array_equal(cleaned("--renumber", "--expand", 2, "--min-area", 200), grown)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("measure good.png -o t.csv --columns area,roundness", 2, "roundness"),
        ("measure good.png -o t.csv --columns intensity_std", 2, "--intensity"),
        ("measure negative.tif -o t.csv", 1, "negative.tif: .*negative id"),
        ("measure good.png -o t.csv --intensity small.png", 1, "small.png: must be 70x40"),
        ("watershed nan.tif --markers good.png -o t.tif", 1, "nan.tif: .*NaN"),
        ("watershed good.png --markers negative.tif -o t.tif", 1, "negative.tif: .*negative id"),
        ("peaks nan.tif --prominence 1 -o t.tif", 1, "nan.tif: .*NaN"),
        ("peaks good.png -o t.tif", 2, "--prominence"),
        ("split good.png -o t.tif --columns area", 2, "--stats"),
        ("clean good.png -o t.tif", 2, "--fill-holes"),
    ],
)
def test_bad_input_is_named(xaccel, arguments, status, words):
    save(xaccel, "good.png", DISCS)
    save(xaccel, "small.png", DISCS[1:])
    save(xaccel, "negative.tif", -DISCS.astype("i4"))
    save(xaccel, "nan.tif", np.where(DISCS, np.nan, 0).astype("f4"))
    assert re.search(words, xaccel.fails(*arguments.split(), status=status))
    assert not list(xaccel.folder.glob("t.*"))
