"""What the subcommands share: usage, devices and the report."""

import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def mask(tmp_path):
    Image.new("L", (4, 3), 7).save(tmp_path / "mask.png")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["blur"],
        ["label", "mask.png"],
        ["label", "mask.png", "-o", "out.tif", "--stats", ""],
        ["label", "mask.png", "-o", "out.tif", "--min-area", "-1"],
        ["minmax", "mask.png", "--mask", ""],
        ["minmax", "mask.png", "--device", "tpu"],
        ["minmax", "mask.png", "mask.png"],
    ],
)
def test_wrong_usage_exits_with_2(xaccel, arguments):
    assert "--help" in xaccel.fails(*arguments, status=2)


@pytest.mark.parametrize("name", ["cpu", "cuda", "opencl"])
def test_a_device_runs_or_says_why_not(xaccel, name):
    found = xaccel.describe(name)
    if found["available"]:
        assert xaccel("minmax", "mask.png", "--device", name)["device"] == name
    else:
        assert found["reason"] in xaccel.fails("minmax", "mask.png", "--device", name)


def test_the_report_is_also_plain_text(xaccel):
    lines = xaccel.start("xaccel", "minmax", "mask.png", "--repeat", 2).stdout.splitlines()
    assert lines[0] == "device: cpu" and lines[1].startswith("ms: ")
    assert lines[2:] == ["found: true", "min: 7", "max: 7", "min_loc: [0,0]", "max_loc: [0,0]"]
    lines = xaccel.start("xaccel", "info").stdout.splitlines()
    assert lines[0] == "cpu: " + xaccel.describe("cpu")["devices"][0]
    assert [line.split(":")[0] for line in lines] == ["cpu", "cuda", "opencl"]
