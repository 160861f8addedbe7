"""TIFFs as scientific programs save and read them, against tifffile and Pillow."""

import itertools
import os
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps
from scipy import ndimage
from skimage import measure

MASK = np.random.default_rng(1).random((45, 70)) < 0.3
LABELS, COUNT = ndimage.label(MASK, np.ones((3, 3)))
INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"]
FLOATS = ["f2", "f4", "f8"]


@pytest.fixture
def save(tmp_path):
    def write(array, name="in.tif", photometric="minisblack", **options):
        tifffile.imwrite(tmp_path / name, array, photometric=photometric, **options)
        return name

    return write


def result(xaccel, subcommand, *arguments):
    xaccel(subcommand, *arguments, "-o", "out.tif")
    return tifffile.imread(xaccel.folder / "out.tif")


def greys(xaccel, name):
    """A file's pixels, through a step that changes none."""
    return result(xaccel, "clean", name, "--min-area", 0)


def bands(count, dtype):
    """Each component lies in one band alone."""
    return np.stack([MASK & (LABELS % count == band) for band in range(count)], -1).astype(dtype)


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS)
def test_every_type_of_sample(xaccel, save, dtype):
    limits = np.iinfo(dtype) if dtype in INTEGERS else np.finfo(dtype)
    image = MASK.astype(dtype)
    image[7, 3], image[2, 5] = limits.min, limits.max
    for order in "<>":
        report = xaccel("minmax", save(image, byteorder=order))
        assert (report["min"], report["max"]) == (limits.min, limits.max)
        assert report["max_loc"] == [5, 2]
    assert np.array_equal(result(xaccel, "label", "in.tif"), measure.label(image != 0))


@pytest.mark.parametrize(
    ("dtype", "planes", "tile"),
    list(itertools.product(["u1", "u2", "f4", "i8"], ["contig", "separate"], [None, (16, 32)])),
)
def test_bands_in_every_layout(xaccel, save, dtype, planes, tile):
    image = bands(5, dtype) * np.arange(1, 6, dtype=dtype)
    stored = np.moveaxis(image, -1, 0) if planes == "separate" else image
    name = save(stored, planarconfig=planes, tile=tile, rowsperstrip=7, compression="zlib")
    assert np.array_equal(result(xaccel, "label", name), LABELS)
    assert [band["max"] for band in xaccel("minmax", name)["channels"]] == [1, 2, 3, 4, 5]


def test_a_thousand_bands(xaccel, save):
    name = save(bands(1000, "u1"), planarconfig="contig")
    assert np.array_equal(result(xaccel, "label", name), LABELS)
    assert xaccel("minmax", name, "--channel", 9)["max_loc"] == list(
        np.argwhere(LABELS == 9)[0][::-1]
    )
    assert "one band" in xaccel.fails("label", name, "--by-value", "-o", "out.tif")
    assert "one band or three" in xaccel.fails("superpixels", name, "-o", "out.tif")


def test_each_band_is_measured(xaccel, save, tmp_path):
    values = np.random.default_rng(2).integers(0, 9999, (*MASK.shape, 5), "u2")
    options = (
        "--columns",
        "intensity_max",
        "--intensity",
        save(values, "v.tif", planarconfig="contig"),
    )
    xaccel("measure", save(LABELS), "-o", "t.csv", *options)
    table = np.genfromtxt(tmp_path / "t.csv", delimiter=",", names=True)
    for band in range(5):
        expected = ndimage.maximum(values[..., band], LABELS, table["label"].astype(int))
        assert np.array_equal(table[f"intensity_max_{band}"], expected)


@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.parametrize("alpha", ["unassalpha", "assocalpha"])
def test_alpha_changes_nothing(xaccel, save, dtype, alpha):
    opacity = np.full(MASK.shape, 3, dtype)
    grey = save(np.dstack([MASK * opacity, opacity]), extrasamples=[alpha], planarconfig="contig")
    assert xaccel("minmax", grey)["max"] == 3
    assert np.array_equal(result(xaccel, "label", grey), LABELS)
    colour = np.dstack([bands(3, dtype) * np.array([7, 8, 9], dtype), opacity])
    report = xaccel("minmax", save(colour, photometric="rgb", extrasamples=[alpha]))
    assert [channel["max"] for channel in report["channels"]] == [9, 8, 7]


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "u4"])
def test_min_is_white(xaccel, save, dtype):
    white = ~np.zeros((), dtype)
    name = save(np.where(MASK, ~white, white), photometric="miniswhite")
    assert np.array_equal(result(xaccel, "label", name), LABELS)


