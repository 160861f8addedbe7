"""The module as OpenCV's own `install` left it in OpenCV_ROOT. The stage `variants` runs this."""

import os
import re
from pathlib import Path

from projects import (
    ROOT,
    build,
    check_program,
    check_project,
    check_project_on_gpu,
    declared_functions,
    edit,
    run,
    write_project,
)

PREFIX = Path(os.environ["OpenCV_ROOT"])  # noqa: SIM112


def test_a_cpp_project(tmp_path):
    check_project("with_module", tmp_path, PREFIX)


def test_a_cpp_project_runs_on_the_gpu(tmp_path, no_gpu):
    check_project_on_gpu("with_module", tmp_path, PREFIX, no_gpu)


def test_a_c_program_uses_the_core(tmp_path):
    lists = write_project("with_module", tmp_path)
    edit(lists, "with_module CXX", "with_module C CXX")
    edit(lists, "main.cpp", "main.c")
    check_program(build(tmp_path, tmp_path / "build") / "main")


def test_every_header_is_installed():
    (installed,) = PREFIX.glob("include/opencv*/opencv2")
    for name in "xaccel", "xaccel.hpp":
        run("diff", "--recursive", ROOT / "include/opencv2" / name, installed / name)


def test_the_core_exports_only_its_api():
    (library,) = [*PREFIX.glob("lib/libopencv_xaccel.so"), *PREFIX.glob("lib/libopencv_world.so")]
    exported = re.findall(r" (xa_[\w.]+)", run("nm", "--dynamic", "--defined-only", library))
    assert set(exported) == declared_functions()
