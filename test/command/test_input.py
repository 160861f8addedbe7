"""How the command reads its inputs, however they were saved and named."""

import os
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

MASK = np.random.default_rng(1).random((23, 37)) < 0.3
LABELS, COUNT = ndimage.label(MASK, np.ones((3, 3)))
BYTES = MASK.astype(np.uint8)
WORDS = MASK.astype(np.uint16)
NONE, OPAQUE = 0 * BYTES, 0 * BYTES + 255
MEMORY_CAP = ("prlimit", f"--as={4 << 30}")


def pillow(array, kind="PNG", **options):
    return lambda path: Image.fromarray(array).save(path, kind, **options)


def tiff(array, **options):
    photometric = "rgb" if array.ndim == 3 else "minisblack"
    return lambda path: tifffile.imwrite(path, array, photometric=photometric, **options)


def palette(kind, **options):
    def write(path):
        image = Image.fromarray(1 - BYTES).convert("P")
        image.putpalette([200, 0, 0, 0, 0, 0])
        image.save(path, kind, **options)

    return write


def ascii_pgm(top, newline, gap=" "):
    rows = [gap.join(map(str, row)) for row in MASK * top]
    lines = ["P2", "# a mask", "37 23", "# its largest value", str(top), "# its rows", *rows, ""]
    return lambda path: path.write_bytes(newline.join(lines).encode())


WRITERS = {
    "1-bit": pillow(MASK),
    "0 and 1": pillow(BYTES),
    "0 and 255": pillow(BYTES * 255),
    "16-bit 0 and 1": pillow(WORDS),
    "16-bit 0 and 256": pillow(WORDS * 256),
    "RGB": pillow(np.dstack([BYTES * 255] * 3)),
    "faint blue": pillow(np.dstack([NONE, NONE, BYTES])),
    "opaque RGBA": pillow(np.dstack([BYTES, BYTES, BYTES, OPAQUE])),
    "opaque grey and alpha": pillow(np.dstack([BYTES, OPAQUE])),
    "palette": palette("PNG"),
    "palette with transparency": palette("PNG", transparency=1),
    "palette BMP": palette("BMP"),
    "palette TIFF": palette("TIFF"),
    "1-bit BMP": pillow(MASK, "BMP"),
    "1-bit TIFF": pillow(MASK, "TIFF"),
    "1-bit fax TIFF": pillow(MASK, "TIFF", compression="group4"),
    "opaque RGBA TIFF": tiff(np.dstack([BYTES, NONE, NONE, OPAQUE])),
    "big-endian 16-bit TIFF": tiff(WORDS, byteorder=">"),
    "tiled 16-bit RGB TIFF": tiff(np.dstack([WORDS] * 3), tile=(16, 16)),
    "opaque 16-bit RGBA TIFF": tiff(np.dstack([WORDS] * 3 + [0 * WORDS + 65535])),
    "32-bit TIFF": tiff(MASK * np.int32(65536)),
    "float TIFF": tiff(MASK.astype(np.float32)),
    "negative float TIFF": tiff(MASK * np.float32(-0.25)),
    "float RGB TIFF": tiff(np.dstack([MASK * np.float32(0.25)] * 3)),
    "double TIFF": tiff(MASK * 1e-300),
    "PBM": pillow(MASK, "PPM"),
    "PGM": pillow(BYTES, "PPM"),
    "ASCII PGM": ascii_pgm(255, "\n", "\t"),
    "ASCII PGM with CRLF": ascii_pgm(1, "\r\n"),
    "16-bit ASCII PGM with CRLF": ascii_pgm(65535, "\r\n"),
}


def labels_of(xaccel, name):
    assert xaccel("label", "-o", "labels.TIF", "--", name)["count"] == COUNT
    return tifffile.imread(xaccel.folder / "labels.TIF")


@pytest.mark.parametrize("kind", WRITERS)
def test_a_mask_gives_one_answer_however_it_was_saved(xaccel, tmp_path, kind):
    WRITERS[kind](tmp_path / "mask")
    assert np.array_equal(labels_of(xaccel, "mask"), LABELS)