@pytest.mark.parametrize("bits", [2, 4, 10, 12])
def test_packed_samples_keep_their_values(xaccel, save, tmp_path, bits):
    values = np.random.default_rng(bits).integers(0, 1 << bits, (9, 13))
    digits = values[..., None] >> np.arange(bits)[::-1] & 1
    with tifffile.TiffFile(
        tmp_path / save(np.packbits(digits.reshape(9, -1), 1)), mode="r+b"
    ) as file:
        file.pages[0].tags["ImageWidth"].overwrite(13)
        file.pages[0].tags["BitsPerSample"].overwrite(bits)
    assert np.array_equal(greys(xaccel, "in.tif"), values)
    result(xaccel, "superpixels", "in.tif", "--stats", "packed.csv")
    filled = (values << 8 - bits).astype("u1") if bits < 8 else (values << 16 - bits).astype("u2")
    result(xaccel, "superpixels", save(filled), "--stats", "filled.csv")
    assert (tmp_path / "packed.csv").read_text() == (tmp_path / "filled.csv").read_text()


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("tile", [None, (32, 32)])
def test_a_page_is_turned_as_viewers_show_it(xaccel, save, orientation, tile):
    image = Image.fromarray(LABELS.astype("u1"))
    name = save(np.asarray(image), tile=tile, extratags=[(274, "H", 1, orientation)])
    image.getexif()[274] = orientation
    assert np.array_equal(greys(xaccel, name), ImageOps.exif_transpose(image))


@pytest.mark.parametrize(
    ("mode", "compression"), [("YCbCr", "jpeg"), ("RGB", "tiff_lzw"), ("CMYK", None)]
)
def test_photographs(xaccel, tmp_path, mode, compression):
    image = Image.new("RGB", (40, 30), (200, 100, 50)).convert(mode)
    image.save(tmp_path / "in.tif", compression=compression)
    channels = xaccel("minmax", "in.tif")["channels"]
    assert [channel["max"] for channel in channels] == pytest.approx([50, 100, 200], abs=2)


@pytest.mark.parametrize(
    ("dtype", "base"), [("u4", 3 * 10**9), ("i8", 2**60), ("u8", 2**64 - 9999)]
)
def test_wide_ids_stay_the_callers(xaccel, save, tmp_path, dtype, base):
    ids = np.where(MASK, LABELS.astype(dtype) + np.array(base, dtype), np.zeros((), dtype))
    name = save(ids)
    assert np.array_equal(result(xaccel, "label", name, "--by-value"), LABELS)
    without = result(xaccel, "label", name, "--background", base + 2)
    assert np.array_equal(without > 0, LABELS != 2)
    assert result(xaccel, "label", name, "--background", 77).all()

    kept = result(xaccel, "clean", name, "--min-area", 4, "--stats", "t.csv", "--columns", "area")
    areas = np.bincount(LABELS.ravel())
    assert kept.dtype == dtype and np.array_equal(kept, ids * (areas >= 4)[LABELS])
    rows = [f"{base + i},{areas[i]}" for i in range(1, COUNT + 1) if areas[i] >= 4]
    assert (tmp_path / "t.csv").read_text().split() == ["label,area", *rows]
    assert np.array_equal(result(xaccel, "clean", name, "--renumber"), LABELS)
    assert np.array_equal(result(xaccel, "watershed", name, "--markers", name)[MASK], ids[MASK])
    assert "name a .tif" in xaccel.fails("clean", name, "--min-area", 0, "-o", "out.png")


def test_wide_intensities_and_negative_ids(xaccel, save, tmp_path):
    values = save(MASK * -(2**40), "values.tif")
    options = "--stats", "t.csv", "--intensity", values
    assert np.array_equal(result(xaccel, "label", values, "--by-value", *options), LABELS)
    assert set(np.loadtxt(tmp_path / "t.csv", delimiter=",", skiprows=1)[:, -1]) == {-(2**40)}
    assert "negative id" in xaccel.fails("measure", values, "-o", "t.csv")


