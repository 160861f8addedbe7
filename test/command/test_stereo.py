"""`xaccel stereo` and the point cloud sample."""

import numpy as np
import pytest
import tifffile
from PIL import Image
from skimage import data

PAIR = ("stereo", "left.png", "right.png")


def write_wall(folder, disparity, width=160):
    texture = np.random.default_rng(0).integers(100, 140, (48, width + 800), np.uint8)
    Image.fromarray(texture[:, 400 : 400 + width]).save(folder / "left.png")
    Image.fromarray(texture[:, 400 + disparity :][:, :width]).save(folder / "right.png")


def read(path):
    return np.asarray(Image.open(path))


def test_a_photographed_scene(xaccel, device, tmp_path):
    left, right, truth = data.stereo_motorcycle()
    Image.fromarray(left).save(tmp_path / "left.png")
    Image.fromarray(right).save(tmp_path / "right.png")
    extras = ("--confidence", "c.png", "--preview", "p.png", "--device", device)
    assert xaccel(*PAIR, "-o", "d.tif", "--disparities", 64, *extras)["device"] == device
    known = np.isfinite(truth)
    wrong = np.abs(tifffile.imread(tmp_path / "d.tif") - truth)[known] > 1
    trusted = read(tmp_path / "c.png")[known] >= 192
    assert wrong.mean() < 0.11
    assert trusted.mean() > 0.6 and wrong[trusted].mean() < 0.03
    assert read(tmp_path / "p.png").shape == left.shape


@pytest.mark.parametrize(("disparity", "stored"), [(5, 5 * 256), (0, 1)])
def test_png_keeps_0_for_none(xaccel, tmp_path, disparity, stored):
    write_wall(tmp_path, disparity)
    xaccel(*PAIR, "-o", "d.png", "--disparities", 16, "--check", "mark")
    result = read(tmp_path / "d.png")
    assert np.median(result) == stored
    assert (result[:, : max(disparity - 2, 0)] == 0).all()


@pytest.mark.parametrize(("disparity", "minimum"), [(-6, -16), (300, 0)])
def test_what_png_cannot_hold_goes_to_tif(xaccel, tmp_path, disparity, minimum):
    write_wall(tmp_path, disparity, width=500)
    search = ("--disparities", 320, "--min-disparity", minimum)
    assert ".tif" in xaccel.fails(*PAIR, "-o", "d.png", *search)
    assert not (tmp_path / "d.png").exists()
    xaccel(*PAIR, "-o", "d.tif", *search)
    assert np.median(tifffile.imread(tmp_path / "d.tif")) == disparity


def test_grey_beside_colour(xaccel, tmp_path):
    write_wall(tmp_path, 5)
    Image.open(tmp_path / "right.png").convert("RGBA").save(tmp_path / "right.png")
    xaccel(*PAIR, "-o", "d.tif", "--disparities", 16, "--cost", "absolute-difference")
    assert np.median(tifffile.imread(tmp_path / "d.tif")) == 5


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
    assert f"element vertex {len(points)}\n" in header and len(points) > 0.9 * 160 * 48
    assert np.median(points[:, 2]) == pytest.approx(500 * 0.1 / 5)
    assert read(tmp_path / "d.png").shape == (48, 160, 3)
