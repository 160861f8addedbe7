"""xaccel minmax, and the C sample."""

import numpy as np
import pytest
import tifffile
from PIL import Image

KEYS = ("found", "min", "max", "min_loc", "max_loc")


@pytest.fixture(params=["cpu", "cuda", "opencl"])
def device(request, xaccel):
    return xaccel.require(request.param)


def answer(report):
    return tuple(report[key] for key in KEYS)


def by_numpy(values):
    def place(index):
        y, x = np.unravel_index(index, values.shape)[:2]
        return [x, y]

    low, high = np.nanargmin(values), np.nanargmax(values)
    return True, values.flat[low], values.flat[high], place(low), place(high)


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int32", "float32", "float64"])
def test_equals_numpy(xaccel, tmp_path, device, dtype):
    random = np.random.default_rng(1)
    image = random.uniform(3, 250, (61, 83)).astype(dtype)
    mask = random.random(image.shape) < 0.01
    tifffile.imwrite(tmp_path / "in.tif", image)
    Image.fromarray(mask).save(tmp_path / "mask.png")

    report = xaccel("minmax", "in.tif", "--device", device)
    assert (report["device"], answer(report)) == (device, by_numpy(image))
    report = xaccel("minmax", "in.tif", "--mask", "mask.png", "--device", device)
    assert answer(report) == by_numpy(np.where(mask, image, np.nan))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ([np.nan, np.nan, np.inf], (True, "inf", "inf", [2, 0], [2, 0])),
        ([1, -np.inf, np.nan], (True, "-inf", 1, [1, 0], [0, 0])),
        ([np.nan, np.nan, np.nan], (False, 0, 0, [-1, -1], [-1, -1])),
    ],
)
def test_infinities_and_nan(xaccel, tmp_path, device, row, expected):
    tifffile.imwrite(tmp_path / "in.tif", np.float32([row]), photometric="minisblack")
    assert answer(xaccel("minmax", "in.tif", "--device", device)) == expected


def test_colour_gives_each_channel_and_all(xaccel, tmp_path):
    rgb = np.random.default_rng(2).integers(10, 60, (20, 30, 3), dtype=np.uint8)
    Image.fromarray(rgb).save(tmp_path / "in.png")
    report = xaccel("minmax", "in.png")
    assert answer(report) == by_numpy(rgb)
    assert list(map(answer, report["channels"])) == [by_numpy(rgb[..., c]) for c in (2, 1, 0)]
    assert answer(xaccel("minmax", "in.png", "--channel", 2)) == by_numpy(rgb[..., 0])


def test_errors_name_the_file(xaccel, tmp_path):
    Image.new("L", (4, 3)).save(tmp_path / "in.png")
    Image.new("L", (3, 4)).save(tmp_path / "mask.png")
    assert "mask.png: must be 4x3" in xaccel.fails("minmax", "in.png", "--mask", "mask.png")
    assert "channel must be from 0 to 0" in xaccel.fails("minmax", "in.png", "--channel", 1)
    assert "missing.png" in xaccel.fails("minmax", "missing.png")
    xaccel.fails("minmax", status=2)


def test_c_sample(xaccel):
    lines = xaccel.sample("min_max_loc").splitlines()
    devices = ["cpu", "opencl"] if xaccel.describe("opencl")["available"] else ["cpu"]
    assert lines[: len(devices)] == [f"{name}: -3 at (0, 1), 21 at (2, 0)" for name in devices]
