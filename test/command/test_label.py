"""xaccel label and its sample, against SciPy and scikit-image."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import measure

METHODS = ["gold", "uf", "uf_hybrid", "lequiv", "naive_prop"]


def noise(levels, shape=(301, 417)):
    return np.random.default_rng(levels).integers(0, levels, shape, dtype=np.uint8)


def label(xaccel, image, *options):
    Image.fromarray(image).save(xaccel.folder / "in.png")
    report = xaccel("label", "in.png", "-o", "out.tif", *options)
    return tifffile.imread(xaccel.folder / "out.tif"), report["count"]


@pytest.mark.parametrize("connectivity", [4, 8])
def test_masks_equal_scipy(xaccel, device, connectivity):
    mask = noise(2)
    labels, count = label(xaccel, mask, "--connectivity", connectivity, "--device", device)
    expected, expected_count = ndimage.label(mask, np.ones((3, 3)) if connectivity == 8 else None)
    assert count == expected_count
    assert np.array_equal(labels, expected)


@pytest.mark.parametrize("background", [0, 2, "none"])
def test_values_equal_skimage(xaccel, device, background):
    image = noise(3)
    labels, count = label(
        xaccel, image, "--by-value", "--background", background, "--device", device
    )
    expected = measure.label(image, background=9 if background == "none" else background)
    assert count == expected.max()
    assert np.array_equal(labels, expected)


def test_colours_are_values(xaccel):
    image = np.array([[[1, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]]], np.uint8)
    labels, _ = label(xaccel, image, "--by-value", "--background", "0x000001")
    assert labels.tolist() == [[1, 1, 0, 2]]


@pytest.mark.parametrize("background", ["255", "0255", "0xFFFFFF"])
@pytest.mark.parametrize("last", [0, (0, 0, 0), (0, 0, 255)])
def test_a_white_background_is_white_in_any_image(xaccel, background, last):
    image = np.zeros((1, 4, 3) if np.ndim(last) else (1, 4), np.uint8)
    image[0, 1:3], image[0, 3] = 255, last
    labels, _ = label(xaccel, image, "--background", background)
    assert labels.tolist() == [[1, 0, 0, 2]]


def test_choices_take_hyphens_or_underscores(xaccel):
    image = np.uint8([[5, 5, 7]])
    assert label(xaccel, image, "--method", "uf-hybrid")[0].tolist() == [[0, 0, 2]]
    assert label(xaccel, image // 7, "--numbering", "first_pixel")[0].tolist() == [[0, 0, 3]]


def test_floats_are_values_if_they_are_whole(xaccel, tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", np.float32([[2, 2, -3, 0, 70000]]))
    xaccel("label", "in.tif", "-o", "out.tif", "--by-value")
    assert tifffile.imread(tmp_path / "out.tif").tolist() == [[1, 1, 2, 0, 3]]
    for value in 0.5, np.nan, np.inf, 2**31:
        tifffile.imwrite(tmp_path / "in.tif", np.float32([[0, value]]))
        assert "whole numbers" in xaccel.fails("label", "in.tif", "-o", "out.tif", "--by-value")


@pytest.mark.parametrize("shape, words", [((8, 9), "must be 8x9"), ((9, 8, 3), "intensities")])
def test_unfit_intensities_are_named(xaccel, tmp_path, shape, words):
    Image.fromarray(noise(2, (9, 8))).save(tmp_path / "in.png")
    Image.fromarray(noise(9, shape)).save(tmp_path / "values.png")
    options = "-o", "out.tif", "--stats", "s.csv", "--intensity", "values.png"
    assert f"values.png: {words}" in xaccel.fails("label", "in.png", *options)


@pytest.mark.parametrize("method", METHODS)
def test_named_methods_give_first_pixels(xaccel, device, method):
    image = noise(2, (40, 70))
    labels, count = label(xaccel, image, "--method", method, "--device", device)
    regions = measure.label(image, background=9, connectivity=1)
    _, firsts = np.unique(regions, return_index=True)
    assert count == len(firsts)
    assert np.array_equal(labels, firsts[regions - 1])


def test_statistics_of_the_kept_components(xaccel, device, tmp_path):
    mask, values = noise(3, (90, 140)) == 0, noise(200, (90, 140))
    Image.fromarray(values).save(tmp_path / "values.png")
    options = ["--min-area=3", "--max-area=40", "--stats=stats.csv", "--intensity=values.png"]
    labels, count = label(xaccel, mask, *options, "--device", device)

    every = measure.label(mask)
    areas = np.bincount(every.ravel())[every]
    assert np.array_equal(labels, measure.label(mask & (areas >= 3) & (areas <= 40)))
    rows = np.loadtxt(tmp_path / "stats.csv", delimiter=",", skiprows=1)
    assert len(rows) == count
    for number, row in enumerate(rows, 1):
        y, x = np.nonzero(labels == number)
        box = [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
        moments = np.cov(x, y, bias=True)[np.triu_indices(2)]
        inside = values[y, x]
        intensity = [inside.min(), inside.max(), inside.mean()]
        expected = [number, *box, len(x), x.mean(), y.mean(), *moments, *intensity]
        assert row.tolist() == pytest.approx(expected, abs=1e-9)


def test_png_and_preview(xaccel, tmp_path):
    labels, _ = label(xaccel, noise(2), "--preview", "preview.png")
    xaccel("label", "in.png", "-o", "out.png")
    assert np.array_equal(Image.open(tmp_path / "out.png"), labels)
    assert np.array_equal(np.array(Image.open(tmp_path / "preview.png")).any(axis=2), labels > 0)


def test_refusals_write_nothing(xaccel, tmp_path):
    dots = np.zeros((600, 600), np.uint8)
    dots[::2, ::2] = 255
    Image.fromarray(dots).save(tmp_path / "in.png")
    start = ["label", "in.png", "-o", "out.png"]
    assert ".tif" in xaccel.fails(*start, "--stats", "stats.csv")
    assert "needs a background" in xaccel.fails(*start, "--background", "none")
    assert "background must be" in xaccel.fails(*start, "--background", 300)
    assert "named method" in xaccel.fails(*start, "--method", "uf", "--connectivity", 8)
    assert "--connectivity" in xaccel.fails(*start, "--connectivity", 5, status=2)
    assert "4 or 8" in xaccel.fails(*start, "--connectivity", 6)
    assert "--background" in xaccel.fails(*start, "--background", "white", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["in.png"]


def test_sample_runs_every_method(xaccel, tmp_path):
    image = noise(3, (50, 80))
    Image.fromarray(image).save(tmp_path / "in.pgm")
    lines = xaccel.sample("label_methods", "in.pgm").splitlines()[1:]
    count = str(measure.label(image, background=9, connectivity=1).max())
    assert [line.split()[:2] for line in lines] == [[name, count] for name in [*METHODS, "xaccel"]]
