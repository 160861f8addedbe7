"""xaccel distance, against SciPy."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage


def save(xaccel, mask):
    Image.fromarray(mask.astype(np.uint8) * 255).save(xaccel.folder / "mask.png")
    return mask


@pytest.fixture
def mask(xaccel):
    """Blobs, of either colour."""
    return save(
        xaccel, ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(75, 101)), 5) > 0
    )


def distances(xaccel, *options):
    xaccel("distance", "mask.png", "-o", "out.tif", *options)
    found = tifffile.imread(xaccel.folder / "out.tif")
    assert found.dtype == np.float32
    return found


def edt(mask, **options):
    return ndimage.distance_transform_edt(mask, **options).astype(np.float32)


@pytest.mark.parametrize("method", ["auto", "brute_force"])
def test_either_polarity_equals_scipy(xaccel, mask, device, method):
    options = ["--device", device, "--method", method]
    assert np.array_equal(distances(xaccel, *options), edt(mask))
    assert np.array_equal(distances(xaccel, *options, "--to", "nonzero"), edt(~mask))


def test_signed(xaccel, mask):
    assert np.array_equal(distances(xaccel, "--signed"), edt(mask) - edt(~mask))


def test_spacing_is_x_then_y(xaccel, mask):
    assert np.array_equal(distances(xaccel, "--spacing", "0.5,1"), edt(mask, sampling=(1, 0.5)))


@pytest.mark.parametrize("ours, theirs", [("l1", "taxicab"), ("chessboard", "chessboard")])
def test_other_metrics(xaccel, mask, ours, theirs):
    assert np.array_equal(
        distances(xaccel, "--metric", ours), ndimage.distance_transform_cdt(mask, theirs)
    )


def test_max_distance(xaccel, mask):
    expected = np.where(edt(mask) <= 5, edt(mask), np.inf)
    assert np.array_equal(distances(xaccel, "--max-distance", 5), expected)


def test_border_is_a_frame_of_sites(xaccel, mask, device):
    expected = edt(np.pad(mask, 1))[1:-1, 1:-1]
    assert not np.array_equal(expected, edt(mask))
    assert np.array_equal(distances(xaccel, "--device", device, "--border"), expected)


# Black, and three colours that touch. Two of them would be the same grey.
COLOURS = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 0), (200, 9, 9)], np.uint8)


@pytest.mark.parametrize(
    "palette",
    [np.uint8([0, 1, 2, 3]), np.uint16([0, 256, 257, 65535]), np.float32([0, -1, 1, 7]), COLOURS],
    ids=["uint8", "uint16", "float32", "colour"],
)
def test_to_other_reads_by_value(xaccel, device, palette):
    ids = np.random.default_rng(2).integers(0, 4, (5, 7)).repeat(6, 0).repeat(5, 1)
    tifffile.imwrite(xaccel.folder / "ids.tif", palette[ids])
    for frame, flags in enumerate([[], ["--border"]]):
        xaccel("distance", "ids.tif", "-o", "out.tif", "--device", device, "--to", "other", *flags)
        expected = sum(edt(np.pad(ids == each, frame)) for each in (1, 2, 3))
        found = tifffile.imread(xaccel.folder / "out.tif")
        assert np.array_equal(np.pad(found, frame), expected)


def test_to_other_refuses_fractions(xaccel):
    tifffile.imwrite(xaccel.folder / "ids.tif", np.full((5, 7), 0.5, np.float32))
    assert "whole numbers" in xaccel.fails("distance", "ids.tif", "-o", "out.tif", "--to", "other")


def test_nearest_is_the_first_of_the_nearest(xaccel, mask):
    distances(xaccel, "--nearest", "nearest.tif")
    ys, xs = np.nonzero(~mask)
    y, x = np.indices(mask.shape, dtype=np.int32)[..., None]
    first = np.argmin((y - ys) ** 2 + (x - xs) ** 2, axis=-1)
    assert np.array_equal(tifffile.imread(xaccel.folder / "nearest.tif"), (ys * 101 + xs)[first])


def preview(xaccel):
    distances(xaccel, "--preview", "preview.png")
    return np.asarray(Image.open(xaccel.folder / "preview.png"))


def test_preview_scales_to_the_largest_distance(xaccel, mask):
    assert np.array_equal(preview(xaccel), np.floor(np.float32(255) * edt(mask) / edt(mask).max()))


@pytest.mark.parametrize("value, distance, grey", [(True, np.inf, 255), (False, 0, 0)])
def test_no_sites_or_only_sites(xaccel, value, distance, grey):
    save(xaccel, np.full((9, 40), value))
    assert (distances(xaccel) == distance).all()
    assert (preview(xaccel) == grey).all()


@pytest.mark.usefixtures("mask")
def test_refusals_write_nothing(xaccel):
    start = ["distance", "mask.png", "-o"]
    assert ".tif" in xaccel.fails(*start, "out.png")
    assert "Euclidean" in xaccel.fails(*start, "out.tif", "--spacing", "2,1", "--metric", "l1")
    assert ".tif" in xaccel.fails(*start, "out.tif", "--max-distance", 1, "--nearest", "sites.png")
    for option, value in [
        ("--to", "one"),
        ("--spacing", "0,1"),
        ("--spacing", "1,0"),
        ("--spacing", "2"),
        ("--max-distance", "-1"),
    ]:
        assert option in xaccel.fails(*start, "out.tif", option, value, status=2)
    assert [path.name for path in xaccel.folder.iterdir()] == ["mask.png"]


def test_the_inscribed_circle_ignores_pinholes(xaccel):
    y, x = np.indices((120, 200))
    shapes = (np.hypot(x - 130, y - 55) < 40) | (np.hypot(x - 10, y - 60) < 50)
    shapes[50:52, 125:127] = False
    save(xaccel, shapes)
    assert xaccel.sample("gpu_inscribed_circle", "mask.png") == "centre (130, 55), radius 40.00\n"
