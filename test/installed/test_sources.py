"""Building from the sources where little is installed, and as a part of another project."""

import json
import os
import re
import shutil

import pytest
from projects import (
    NO_OPENCV,
    ROOT,
    UNOPTIMISED,
    build,
    check_pkg_config,
    check_program,
    check_project,
    configure,
    edit,
    install,
    run,
    write_project,
)

NOTHING_OPTIONAL = (
    NO_OPENCV,
    "-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON",
    "-DCMAKE_CUDA_COMPILER=NOTFOUND",
    "-DCMAKE_FIND_ROOT_PATH=/nonexistent",
    "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",  # hides OpenCL's headers
)


@pytest.mark.parametrize("compiler", ["gcc", "clang-14"])
def test_the_core_needs_only_a_compiler(tmp_path, compiler):
    options = UNOPTIMISED, *NOTHING_OPTIONAL
    prefix = install(tmp_path / "xaccel", tmp_path / "prefix", *options, CC=compiler)
    assert [file.name for file in prefix.glob("lib/lib*")] == ["libxaccel.a"]
    assert not list(prefix.rglob("*.hpp"))
    check_project("with_core", tmp_path, prefix)
    check_pkg_config("cc", "main.c", "xaccel", tmp_path, [prefix])


@pytest.mark.parametrize("part", ["CUDA", "OPENCL", "OPENCV", "PROGRAMS"])
def test_a_part_that_is_asked_for_cannot_go_missing(tmp_path, part):
    with pytest.raises(AssertionError, match=f"XACCEL_{part}=ON needs"):
        configure(ROOT, tmp_path, *NOTHING_OPTIONAL, f"-DXACCEL_{part}=ON")


def test_the_default_build_has_ptx_for_every_gpu(tmp_path):
    """CMake gives PTX to an architecture without `-real`. A Jetson needs some that is no newer."""
    nvcc = f"-DCMAKE_CUDA_COMPILER={os.environ['CUDAToolkit_ROOT']}/bin/nvcc"  # noqa: SIM112
    output = configure(ROOT, tmp_path, NO_OPENCV, nvcc, CUDAARCHS="")
    architectures = re.search(r"building with CUDA for (.*)", output)[1].split(";")
    assert architectures == ["75", "80-real", "90-real", "100-real", "110-real", "120"]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """A repository of the working tree, with the changes that are not yet committed."""
    repository = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns(".*", "build", "build-*")
    shutil.copytree(ROOT, repository, ignore=ignored, dirs_exist_ok=True)
    run("git", "init", "--initial-branch=main", cwd=repository)
    run("git", "add", ".", cwd=repository)
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    run("git", *author, "commit", "--no-gpg-sign", "--message=xaccel", cwd=repository)
    return repository.as_uri()


def write_fetching_project(folder, url):
    lists = write_project("with_fetch", folder)
    edit(lists, "https://example.com/xaccel.git", url)
    return lists


@pytest.mark.parametrize("cuda", ["OFF", pytest.param("ON", marks=pytest.mark.slow)])
def test_a_c_project_fetches_the_core(url, tmp_path, cuda):
    write_fetching_project(tmp_path, url)
    options = NO_OPENCV, f"-DXACCEL_CUDA={cuda}", "-DCMAKE_CUDA_ARCHITECTURES=90-real"
    check_program(build(tmp_path, tmp_path / "build", *options) / "main")


def test_a_cpp_project_fetches_the_opencv_layer_and_is_not_disturbed(url, tmp_path):
    lists = write_fetching_project(tmp_path, url)
    edit(lists, "with_fetch C", "with_fetch CXX")
    edit(lists, "main.c", "main.cpp")
    edit(lists, "xaccel::core", "xaccel::opencv")
    options = "-DXACCEL_CUDA=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    folder = build(tmp_path, tmp_path / "build", *options)
    check_program(folder / "main")

    steps = json.loads((folder / "compile_commands.json").read_text())
    (command,) = (step["command"] for step in steps if step["file"].endswith("/main.cpp"))
    assert not [flag for flag in command.split() if flag.startswith(("-W", "-f", "-O", "-D"))]
    assert not (folder / "bin").exists() and not (folder / "CPackConfig.cmake").exists()
    run("cmake", "--install", folder, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
