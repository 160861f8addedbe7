"""Compiles or runs the code that the manual shows, and follows its links.

A C or C++ block is a translation unit. A page's Python blocks are one program, but each that needs
a framework or cv2 stands alone. Shell lines that call the command run on the files of `folder`.
"""

import importlib.util
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import skimage.data
from markdown_it import MarkdownIt
from PIL import Image

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("doc/*.md"))]
OPTIONAL_IMPORT = re.compile(r"^import (cupy|torch|jax|cv2)\b", re.MULTILINE)


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def blocks(page, language):
    return [token for token in tokens(page) if token.type == "fence" and token.info == language]


def cases(language, wanted=lambda code: True):
    return [
        pytest.param(block.content, id=f"{page.name}:{block.map[0] + 1}")
        for page in PAGES
        for block in blocks(page, language)
        if wanted(block.content)
    ]


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


def compile_unit(compiler, language, standard, code):
    opencv = subprocess.check_output(["pkg-config", "--variable=includedir", "opencv4"], text=True)
    flags = [f"-I{ROOT}/include", f"-isystem{opencv.strip()}", f"-I{os.environ['CUDA_INCLUDE']}"]
    checks = [f"-std={standard}", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    run([compiler, *flags, *checks, "-x", language, "-"], input=code)


@pytest.fixture
def folder(tmp_path):
    left, right, _ = skimage.data.stereo_motorcycle()
    images = {"left": left, "right": right, "photo": left, "mask": left[..., 0] > 128}
    for name, image in images.items():
        Image.fromarray(image).save(tmp_path / f"{name}.png", compress_level=1)
    first, *others = (Image.fromarray(view[..., 1] > 128) for view in (left, right))
    first.save(tmp_path / "stack.tif", save_all=True, append_images=others)
    return tmp_path


@pytest.mark.parametrize("code", cases("c"))
def test_c_compiles(code):
    compile_unit("cc", "c", "c11", code)


@pytest.mark.parametrize("code", cases("cpp"))
def test_cpp_compiles(code):
    compile_unit("c++", "c++", "c++17", code)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_runs(page, tmp_path):
    codes = [block.content for block in blocks(page, "python")]
    for code in codes:
        compile(code, page.name, "exec")
    program = tmp_path / "page.py"
    program.write_text("\n".join(code for code in codes if not OPTIONAL_IMPORT.search(code)))
    samples = {"PYTHONPATH": str(ROOT / "samples")}  # which a page may import
    run([sys.executable, "-B", program], cwd=tmp_path, env=os.environ | samples)


@pytest.mark.parametrize("code", cases("python", OPTIONAL_IMPORT.search))
def test_python_with_other_libraries_runs(code, folder, no_gpu):
    for name in OPTIONAL_IMPORT.findall(code):
        if not importlib.util.find_spec(name):
            (pytest.skip if name in ("cv2", "jax") else no_gpu)(f"{name} is not installed")
    run([sys.executable, "-c", code], cwd=folder)


@pytest.mark.parametrize("code", cases("sh", re.compile(r"^xaccel ", re.MULTILINE).search))
def test_command_runs(code, folder):
    for line in code.replace("\\\n", "").splitlines():
        if line.startswith("xaccel "):
            arguments = shlex.split(line, comments=True)[1:]
            run([Path(os.environ["XACCEL_BIN"], "xaccel"), *arguments], cwd=folder)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for token in (child for block in tokens(page) for child in block.children or []):
        link = token.attrGet("href") or token.attrGet("src")
        if not link or "://" in link:
            continue
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
