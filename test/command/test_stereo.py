"""`xaccel stereo` and the point cloud sample."""

import numpy as np
import pytest
import tifffile
from PIL import Image

PAIR = ("stereo", "left.png", "right.png")


def write_wall(folder, disparity, width=160):
    texture = np.random.default_rng(0).integers(100, 140, (48, width + 800), np.uint8)
    Image.fromarray(texture[:, 400 : 400 + width]).save(folder / "left.png")
    Image.fromarray(texture[:, 400 + disparity :][:, :width]).save(folder / "right.png")


def read(path):
    return np.asarray(Image.open(path))


def inside(image, disparity):
    """The columns where a wall's disparity is exact; test/stereo/scenes.h says why."""
    return image[:, max(disparity, 0) + 10 : image.shape[1] + min(disparity, 0) - 10]


def test_confidence_and_preview(xaccel, device, tmp_path):
    write_wall(tmp_path, 5)
    extras = ("--confidence", "c.png", "--preview", "p.png", "--device", device)
    assert xaccel(*PAIR, "-o", "d.tif", "--disparities", 16, *extras)["device"] == device
    assert (inside(read(tmp_path / "c.png"), 5) >= 192).all()
    assert read(tmp_path / "p.png").shape == (48, 160, 3)


@pytest.mark.parametrize(("disparity", "stored"), [(5, 5 * 256), (0, 1)])
def test_png_keeps_0_for_none(xaccel, tmp_path, disparity, stored):
    write_wall(tmp_path, disparity)
    xaccel(*PAIR, "-o", "d.png", "--disparities", 16, "--check", "mark")
    result = read(tmp_path / "d.png")
    assert (inside(result, disparity) == stored).all()
    assert (result[:, : max(disparity - 2, 0)] == 0).all()


@pytest.mark.parametrize(("disparity", "minimum"), [(-6, -16), (300, 0)])
def test_what_png_cannot_hold_goes_to_tif(xaccel, tmp_path, disparity, minimum):
    write_wall(tmp_path, disparity, width=500)
    search = ("--disparities", 320, "--min-disparity", minimum)
    assert ".tif" in xaccel.fails(*PAIR, "-o", "d.png", *search)
    assert not (tmp_path / "d.png").exists()
    xaccel(*PAIR, "-o", "d.tif", *search)
    assert (inside(tifffile.imread(tmp_path / "d.tif"), disparity) == disparity).all()


def test_grey_beside_colour(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    Image.open(tmp_path / "right.png").convert("RGBA").save(tmp_path / "right.png")
    xaccel(*PAIR, "-o", "d.tif", "--disparities", 16, "--cost", "absolute-difference")
    assert (tifffile.imread(tmp_path / "d.tif") == 5).all()


def test_masks(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    columns = np.broadcast_to(np.arange(160), (48, 160))
    Image.fromarray(columns >= 20).save(tmp_path / "l.png")
    Image.fromarray(columns < 100).save(tmp_path / "r.png")
    search = (*PAIR, "-o", "d.tif", "--disparities", 16, "--mask", "l.png", "--right-mask", "r.png")
    xaccel(*search)
    assert (tifffile.imread(tmp_path / "d.tif").round() == np.where(columns < 20, -1, 5)).all()
    xaccel(*search, "--check", "mark")
    assert (tifffile.imread(tmp_path / "d.tif")[:, 115:] == -1).all()
    Image.new("L", (10, 10)).save(tmp_path / "r.png")
    assert "r.png: must be 160x48" in xaccel.fails(*search)


def test_speckles(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    search = (*PAIR, "-o", "d.tif", "--disparities", 16, "--speckle-size", 160 * 48)
    assert "needs --check mark" in xaccel.fails(*search, status=2)
    xaccel(*search, "--check", "mark")
    assert (tifffile.imread(tmp_path / "d.tif") == -1).all()


def test_refusals(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    assert "--disparities" in xaccel.fails(*PAIR, "-o", "d.tif", status=2)
    assert "1024" in xaccel.fails(*PAIR, "-o", "d.tif", "--disparities", 1025, status=2)
    Image.new("L", (10, 10)).save(tmp_path / "right.png")
    assert "right.png: must be 160x48" in xaccel.fails(*PAIR, "-o", "d.tif", "--disparities", 16)


@pytest.mark.parametrize("culprit", ["left.png", "right.png"])
def test_samples_of_another_type_are_named(xaccel, tmp_path, culprit):
    write_wall(tmp_path, 5)
    tifffile.imwrite(tmp_path / culprit, np.zeros((48, 160), np.float32))
    assert f"{culprit}: its samples" in xaccel.fails(*PAIR, "-o", "d.tif", "--disparities", 16)


def test_point_cloud_sample(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    xaccel.sample("stereo_point_cloud", "left.png", "right.png", 500, 0.1, "d.png", "cloud.ply")
    header, body = (tmp_path / "cloud.ply").read_text().split("end_header\n")
    points = np.loadtxt(body.splitlines())
    assert f"element vertex {len(points)}\n" in header
    exact = np.isclose(points[:, 2], 500 * 0.1 / 5)
    assert exact.sum() >= inside(np.empty((48, 160)), 5).size
    assert np.abs(500 * 0.1 / points[:, 2] - 5).max() <= 0.5
    assert read(tmp_path / "d.png").shape == (48, 160, 3)
