"""An installation against the system's OpenCV, after it has been moved."""

import json
import re
import shutil

import pytest
from projects import (
    NO_OPENCV,
    ROOT,
    build,
    check_pkg_config,
    check_program,
    check_project,
    check_project_on_gpu,
    configure,
    edit,
    run,
    write_project,
)


def test_a_c_project_needs_no_opencv(prefix, tmp_path):
    check_project("with_core", tmp_path, prefix, NO_OPENCV)
    assert "opencv" not in run("readelf", "--dynamic", tmp_path / "build/main").replace(
        str(prefix), ""
    )


def test_a_cpp_project(prefix, tmp_path):
    check_project("with_opencv", tmp_path, prefix)


@pytest.mark.parametrize("name", ["with_core", "with_opencv"])
def test_a_project_runs_on_the_gpu(prefix, tmp_path, name, no_gpu):
    check_project_on_gpu(name, tmp_path, prefix, no_gpu)


def test_a_c_project_links_the_cvarr_wrappers(prefix, tmp_path):
    lists = write_project("with_core", tmp_path)
    edit(lists, " COMPONENTS core", "")
    edit(lists, "xaccel::core", "xaccel::opencv")
    shutil.copy(ROOT / "samples/min_max_loc.c", tmp_path / "main.c")
    assert "21" in run(
        build(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}") / "main"
    )


def test_without_components_opencv_is_optional(shared, tmp_path):
    edit(write_project("with_core", tmp_path), " COMPONENTS core", "")
    options = f"-DCMAKE_PREFIX_PATH={shared}", NO_OPENCV
    check_program(build(tmp_path, tmp_path / "build", *options) / "main")


def test_a_missing_opencv_is_named(shared, tmp_path):
    write_project("with_opencv", tmp_path)
    with pytest.raises(AssertionError, match=r"It\s+needs\s+OpenCV\s+4\."):
        configure(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={shared}", NO_OPENCV)


def test_a_shared_library_needs_no_cuda_toolkit(shared, tmp_path):
    check_project("with_core", tmp_path, shared, "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON")


def test_pkg_config_in_c(prefix, tmp_path):
    check_pkg_config("cc", "main.c", "xaccel", tmp_path, [prefix])


def test_pkg_config_in_cpp(prefix, tmp_path):
    check_pkg_config("c++", "main.cpp", "xaccel_opencv", tmp_path, [prefix])


def test_the_command_finds_its_libraries(prefix, tmp_path):
    (tmp_path / "mask.pgm").write_text("P2 3 1 255 255 0 255\n")
    report = run(
        prefix / "bin/xaccel", "label", "mask.pgm", "-o", "out.tif", "--json", cwd=tmp_path
    )
    assert json.loads(report)["count"] == 2


def test_all_agree_on_the_version(shared, tmp_path):
    version = run(shared / "bin/xaccel", "--version").split()[1]
    major = version.split(".")[0]
    search = shared / "lib/pkgconfig"
    assert run("pkg-config", "--modversion", "xaccel", PKG_CONFIG_PATH=search).strip() == version
    for name in "xaccel", "xaccel_opencv":
        dynamic = run("readelf", "--dynamic", shared / f"lib/lib{name}.so.{version}")
        assert f"soname: [lib{name}.so.{major}]" in dynamic
    edit(
        write_project("with_core", tmp_path), "xaccel REQUIRED", f"xaccel {version} EXACT REQUIRED"
    )
    configure(tmp_path, tmp_path / "build", f"-DCMAKE_PREFIX_PATH={shared}")


def test_nothing_refers_to_where_it_was_built(prefix, full_build):
    files = [*prefix.glob("lib/cmake/xaccel/*"), *prefix.glob("lib/pkgconfig/*")]
    text = "".join(file.read_text() for file in files)
    text += run("readelf", "--dynamic", prefix / "bin/xaccel")
    assert files
    for folder in ROOT, full_build:  # but not a neighbour whose name only begins alike
        assert not re.search(re.escape(str(folder)) + r"(?![\w.-])", text)


def test_the_debian_package(shared, full_build, tmp_path):
    run("cpack", "--config", full_build / "CPackConfig.cmake", cwd=tmp_path)
    (package,) = tmp_path.glob("xaccel_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6", "libgomp1", "libopencv-core"))
    assert not any(name in depends for name in ("cuda", "nvidia", "opencl", "xaccel"))

    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert {file.relative_to(usr) for file in usr.rglob("*")} == {
        file.relative_to(shared) for file in shared.rglob("*")
    }
    check_project("with_core", tmp_path, usr)
