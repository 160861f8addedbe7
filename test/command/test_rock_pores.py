"""The sample that measures pores, on rocks that are made to have known answers."""

import numpy as np
import tifffile


def measure(xaccel, pores):
    tifffile.imwrite(xaccel.folder / "rock.tif", pores, photometric="minisblack")
    return xaccel.sample("rock_pores", "rock.tif").splitlines()


def test_a_cavity_a_channel_and_two_specks(xaccel):
    pores = np.zeros((20, 25, 30), np.uint8)
    pores[:, 1, 1] = 1  # the only way through
    pores[4:13, 6:15, 10:19] = 255
    pores[17, 20, 20] = pores[17, 21, 21] = 1  # these share only an edge
    assert measure(xaccel, pores) == [
        "porosity: 5.01%",  # 20 + 729 + 2 of 15,000
        "pores: 4",
        "percolates: x no, y no, z yes",
        "largest pore: 729 voxels",
        "its widest sphere: radius 5.00 at (14, 10, 8)",
    ]


def test_the_sphere_is_in_the_largest_pore_and_inside_the_scan(xaccel):
    pores = np.zeros((12, 25, 30), np.uint16)
    pores[:3] = 256  # a flat crack along one face
    pores[4:11, 4:11, 4:11] = 256  # smaller, but wider
    assert measure(xaccel, pores)[2:] == [
        "percolates: x yes, y yes, z no",
        "largest pore: 2250 voxels",
        "its widest sphere: radius 2.00 at (1, 1, 1)",
    ]


def test_solid_rock(xaccel):
    assert measure(xaccel, np.zeros((5, 6, 7), np.uint8)) == ["porosity: 0.00%", "pores: 0"]


def test_a_bad_scan_is_named(xaccel):
    for shape in (5, 6), (6, 5):
        tifffile.imwrite(xaccel.folder / "uneven.tif", np.ones(shape, np.uint8), append=True)
    for name, cause in ("uneven.tif", "one size"), ("missing.tif", "cannot be read"):
        done = xaccel.start("sample_rock_pores", name)
        assert done.returncode == 1 and f"{name}: " in done.stderr and cause in done.stderr
