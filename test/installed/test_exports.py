"""The libraries export what the installed headers declare, and nothing else."""

import re

import pytest
from projects import ROOT, run


def declared(headers):
    """The names of the functions, and those of the classes, that are marked for export."""
    text = "".join(header.read_text() for header in headers)
    text = re.sub(r"/\*.*?\*/|//[^\n]*|#define[^\n]*", "", text, flags=re.DOTALL)
    classes = set(re.findall(r"(?:class|struct) CV_EXPORTS\w* (\w+)", text))
    mark = r"(?<!class )(?<!struct )(?:XA_API|CV_EXPORTS_AS\(\w+\)|CV_EXPORTS\w*)\s"
    return set(re.findall(mark + r"[^(;]*?(\w+)\(", text)), classes


def exported(library):
    """The name in the API that each symbol belongs to, or else the whole symbol.

    No compiler flag hides an archive's templates, which are weak; those are left out.
    """
    table, kinds = "--dyn-syms", " (?:GLOBAL|WEAK|UNIQUE)"
    if library.suffix == ".a":
        table, kinds = "--syms", " GLOBAL"
    listing = run("readelf", table, "--wide", "--demangle", library)
    symbols = re.findall(rf"{kinds} +DEFAULT +\d+ (.*)", listing)
    owner = r"^(?:(?:typeinfo|typeinfo name|vtable) for )?cv::xaccel::(\w+).*"
    return {re.sub(owner, r"\1", symbol) for symbol in symbols}


@pytest.mark.parametrize(
    ("name", "patterns"), [("xaccel", ["xa_*.h"]), ("xaccel_opencv", ["*.hpp", "*_c.h"])]
)
def test_the_exports_are_the_api(prefix, name, patterns):
    headers = [file for pattern in patterns for file in (prefix / "include").rglob(pattern)]
    functions, classes = declared(headers)
    (library,) = [*prefix.glob(f"lib/lib{name}.a"), *prefix.glob(f"lib/lib{name}.so")]
    assert functions and exported(library) - classes == functions


def test_every_header_is_installed(shared):
    run("diff", "--recursive", ROOT / "include", shared / "include")
