"""How the command writes its outputs: all of them whole, or none."""

import bisect
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

MASK = np.random.default_rng(1).random((230, 370)) < 0.3
LABELS, _ = ndimage.label(MASK, np.ones((3, 3)))
LABEL = ("label", "mask.png", "-o", "out.tif")

# Root is held to a file's permissions only without these capabilities.
AS_A_USER = ("setpriv", "--bounding-set=-dac_override,-fowner") if os.geteuid() == 0 else ()


@pytest.fixture(autouse=True)
def earlier(tmp_path):
    Image.fromarray(MASK).save(tmp_path / "mask.png")
    (tmp_path / "out.tif").write_text("earlier")


def require(*command):
    """Skips the test on a machine that does not allow the command."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        pytest.skip(done.stderr)


@pytest.fixture
def as_a_user():
    require(*AS_A_USER, "true")
    return AS_A_USER


def refusal(xaccel, *arguments, **options):
    """The message of a run that must fail, and leave every file as it was."""

    def files():
        return {path: path.is_file() and path.read_bytes() for path in xaccel.folder.rglob("*")}

    before = files()
    message = xaccel.fails(*arguments, **options)
    assert files() == before
    return message


@pytest.mark.parametrize(
    "name",
    ["-o.tif", ".tif", os.fsdecode(b"r\xe9sultat.tif"), "a b\n%s.TIFF", "n" * 251 + ".tif"],
    ids=["dash", "only an extension", "Latin-1", "spaces", "longest"],
)
def test_a_result_is_written_under_any_name(xaccel, tmp_path, name):
    xaccel("label", "mask.png", "-o", name)
    assert np.array_equal(tifffile.imread(tmp_path / name), LABELS)
    assert {path.name for path in tmp_path.iterdir()} == {"mask.png", "out.tif", name}


@pytest.mark.parametrize("name", ["out", "out.jpg", "out.tif.bak", "folder.tif/out"])
def test_a_result_needs_its_extension(xaccel, name):
    assert f"{name}: a result must be named" in refusal(xaccel, "label", "mask.png", "-o", name)


@pytest.mark.parametrize(
    "option, name, cause",
    [
        ("--preview", "no/such/folder.png", "No such file"),
        ("--preview", "picture.unknown", "a format that OpenCV writes"),
        ("--preview", "picture", "a format that OpenCV writes"),
        ("--preview", "colors.pgm", ""),
        ("--preview", "./out.tif", "two outputs"),
        ("--stats", ".", "not a regular file"),
        ("--stats", "mask.png/stats.csv", ""),
        ("--stats", "n" * 256, "too long"),
    ],
)
def test_one_failed_output_leaves_all_as_they_were(xaccel, option, name, cause):
    message = refusal(xaccel, *LABEL, option, name)
    assert f"xaccel: {name}: " in message and cause in message


def test_a_file_past_its_size_limit(xaccel):
    options = "-o", "small.png", "--preview", "out.bmp"
    message = refusal(xaccel, "label", "mask.png", *options, before=("prlimit", "--fsize=200000"))
    assert "out.bmp: File too large" in message


def test_a_full_disk(xaccel, tmp_path):
    """On a small file system that only this test's processes see, and whose files it lists."""
    (tmp_path / "disk").mkdir()
    mount = f"mount -t tmpfs -o size=16k none '{tmp_path}/disk'"
    private = "unshare", "--map-root-user", "--mount", "sh", "-c"
    require(*private, mount)
    script = f'{mount}; cp out.tif disk; "$@"; echo $?; ls -A disk; cat disk/out.tif'
    arguments = "label", "mask.png", "-o", "disk/out.tif"
    done = xaccel.start("xaccel", *arguments, before=(*private, script, "sh"))
    assert "disk/out.tif: No space left" in done.stderr
    assert done.stdout.split() == ["1", "out.tif", "earlier"]


def test_memory_that_runs_out_while_a_tiff_is_encoded(xaccel, tmp_path):
    """Noise does not compress, so just below the least that works it is encoding that fails."""
    noise = np.random.default_rng(1).integers(0, 2**31, (1500, 1500), "i4")
    tifffile.imwrite(tmp_path / "noise.tif", noise)
    arguments = "clean", "noise.tif", "--min-area", 0, "--device", "cpu", "-o"
    alone = os.environ | {"OPENCV_FOR_THREADS_NUM": "1", "OPENBLAS_NUM_THREADS": "1"}
    alone["MALLOC_ARENA_MAX"] = "1"  # or a higher cap can let glibc reserve more, and so fail

    def capped(mebibytes):
        return {"before": ("prlimit", f"--as={mebibytes << 20}"), "env": alone}

    def works(mebibytes):
        return xaccel.start("xaccel", *arguments, "new.tif", **capped(mebibytes)).returncode == 0

    caps = range(0, 2048, 2)
    least = caps[bisect.bisect_left(caps, True, key=works)]
    assert "out.tif: out of memory" in refusal(xaccel, *arguments, "out.tif", **capped(least - 6))


def test_a_full_standard_output(xaccel):
    with Path("/dev/full").open("w") as full:
        assert "standard output" in xaccel.fails("minmax", "mask.png", stdout=full)


@pytest.mark.parametrize("protected", [".", "out.tif"])
def test_an_unwritable_folder_or_file(xaccel, tmp_path, as_a_user, protected):
    (tmp_path / protected).chmod(0o555)
    assert "out.tif: Permission denied" in refusal(xaccel, *LABEL, before=as_a_user)


def test_a_last_file_that_cannot_be_replaced_takes_back_the_others(xaccel, tmp_path, as_a_user):
    """In a sticky folder, another user's file can be written but not replaced."""
    shared = tmp_path / "shared"
    shared.mkdir()
    (shared / "theirs.csv").write_text("theirs")
    require("chown", "-R", "12345", shared)
    require("chmod", "-R", "1777", shared)
    options = "--preview", "new.png", "--stats", "shared/theirs.csv"
    assert "theirs.csv: Operation not" in refusal(xaccel, *LABEL, *options, before=as_a_user)


def test_permissions_are_kept_or_follow_the_umask(xaccel, tmp_path):
    (tmp_path / "out.tif").chmod(0o604)
    assert xaccel.start("xaccel", *LABEL, "--stats", "new.csv", umask=0o027).returncode == 0
    modes = [(tmp_path / name).stat().st_mode & 0o777 for name in ("out.tif", "new.csv")]
    assert modes == [0o604, 0o640]


@pytest.mark.parametrize("target", ["out.tif", "new.tif"])
def test_an_output_is_written_through_a_link(xaccel, tmp_path, target):
    (tmp_path / "link.tif").symlink_to(target)
    xaccel("label", "mask.png", "-o", "link.tif")
    assert np.array_equal(tifffile.imread(tmp_path / target), LABELS)
    (tmp_path / "loop.tif").symlink_to("loop.tif")
    assert "loop.tif: Too many" in xaccel.fails("label", "mask.png", "-o", "loop.tif")


def test_a_signal_while_writing_leaves_no_draft(xaccel, tmp_path):
    Image.new("1", (4000, 4000)).save(tmp_path / "mask.png")
    command = xaccel.command("xaccel", *LABEL, "--device", "cpu")
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and len(list(tmp_path.iterdir())) == 2:
            pass
        process.terminate()
    if process.returncode == 0:
        pytest.skip("the file was written before the signal came")
    assert process.returncode == -signal.SIGTERM
    assert {path.name for path in tmp_path.iterdir()} == {"mask.png", "out.tif"}
    assert tifffile.imread(tmp_path / "out.tif").shape == (4000, 4000)
