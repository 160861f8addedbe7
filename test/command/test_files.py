"""What the subcommands share: reading masks, writing whole files, usage and devices."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

MASK = np.random.default_rng(1).random((23, 37)) < 0.3
LABELS, COUNT = ndimage.label(MASK, np.ones((3, 3)))
BYTES = MASK.astype(np.uint8)


def png(array):
    return lambda path: Image.fromarray(array).save(path, "PNG")


def palette(path):
    image = Image.fromarray(1 - BYTES).convert("P")
    image.putpalette([200, 0, 0, 0, 0, 0])
    image.save(path, "PNG")


def ascii_pgm(path):
    rows = [" ".join(map(str, row)) for row in BYTES]
    path.write_bytes("\r\n".join(["P2", "# a mask", "37 23", "1", *rows, ""]).encode())


WRITERS = {
    "1-bit": png(MASK),
    "0 and 1": png(BYTES),
    "0 and 255": png(BYTES * 255),
    "16-bit 0 and 1": png(MASK.astype(np.uint16)),
    "16-bit 0 and 256": png(MASK.astype(np.uint16) * 256),
    "faint blue": png(np.dstack([0 * BYTES, 0 * BYTES, BYTES])),
    "opaque RGBA": png(np.dstack([BYTES, BYTES, BYTES, 0 * BYTES + 255])),
    "opaque grey and alpha": png(np.dstack([BYTES, 0 * BYTES + 255])),
    "palette": palette,
    "float TIFF": lambda path: tifffile.imwrite(path, MASK * np.float32(-0.25)),
    "float RGB TIFF": lambda path: tifffile.imwrite(path, np.dstack([MASK * np.float32(0.25)] * 3)),
    "32-bit TIFF": lambda path: tifffile.imwrite(path, MASK * np.int32(65536)),
    "ASCII PGM": ascii_pgm,
}


@pytest.fixture
def mask(tmp_path):
    png(MASK)(tmp_path / "mask.png")
    return "mask.png"


@pytest.mark.parametrize("kind", WRITERS)
def test_a_mask_is_read_however_it_was_saved(xaccel, tmp_path, kind):
    name = 'maské "1", 100%.dat'
    WRITERS[kind](tmp_path / name)
    assert xaccel("label", name, "-o", "labels.TIF")["count"] == COUNT
    assert np.array_equal(tifffile.imread(tmp_path / "labels.TIF"), LABELS)


@pytest.mark.parametrize("extension", ["png", "jpg", "tif", "pgm"])
@pytest.mark.parametrize("share", [0, 0.7])
def test_a_cut_off_file_is_named(xaccel, tmp_path, extension, share):
    path = tmp_path / f"cut.{extension}"
    Image.fromarray(np.tile(BYTES * 255, (8, 8))).save(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert f"xaccel: {path.name}: " in xaccel.fails("label", path.name, "-o", "out.tif")
    assert not (tmp_path / "out.tif").exists()


def test_missing_and_oversized_files_are_named(xaccel, tmp_path):
    assert "absent.png: No such file" in xaccel.fails("minmax", "absent.png")
    (tmp_path / "huge.pgm").write_bytes(b"P5 100000 100000 255 ")
    assert "xaccel: huge.pgm: " in xaccel.fails("minmax", "huge.pgm")


@pytest.mark.parametrize("preview", ["no/such/folder.png", "picture.unknown", "out.tif"])
def test_one_failed_output_leaves_all_as_it_was(xaccel, tmp_path, mask, preview):
    (tmp_path / "out.tif").write_text("earlier")
    assert preview in xaccel.fails("label", mask, "-o", "out.tif", "--preview", preview)
    assert (tmp_path / "out.tif").read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {mask, "out.tif"}


def test_an_output_is_written_through_a_link(xaccel, tmp_path, mask):
    (tmp_path / "real.tif").write_text("earlier")
    (tmp_path / "link.tif").symlink_to("real.tif")
    xaccel("label", mask, "-o", "link.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "real.tif"), LABELS)


@pytest.mark.parametrize(
    "arguments", [[], ["blur"], ["label", "mask.png"], ["minmax", "mask.png", "--device", "tpu"]]
)
def test_wrong_usage_exits_with_2(xaccel, arguments):
    assert "--help" in xaccel.fails(*arguments, status=2)


@pytest.mark.parametrize("name", ["cpu", "cuda", "opencl"])
def test_a_device_runs_or_says_why_not(xaccel, mask, name):
    found = xaccel("info")[name]
    if found["available"]:
        assert xaccel("minmax", mask, "--device", name)["device"] == name
    else:
        assert found["reason"] in xaccel.fails("minmax", mask, "--device", name)