@pytest.mark.parametrize("name", ["in.png", "in.tif"])
@pytest.mark.parametrize("options", [{}, {"bits": 2, "transparency": 0}])
def test_a_palette_gives_colours_or_indices(xaccel, tmp_path, name, options):
    classes = np.where(MASK, 1 + LABELS % 3, 0).astype("u1")
    image = Image.fromarray(classes, "P")
    image.putpalette([68, 1, 84, 49, 104, 142, 49, 104, 142, 0, 0, 0])
    image.save(tmp_path / name, **options)
    image.save(tmp_path / "in.bmp")
    indices = "--min-area", 0, "--palette", "indices"
    assert np.array_equal(result(xaccel, "clean", name, *indices), classes)
    assert np.array_equal(greys(xaccel, name), np.take([0x440154, 0x31688E, 0x31688E, 0], classes))
    assert xaccel("minmax", name, "--palette", "indices")["max"] == 3
    table = "--columns", "intensity_max", "--intensity", name, "--palette", "indices"
    xaccel("measure", name, "-o", "t.csv", *table)
    assert (tmp_path / "t.csv").read_text().split()[1] == "1,49,104,142"
    assert "PNG or a TIFF" in xaccel.fails("clean", "in.bmp", "-o", "out.tif", *indices)


def test_overviews_and_masks_are_not_pages(xaccel, tmp_path):
    with tifffile.TiffWriter(tmp_path / "in.tif") as file:
        file.write(MASK[::9, ::9].astype("u1"), subfiletype=1)
        file.write(MASK.astype("u1"), tile=(32, 32))
        file.write(MASK[::2, ::2].astype("u1"))
        file.write(MASK[::2, ::2].astype("u1"), subfiletype=1)
        file.write(MASK, photometric="mask", subfiletype=4)
    assert np.array_equal(result(xaccel, "label", "in.tif"), LABELS)


def test_a_sparse_file_has_zeros_where_it_leaves_out_a_tile(xaccel, save):
    def sparse(*tags):
        tiles = iter([np.ones((16, 16), "u1"), None, None])
        return save(tiles, shape=(16, 48), dtype="u1", tile=(16, 16), extratags=tags)

    assert np.array_equal(greys(xaccel, sparse()), np.tile(np.repeat([1, 0, 0], 16), (16, 1)))
    assert "SPARSE_OK" in xaccel.fails("minmax", sparse((42113, "s", 0, "255")))


