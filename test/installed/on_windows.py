"""The core as a DLL, and as Microsoft's compiler would see it. The stage `windows` runs this."""

import os
import re
from pathlib import Path

import pytest
from projects import ROOT, UNOPTIMISED, build, declared_functions, install, run, write_project

FOR_WINDOWS = "--toolchain", ROOT / "cmake/mingw.cmake"
WINE_HEADERS = Path("/usr/include/wine/wine")


@pytest.fixture(scope="module")
def opencl_headers(tmp_path_factory):
    """OpenCL's headers without the rest of the host's."""
    folder = tmp_path_factory.mktemp("opencl")
    (folder / "CL").symlink_to("/usr/include/CL")
    return folder


@pytest.fixture(scope="module")
def dll_build(tmp_path_factory):
    return tmp_path_factory.mktemp("dll") / "build"


@pytest.fixture(scope="module")
def dll(dll_build, opencl_headers):
    parts = "-DXACCEL_CUDA=OFF", "-DXACCEL_OPENCV=OFF", f"-DXACCEL_OPENCL_HEADERS={opencl_headers}"
    options = *FOR_WINDOWS, UNOPTIMISED, "-DBUILD_SHARED_LIBS=ON", *parts
    return install(dll_build, dll_build.with_name("prefix"), *options) / "bin/libxaccel.dll"


def test_a_project_uses_the_installed_dll(dll, tmp_path):
    write_project("with_core", tmp_path)
    build(tmp_path, tmp_path / "build", *FOR_WINDOWS, f"-DCMAKE_PREFIX_PATH={dll.parents[1]}")
    search = f"{dll.parent};{os.environ['WINEPATH']}"
    assert run("wine", tmp_path / "build/main.exe", WINEPATH=search) == "correct on cpu\n"


def test_the_dll_exports_only_its_api(dll):
    tables = run("x86_64-w64-mingw32-objdump", "--private-headers", dll)
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", tables, re.MULTILINE)
    assert set(exported) == declared_functions()


@pytest.fixture(scope="module")
def as_msvc(dll, dll_build, opencl_headers):
    """The command with which Clang reads the core, posing as MSVC."""
    disguise = dll_build / "disguise.h"
    disguise.write_text("#include <math.h>\n#undef __clang__\n")  # Wine's INFINITY needs the name
    dialect = "--target=x86_64-pc-windows-msvc", "-std=c11", "-fopenmp", "-include", disguise
    system = opencl_headers, dll_build / "opencl", WINE_HEADERS / "msvcrt", WINE_HEADERS / "windows"
    includes = f"-I{ROOT}/include", f"-I{ROOT}/src", *(f"-idirafter{folder}" for folder in system)
    sources = set(ROOT.glob("src/**/*.c")) - set(ROOT.glob("src/cuda/**/*.c"))
    return "clang-14", *dialect, *includes, "-DXA_HAVE_OPENCL", *sources


def test_the_branches_for_msvc_are_standard_c(as_msvc):
    run(
        *as_msvc, "-fsyntax-only", "-Werror", "-Wpedantic", "-Wvla", "-Wno-language-extension-token"
    )


def test_msvc_meets_nothing_that_it_lacks(as_msvc):
    """Clang takes these even in disguise. The built-ins that may stay come from system macros."""
    lacking = re.compile(
        r".*(?:__attribute__|__int128|__atomic_|__sync_|omp simd|\[(?:static|restrict)\b"
        r"|__builtin_(?!inf|nan|va_|offsetof)).*"
    )
    _, *parts = re.split(r'^# \d+ "(.*)".*\n', run(*as_msvc, "-E"), flags=re.MULTILINE)
    ours = [
        text
        for file, text in zip(parts[::2], parts[1::2], strict=True)
        if file.startswith(str(ROOT))
    ]
    assert ours
    assert not lacking.findall("".join(ours))