@pytest.mark.parametrize("kind", ["16-bit 0 and 256", "palette", "float TIFF"])
def test_every_subcommand_reads_a_mask_alike(xaccel, tmp_path, kind):
    WRITERS[kind](tmp_path / "mask")
    ramp = np.arange(MASK.size, dtype=np.uint16).reshape(MASK.shape)
    pillow(ramp)(tmp_path / "ramp.png")
    assert xaccel("minmax", "ramp.png", "--mask", "mask")["max"] == ramp[MASK].max()
    assert xaccel("label", "mask", "-o", "out.tif", "--by-value")["count"] == COUNT
    xaccel("distance", "mask", "-o", "out.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "out.tif") > 0, MASK)
    xaccel("superpixels", "ramp.png", "-o", "out.tif", "--mask", "mask")
    assert np.array_equal(tifffile.imread(tmp_path / "out.tif") >= 0, MASK)


NAMES = {
    "wrong extension": "mask.jpg",
    "punctuation": 'maské "1", 100%d [a,b] $HOME *.dat',
    "Latin-1": os.fsdecode(b"mask\xe9\xff.png"),
    "newline": "two\nlines.png",
    "dash": "-mask.png",
    "option": "--json",
    "subcommand": "info",
    "spaces": " mask.png ",
    "longest": "m" * 255,
}


@pytest.mark.parametrize("kind", NAMES)
def test_a_mask_is_read_under_any_name(xaccel, tmp_path, kind):
    name = NAMES[kind]
    assert f"xaccel: {name}: No such file" in xaccel.fails("minmax", "--", name)
    pillow(MASK)(tmp_path / name)
    assert np.array_equal(labels_of(xaccel, name), LABELS)


def refusal(xaccel, name, **options):
    """The message for an input that must fail, and leave an earlier output as it was."""
    (xaccel.folder / "out.tif").write_text("earlier")
    message = xaccel.fails("label", name, "-o", "out.tif", **options)
    assert (xaccel.folder / "out.tif").read_text() == "earlier"
    assert f"xaccel: {name}: " in message
    return message


LARGE = np.tile(BYTES * 255, (8, 8))
CUT = {
    "PNG": pillow(LARGE),
    "JPEG": pillow(LARGE, "JPEG"),
    "progressive JPEG": pillow(LARGE, "JPEG", progressive=True),
    "BMP": pillow(LARGE, "BMP"),
    "PGM": pillow(LARGE, "PPM"),
    "ASCII PGM": WRITERS["ASCII PGM"],
    "TIFF": tiff(LARGE),
    "TIFF in strips": tiff(LARGE, rowsperstrip=8),
    "tiled TIFF": tiff(LARGE, tile=(32, 32)),
    "compressed TIFF": tiff(LARGE, compression="zlib", rowsperstrip=8),
    "1-bit TIFF": pillow(LARGE > 0, "TIFF"),
    "float TIFF": tiff(np.float32(LARGE)),
}


@pytest.mark.parametrize("kind", CUT)
def test_a_file_that_is_cut_off_is_refused(xaccel, tmp_path, kind):
    CUT[kind](tmp_path / "cut")
    whole = (tmp_path / "cut").read_bytes()
    for length in 0, 9, len(whole) // 2, len(whole) - 40:
        (tmp_path / "cut").write_bytes(whole[:length])
        assert "cut off" in refusal(xaccel, "cut")


def test_a_jpeg_whose_data_ends_early_is_refused(xaccel, tmp_path):
    CUT["JPEG"](tmp_path / "short")
    whole = (tmp_path / "short").read_bytes()
    assert xaccel("minmax", "short")["max"] == 255
    height = whole.index(b"\xff\xc0") + 5
    taller = whole[:height] + struct.pack(">H", 2 * len(LARGE)) + whole[height + 2 :]
    for damaged in taller, whole[: len(whole) // 2] + whole[-2:]:
        (tmp_path / "short").write_bytes(damaged)
        assert "cut off" in refusal(xaccel, "short")


def test_what_is_no_image_is_refused(xaccel, tmp_path):
    (tmp_path / "text.png").write_text("label,area\n")
    (tmp_path / "folder.png").mkdir()
    os.mkfifo(tmp_path / "pipe.png")
    assert "not an image" in refusal(xaccel, "text.png")
    assert "not a regular file" in refusal(xaccel, "folder.png")
    assert "not a regular file" in refusal(xaccel, "pipe.png")


def png_header(width, height, bits, color_type):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, bits, color_type, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(999)))


@pytest.mark.parametrize(
    "header, words",
    [
        (b"P5 100000 100000 255 ", "OPENCV_IO_MAX_IMAGE_PIXELS"),
        (b"P5 2000000 1 255 ", "size limit"),
        (png_header(100000, 100000, 8, 0), "size limit"),
        (png_header(32000, 32000, 16, 2), "out of memory"),
    ],
    ids=["pixels", "width", "PNG", "memory"],
)
def test_a_huge_image_is_refused_under_a_memory_cap(xaccel, tmp_path, header, words):
    (tmp_path / "huge").write_bytes(header)
    assert words in refusal(xaccel, "huge", before=MEMORY_CAP)


@pytest.mark.parametrize(
    "size, arguments",
    [
        ((65536, 2), "superpixels in.png"),
        ((131073, 2), "stereo in.png in.png --disparities 16"),
        ((2049, 2048), "distance in.png --method brute_force"),
    ],
)
def test_an_operation_names_its_own_limit(xaccel, tmp_path, size, arguments):
    Image.new("L", size).save(tmp_path / "in.png")
    message = xaccel.fails(*arguments.split(), "-o", "out.tif", before=MEMORY_CAP)
    assert "xaccel: in.png: " in message and "past the limit" in message
