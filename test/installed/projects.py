"""Builds xaccel and the projects of doc/building.md as a user would, outside the checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
UNOPTIMISED = "-DCMAKE_BUILD_TYPE=None"
NO_OPENCV = "-DCMAKE_DISABLE_FIND_PACKAGE_OpenCV=ON"


def run(*command, cwd=None, **environment):
    """Returns the command's output, and fails with all that it printed if it fails."""
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configure(source, folder, *options, **environment):
    return run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *options, **environment)


def build(source, folder, *options, **environment):
    configure(source, folder, *options, **environment)
    run("cmake", "--build", folder)
    return folder


def install(folder, prefix, *options, **environment):
    """Builds xaccel in `folder`, installs it, and moves the result to `prefix`."""
    build(ROOT, folder, "-DXACCEL_WERROR=ON", *options, **environment)
    staged = prefix.with_name("staged")
    run("cmake", "--install", folder, "--prefix", staged)
    return staged.rename(prefix)


def declared_functions():
    """The names of the core's API."""
    headers = "".join(file.read_text() for file in ROOT.glob("include/opencv2/xaccel/xa_*.h"))
    return set(re.findall(r"^XA_API [^(]*?(\w+)\(", headers, re.MULTILINE))


def write_project(name, folder):
    """Lays out the project of that name in the manual, and returns its CMakeLists.txt."""
    blocks = re.findall(r"```cmake\n(.*?)```", (ROOT / "doc/building.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if f"project({name} " in block)
    for source in HERE.glob("main.*"):
        shutil.copy(source, folder)
    lists = folder / "CMakeLists.txt"
    lists.write_text(block)
    return lists


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def check_program(program, **environment):
    assert run(program, **environment) == "correct on cpu\n"


def check_project(name, folder, prefix, *options, **environment):
    write_project(name, folder)
    build(folder, folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}", *options, **environment)
    check_program(folder / "build/main")


def check_project_on_gpu(name, folder, prefix, no_gpu):
    write_project(name, folder)
    output = run(build(folder, folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}") / "main", "cuda")
    if output.startswith("no device: "):
        no_gpu(output.strip())
    assert output == "correct on cuda\n"


def check_pkg_config(compiler, source, package, folder, prefixes):
    libraries = [prefix / "lib" for prefix in prefixes]
    search = ":".join(str(library / "pkgconfig") for library in libraries)
    flags = run("pkg-config", "--cflags", "--libs", package, PKG_CONFIG_PATH=search).split()
    run(compiler, HERE / source, *flags, "-o", folder / "main")
    check_program(folder / "main", LD_LIBRARY_PATH=":".join(map(str, libraries)))
