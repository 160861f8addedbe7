"""Against the newest OpenCVs, from conda-forge."""

import os
from pathlib import Path

import pytest
from projects import UNOPTIMISED, check_pkg_config, check_project, install, run


@pytest.mark.parametrize("release", ["5.0", "4.13"])
def test_conda_forges_opencv(tmp_path, release):
    conda = Path(os.environ["XACCEL_CACHE"]) / f"conda-opencv-{release}"
    if not conda.exists():
        pytest.skip("needs micromamba")
    environment = {"CMAKE_PREFIX_PATH": conda, "LDFLAGS": f"-L{conda}/lib -Wl,-rpath,{conda}/lib"}
    options = UNOPTIMISED, "-DBUILD_SHARED_LIBS=ON", "-DXACCEL_CUDA=OFF", "-DXACCEL_PROGRAMS=OFF"
    prefix = install(tmp_path / "xaccel", tmp_path / "prefix", *options, **environment)

    assert f"{conda}/lib/libopencv_core.so" in run("ldd", prefix / "lib/libxaccel_opencv.so")
    check_project("with_opencv", tmp_path, prefix, **environment)
    check_pkg_config("c++", "main.cpp", "xaccel_opencv", tmp_path, [prefix, conda])
