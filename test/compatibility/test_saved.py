"""Parameters saved in any format still load whole.

saved/formatN holds what Algorithm::save wrote, with no option at its default: format 1 at commit
c3c48074aa72, format 2 at release 1.0.0, and format 3 since. These files are never edited. A release
with a new format saves its own, and adds their values here and its new options to load_saved.cpp.
"""

import re

import pytest
from toolchain import HERE, build, run

STEREO = {
    "minDisparity": -3,
    "disparities": 40,
    "iterations": 9,
    "levels": 7,
    "candidates": 11,
    "bits": 12,
    "maxDataTerm": 17.5,
    "dataWeight": 0.07,
    "maxDiscTerm": 0.9,
    "discSingleJump": 0.3,
    "cost": 1,
    "check": 2,
    "order": 1,
    "localMinima": 0,
    "subpixel": 0,
    "dtype": 5,
    "msgType": 3,
    "speckleSize": 0,  # these two are the defaults, which hold before format 3
    "speckleRange": 1,
}
SUPERPIXELS = {
    "size": 11,
    "count": 77,
    "minArea": 30,
    "iterations": 2,
    "compactness": 7.5,
    "colorDeviation": 3,
    "beta": 0.3,
    "alpha": 20,
    "splitAndMerge": 0,
    "order": 1,
    "videoMode": 1,
    "method": 0,  # these three are the defaults, which hold before format 3
    "color": 0,
    "sigma": 0,
}
SAVED = {
    (1, "stereo"): STEREO | {"order": 0},  # this format has no order, so the default holds
    (1, "superpixels"): SUPERPIXELS,
    (2, "stereo"): STEREO,
    (2, "superpixels"): SUPERPIXELS,
    (3, "stereo"): STEREO | {"speckleSize": 150, "speckleRange": 4},
    (3, "superpixels"): SUPERPIXELS | {"method": 1, "color": 1, "sigma": 0.25},
}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    program = build(HERE / "load_saved.cpp", tmp_path_factory.mktemp("load"))

    def options_in(algorithm, path):
        pairs = (pair.split("=") for pair in run(program, algorithm, path).split())
        return {name: float(value) for name, value in pairs}

    return options_in


@pytest.mark.parametrize("extension", ["yml", "xml", "json"])
@pytest.mark.parametrize(("version", "algorithm"), SAVED)
def test_a_saved_file_loads_whole(load, version, algorithm, extension):
    expected = SAVED[version, algorithm]
    loaded = load(algorithm, HERE / f"saved/format{version}/{algorithm}.{extension}")
    assert {name: loaded[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("version", "algorithm", "key", "option"),
    [
        (1, "stereo", "useLocalInitDataCost", "localMinima"),
        (1, "superpixels", "rgb", "order"),
        (2, "stereo", "localMinima", "localMinima"),
        (2, "stereo", "order", "order"),
        (2, "superpixels", "order", "order"),
        (3, "superpixels", "method", "method"),
        (3, "superpixels", "color", "color"),
    ],
)
def test_options_of_equal_value_are_not_confused(load, tmp_path, version, algorithm, key, option):
    """Options with only two values cannot all differ in one file, so this flips one of a pair."""
    saved = SAVED[version, algorithm]
    expected = saved | {option: 1 - saved[option]}
    text = (HERE / f"saved/format{version}/{algorithm}.yml").read_text()
    path = tmp_path / "flipped.yml"
    path.write_text(re.sub(rf" {key}: \d", f" {key}: {expected[option]}", text))
    loaded = load(algorithm, path)
    assert {name: loaded[name] for name in expected} == expected