@pytest.mark.parametrize(("mode", "compression"), [("1", "group4"), ("L", "jpeg")])
def test_a_strip_whose_data_ends_early_is_refused(xaccel, tmp_path, mode, compression):
    Image.fromarray(MASK).convert(mode).save(tmp_path / "in.tif", compression=compression)
    with tifffile.TiffFile(tmp_path / "in.tif", mode="r+b") as file:
        file.pages[0].tags["StripByteCounts"].overwrite(file.pages[0].databytecounts[0] // 2)
    assert "cut off" in xaccel.fails("minmax", "in.tif")


def test_the_extra_channels_of_photoshop_are_alpha(xaccel, save):
    image = np.dstack([MASK, np.ones_like(MASK)]).astype("u1")
    name = save(image, planarconfig="contig", extratags=[(34377, "B", 4, b"8BIM")])
    assert np.array_equal(result(xaccel, "label", name), LABELS)


def test_three_bands_are_a_photograph_in_rgb(xaccel, save, tmp_path):
    for kind in "rgb", "minisblack":
        name = save(bands(3, "u1") * 200, photometric=kind, planarconfig="contig")
        result(xaccel, "superpixels", name, "--stats", f"{kind}.csv")
    assert (tmp_path / "rgb.csv").read_text() == (tmp_path / "minisblack.csv").read_text()


POSITION = {
    33550: ("d", (30.0, 30.0, 0.0)),
    33922: ("d", (0.0, 0.0, 0.0, 440720.5, 3751320.25, 0.0)),
    34735: ("H", (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 26711)),
    34736: ("d", (6378206.4, 294.978698)),
    34737: ("s", "NAD27 / UTM zone 11N|"),
}
GEOTIFF = [(tag, kind, len(value), value) for tag, (kind, value) in POSITION.items()]


@pytest.mark.parametrize("subcommand", ["label", "distance", "split", "superpixels"])
def test_a_position_carries_over_to_a_compressed_result(xaccel, save, tmp_path, subcommand):
    name = save(MASK.astype("u1").repeat(4, 0), extratags=GEOTIFF, byteorder=">")
    found = result(xaccel, subcommand, name, "--preview", "preview.tif")
    assert (tmp_path / "out.tif").stat().st_size < found.nbytes / 2
    for output in "out.tif", "preview.tif":
        with tifffile.TiffFile(tmp_path / output) as file:
            assert {tag: file.pages[0].tags[tag].value for tag in POSITION} == {
                tag: value for tag, (_, value) in POSITION.items()
            }
            assert not file.is_bigtiff


@pytest.mark.skipif("XACCEL_TEST_FULL" not in os.environ, reason="it takes 12 GB of memory")
def test_a_result_past_4_gib_is_a_bigtiff(xaccel, tmp_path):
    mask = np.zeros((33_000, 33_000), "u1")
    mask[0, 0] = mask[-1, -1] = 1
    tifffile.imwrite(tmp_path / "huge.tif", mask, compression="zlib")
    xaccel("distance", "huge.tif", "--device", "cpu", "-o", "out.tif")
    with tifffile.TiffFile(tmp_path / "out.tif") as file:
        assert file.is_bigtiff
        distances = file.asarray()
    assert distances.nbytes > 2**32 and distances[0, 0] == distances[-1, -1] == 1
    assert np.count_nonzero(distances) == 2


PLANAR = {"photometric": "rgb", "planarconfig": "separate"}
FOUR_BANDS = {"photometric": "rgb", "extratags": GEOTIFF}


@pytest.mark.parametrize(
    ("array", "options", "warning"),
    [
        (bands(3, "u1").T, PLANAR, "3 planes are slices"),
        (bands(4, "u2").T, PLANAR, "4 planes are slices"),
        (bands(3, "u1").T, PLANAR | {"metadata": {"axes": "SYX"}}, None),
        (bands(3, "u1"), {"photometric": "rgb"}, None),
        (MASK, {"photometric": None}, "False is read as set"),
        (MASK, {"photometric": "miniswhite", "metadata": None}, None),
        (bands(4, "u1"), FOUR_BANDS | {"extrasamples": ["unspecified"]}, "fourth band"),
        (bands(4, "u1"), FOUR_BANDS | {"extrasamples": ["unassalpha"]}, None),
        (bands(4, "u1"), {"photometric": "rgb", "extrasamples": ["unspecified"]}, "fourth band"),
        (bands(4, "u1"), {"photometric": "rgb", "extrasamples": ["assocalpha"]}, None),
        (LABELS, {"extratags": [(42113, "s", 0, "-9999")]}, "nodata value, -9999,"),
        (LABELS, {"extratags": [(42113, "s", 0, "0")]}, None),
    ],
)
def test_a_file_that_may_mean_something_else_gets_a_warning(xaccel, save, array, options, warning):
    done = xaccel.start("xaccel", "minmax", save(array, **options))
    assert done.returncode == 0
    assert warning in done.stderr and "in.tif" in done.stderr if warning else not done.stderr


def test_a_preview_is_alike_in_either_format(xaccel, save, tmp_path):
    for name in "p.png", "p.tif":
        result(xaccel, "label", save(MASK * 1.0), "--preview", name)
    assert np.array_equal(Image.open(tmp_path / "p.png"), Image.open(tmp_path / "p.tif"))


def test_unfit_files_are_refused_with_the_cause(xaccel, save, tmp_path):
    assert "complex" in xaccel.fails("minmax", save(MASK * 1j))
    for tag, value, words in ("Compression", 34712, "compression"), ("ImageWidth", 2**31, "limit"):
        with tifffile.TiffFile(tmp_path / save(LABELS), mode="r+b") as file:
            file.pages[0].tags[tag].overwrite(value)
        assert words in xaccel.fails("minmax", "in.tif")
    (tmp_path / "in.tif").write_bytes(b"II*\0" + struct.pack("<I", 1 << 30))
    assert "cut off" in xaccel.fails("minmax", "in.tif")
