"""Builds and runs programs against the shared libraries in $XACCEL_BUILD."""

import os
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"


def run(*command):
    """Runs a command, which must succeed, and returns what it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def libraries():
    build = Path(os.environ["XACCEL_BUILD"]).resolve()
    return [build / "libxaccel_opencv.so", build / "libxaccel.so"]


def include_flags():
    return [f"-I{INCLUDE}", *run("pkg-config", "--cflags", "opencv4").split()]


def build(source, folder):
    """Compiles a C or C++ file to a program in `folder`, and returns its path."""
    program = folder / source.stem
    compiler = ["cc", "-std=c11"] if source.suffix == ".c" else ["c++", "-std=c++17"]
    linked = [*libraries(), "-lopencv_core", f"-Wl,-rpath,{libraries()[0].parent}"]
    run(*compiler, *include_flags(), source, "-o", program, *linked)
    return program
