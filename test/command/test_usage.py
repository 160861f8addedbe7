"""What the subcommands share: usage, devices and the report."""

import os
import pty
import select
import subprocess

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


def test_a_leading_zero_is_not_octal(xaccel, tmp_path):
    Image.new("L", (3, 3), 7).save(tmp_path / "nine.png")
    start = "label", "nine.png", "-o", "out.tif"
    assert [xaccel(*start, "--min-area", area)["count"] for area in ("010", "09", "00")] == [
        0,
        1,
        1,
    ]
    assert xaccel(*start, "--connectivity", "08")["count"] == 1
    xaccel("clean", "nine.png", "-o", "out.png", "--keep-largest", "09", "--min-area", "+010")
    assert Image.open(tmp_path / "out.png").getextrema() == (0, 0)


def test_progress_shows_only_on_a_terminal(xaccel, tmp_path):
    Image.new("L", (2000, 2000)).save(tmp_path / "large.png")
    endless = xaccel.command("xaccel", "label", "large.png", "-o", "out.tif", "--repeat", 10**6)
    screen, terminal = pty.openpty()
    with (
        subprocess.Popen(endless, cwd=tmp_path, stderr=subprocess.PIPE) as piped,
        subprocess.Popen(endless, cwd=tmp_path, stderr=terminal) as watched,
    ):
        os.close(terminal)
        shown = b""
        try:
            while b"Computing, 1 s" not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 999)
        finally:
            os.close(screen)
            watched.kill()
            piped.kill()
        assert b"Computing, 1 s" in shown and not piped.stderr.read()


def test_the_report_is_also_plain_text(xaccel):
    lines = xaccel.start("xaccel", "minmax", "mask.png", "--repeat", 2).stdout.splitlines()
    assert lines[0] == "device: cpu" and lines[1].startswith("ms: ")
    assert lines[2:] == ["found: true", "min: 7", "max: 7", "min_loc: [0,0]", "max_loc: [0,0]"]
    lines = xaccel.start("xaccel", "info").stdout.splitlines()
    assert lines[0] == "cpu: " + xaccel.describe("cpu")["devices"][0]
    assert [line.split(":")[0] for line in lines] == ["cpu", "cuda", "opencl"]
