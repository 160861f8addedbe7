"""xaccel superpixels and the C++ sample, on photographs."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import data, measure, segmentation


@pytest.fixture
def photograph(tmp_path):
    image = data.astronaut()[:321, :481]
    Image.fromarray(image).save(tmp_path / "in.png")
    return image


def pieces(labels):
    return measure.label(labels, background=-1, connectivity=1).max()


def unexplained(image, labels):
    """The squared error of painting each region in its mean colour."""
    index = np.arange(labels.max() + 1)
    channels = np.moveaxis(image.astype(float), 2, 0)
    return sum(((c - ndimage.mean(c, labels, index)[labels]) ** 2).sum() for c in channels)


@pytest.mark.parametrize("count", [20, 650, 4000])
def test_count_is_met_and_beats_slic(xaccel, device, photograph, tmp_path, count):
    report = xaccel("superpixels", "in.png", "-o", "out.png", "--count", count, "--device", device)
    labels = np.asarray(Image.open(tmp_path / "out.png"))
    assert abs(report["count"] - count) <= 0.02 * count
    assert report["count"] == labels.max() + 1 == len(np.unique(labels)) == pieces(labels)
    slic = segmentation.slic(photograph, count, start_label=0)
    assert unexplained(photograph, labels) < 0.7 * unexplained(photograph, slic)


def test_tables_mask_and_preview(xaccel, device, photograph, tmp_path):
    y, x = np.indices(photograph.shape[:2])
    inside = np.hypot(x - 220, y - 150) < 130
    Image.fromarray(inside).save(tmp_path / "mask.png")
    options = "--mask mask.png --min-area 40 --stats s.csv --adjacency a.csv --preview p.png"
    report = xaccel("superpixels", "in.png", "-o", "out.tif", "--device", device, *options.split())
    assert report["device"] == device
    labels = tifffile.imread(tmp_path / "out.tif")
    assert np.array_equal(labels >= 0, inside) and labels.min() == -1

    stats = np.genfromtxt(tmp_path / "s.csv", delimiter=",", names=True)
    index = np.arange(report["count"])
    assert np.array_equal(stats["area"], np.bincount(labels[inside]))
    assert stats["area"].min() >= 40
    for name, values in {"centroid_x": x, "centroid_y": y, "red": photograph[..., 0]}.items():
        assert np.allclose(stats[name], ndimage.mean(values, labels, index))
    assert np.allclose(stats["covariance_yy"], ndimage.variance(y, labels, index))

    sides = np.hstack([[a[1:].ravel(), a[:-1].ravel()] for a in (labels, labels.T)])
    sides = np.sort(sides[:, (sides[0] != sides[1]) & (sides.min(0) >= 0)], axis=0)
    expected = np.vstack(np.unique(sides, axis=1, return_counts=True)).T
    assert np.array_equal(np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1), expected)

    preview = np.asarray(Image.open(tmp_path / "p.png"))
    assert not preview[~inside].any()
    assert np.abs(preview[inside].astype(int) - photograph[inside]).mean() < 25


@pytest.mark.usefixtures("photograph")
def test_an_empty_mask_gives_only_headers(xaccel, tmp_path):
    Image.new("L", (481, 321)).save(tmp_path / "none.png")
    options = "--mask none.png --stats s.csv --adjacency a.csv --preview p.png"
    assert xaccel("superpixels", "in.png", "-o", "out.tif", *options.split())["count"] == 0
    assert (tmp_path / "s.csv").read_text().endswith("red,green,blue\n")
    assert (tmp_path / "a.csv").read_text() == "a,b,length\n"


def test_depth_and_alpha_do_not_matter(xaccel, photograph, tmp_path):
    tifffile.imwrite(tmp_path / "deep.tif", photograph.astype(np.uint16) * 257)
    Image.fromarray(photograph).convert("RGBA").save(tmp_path / "alpha.png")
    results = set()
    for name in "in.png", "deep.tif", "alpha.png":
        xaccel("superpixels", name, "-o", "out.png", "--size", 20)
        results.add((tmp_path / "out.png").read_bytes())
    assert len(results) == 1


@pytest.mark.usefixtures("photograph")
def test_bass_has_its_authors_defaults(xaccel, device, tmp_path):
    def bass(*options):
        start = f"superpixels in.png -o out.tif --method bass --size 9 --device {device}"
        report = xaccel(*start.split(), *options)
        labels = tifffile.imread(tmp_path / "out.tif")
        assert report["count"] == pieces(labels)
        return labels

    assert np.array_equal(bass(), bass("--beta", 0.5, "--alpha", 0.5, "--sigma", 0.018))
    assert not np.array_equal(bass(), bass("--beta", 0.75))


@pytest.mark.parametrize("dtype", ["int16", "uint32", "float64"])
def test_raw_bands(xaccel, device, tmp_path, dtype):
    side = np.tri(60, 70, 5, dtype=bool)
    bands = np.stack([*np.full((7, 60, 70), 900), 2000 * side]).astype(dtype)
    tifffile.imwrite(tmp_path / "in.tif", bands, photometric="minisblack", planarconfig="separate")
    start = "superpixels", "in.tif", "-o", "out.tif", "--count", 30, "--device", device
    assert "--color raw" in xaccel.fails(*start)
    xaccel(*start, "--color", "raw", "--stats", "s.csv", "--preview", "p.png")
    labels = tifffile.imread(tmp_path / "out.tif")
    assert not set(labels[side]) & set(labels[~side])
    stats = np.genfromtxt(tmp_path / "s.csv", delimiter=",", names=True)
    assert np.array_equal(stats["band_7"][labels], bands[7]) and set(stats["band_0"]) == {900}


def test_doubles_give_the_regions_of_floats(xaccel, photograph, tmp_path):
    for dtype in "f4", "f8":
        tifffile.imwrite(tmp_path / "in.tif", (photograph / 255).astype(dtype), photometric="rgb")
        xaccel("superpixels", "in.tif", "-o", f"{dtype}.tif")
    assert np.array_equal(*(tifffile.imread(tmp_path / name) for name in ("f4.tif", "f8.tif")))


@pytest.mark.parametrize("dtype", ["i1", "i2", "u4", "i4", "i8"])
def test_other_integers_need_raw_colour(xaccel, photograph, tmp_path, dtype):
    tifffile.imwrite(tmp_path / "in.tif", (photograph[..., 0] // 2).astype(dtype))
    start = "superpixels", "in.tif", "-o", "out.tif"
    assert "or floats; --color raw" in xaccel.fails(*start)
    assert xaccel(*start, "--color", "raw")["count"] > 1


def test_clamped_floats_get_a_warning(xaccel, photograph, tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", np.float32(photograph / 127.5 - 1), photometric="rgb")
    start = "xaccel", "superpixels", "in.tif", "-o", "out.tif"
    assert "--color raw" in xaccel.start(*start).stderr
    assert not xaccel.start(*start, "--color", "raw").stderr


def test_each_slice_is_as_alone(xaccel, device, photograph, tmp_path):
    pages = photograph[:300].reshape(3, 100, 481, 3)
    tifffile.imwrite(tmp_path / "pages.tif", pages, photometric="rgb")
    start = "superpixels", "pages.tif", "-o", "all.tif", "--device", device
    assert "--slices" in xaccel.fails(*start)

    def rows(name):
        return np.loadtxt(tmp_path / name, delimiter=",", skiprows=1)

    tables = "--stats", "s.csv", "--adjacency", "a.csv"
    count = xaccel(*start, "--slices", *tables, "--preview", "p.png")["count"]
    together = {name: rows(name) for name in ("s.csv", "a.csv")}
    assert len(together["s.csv"]) == count
    for index, labels in enumerate(tifffile.imread(tmp_path / "all.tif")):
        Image.fromarray(pages[index]).save(tmp_path / "one.png")
        xaccel("superpixels", "one.png", "-o", "one.tif", *tables)
        assert np.array_equal(labels, tifffile.imread(tmp_path / "one.tif"))
        for name, table in together.items():
            assert np.array_equal(table[table[:, 0] == index, 1:], rows(name))


@pytest.mark.usefixtures("photograph")
def test_refusals(xaccel, tmp_path):
    start = "superpixels", "in.png", "-o", "out.png"
    assert "--count" in xaccel.fails(*start, "--size", 9, "--count", 9, status=2)
    assert "--size" in xaccel.fails(*start, "--size", 1, status=2)
    Image.new("L", (5, 5)).save(tmp_path / "small.png")
    assert "small.png: must be 481x321" in xaccel.fails(*start, "--mask", "small.png")
    Image.new("L", (481, 321)).save(tmp_path / "none.png")
    assert ".tif" in xaccel.fails(*start, "--mask", "none.png", "--stats", "s.csv")
    tifffile.imwrite(tmp_path / "nan.tif", np.full((9, 9), np.nan, np.float32))
    assert "NaN" in xaccel.fails("superpixels", "nan.tif", "-o", "out.png")
    tifffile.imwrite(tmp_path / "last.tif", np.float32([0, np.nan]).repeat(81).reshape(2, 9, 9))
    assert "NaN" in xaccel.fails("superpixels", "last.tif", "-o", "out.tif", "--slices")
    assert not (tmp_path / "out.png").exists()


def test_sample(xaccel, photograph, tmp_path):
    assert xaccel.sample("superpixels", "in.png", "painting.png") == "650 superpixels\n"
    painting = np.asarray(Image.open(tmp_path / "painting.png"))
    assert 600 < len(np.unique(painting.reshape(-1, 3), axis=0)) <= 650
    assert np.abs(painting.astype(int) - photograph).mean() < 10
