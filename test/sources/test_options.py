"""Holds what is written out for people to the tables in src/*/options.h."""

import inspect
import math
import os
import re
import subprocess
import typing
from collections import defaultdict
from pathlib import Path

import pytest

import xaccel

ROOT = Path(__file__).parents[2]
HEADERS = ROOT / "include/opencv2/xaccel"
FUNCTIONS = {
    "label": [xaccel.label, xaccel.label_with_stats],
    "distance": [xaccel.distance, xaccel.distance_with_nearest],
    "minmax": [xaccel.min_max_loc],
    "regions": [
        xaccel.measure,
        xaccel.keep_largest,
        xaccel.remove_small,
        xaccel.clear_border,
        xaccel.fill_holes,
        xaccel.expand,
        xaccel.watershed,
        xaccel.peaks,
        xaccel.split,
    ],
    "superpixels": [xaccel.superpixels, xaccel.superpixels_with_origins],
    "stereo": [xaccel.stereo, xaccel.stereo_with_confidence],
}
NOT_KEYWORDS = {
    xaccel.label: {"has_background"},  # background=None says it
    xaccel.label_with_stats: {"has_background", "numbering", "method"},  # tables need the defaults
    xaccel.distance: {"naming"},
    xaccel.superpixels_with_origins: {"method"},  # BASS takes no previous frame
}
SUBCOMMANDS = {"regions": ["measure", "split", "peaks", "watershed", "clean"]}
NOT_FLAGS = {"has_background", "spacing_x", "spacing_y", "spacing_z", "order"}
# The values of --keep-largest, --expand and --max-hole-area.
RENAMED_FLAGS = {"regions": {"n", "distance", "max_area"}}
NUMBER = r"[-−]?\d(?:[\d,]*\d)?(?:\.\d+)?⁶?"


class Row(typing.NamedTuple):
    field: str
    member: str
    keyword: str
    is_optional: bool
    default: float
    range: tuple[float, float]
    words: tuple[str, ...]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    program = tmp_path_factory.mktemp("options") / "describe"
    source = Path(__file__).with_name("describe_options.c")
    subprocess.check_call(["cc", f"-I{ROOT}/src", f"-I{ROOT}/include", source, "-o", program])
    rows = defaultdict(list)
    for line in subprocess.check_output(program, text=True).splitlines():
        operation, *names, optional, default, low, high, words = line.split("\t")
        limits = float(low), float(high)
        rows[operation].append(
            Row(*names, optional == "1", float(default), limits, (*words.split(),))
        )
    return rows


@pytest.fixture(params=FUNCTIONS)
def operation(request):
    return request.param


@pytest.fixture
def rows(tables, operation):
    return tables[operation]


def test_every_table_is_checked(tables):
    assert {file.parent.name for file in ROOT.glob("src/*/options.h")} - {"core"} == set(FUNCTIONS)
    assert set(tables) == set(FUNCTIONS)


def members(header, struct):
    """A struct's data members, each with its type and its comment."""
    body = re.search(rf"struct [\w ]*{struct} {{(.*?)\n}}", header.read_text(), re.DOTALL)[1]
    before, after = (
        r"(?:/\*\*(?!<)((?:(?!\*/).)*)\*/\s*)?",
        r"(?: +(?:/\*\*<(.*?)\*/|//!<([^\n]*)))?",
    )
    found = re.findall(rf"\n +{before}(?:CV_PROP_RW )?(\w+) ([\w, ]+);{after}", body, re.DOTALL)
    return {
        name: (kind, " ".join(" ".join([above, *beside]).split()))
        for above, kind, names, *beside in found
        for name in names.split(", ")
    }


def enumerators(header, name):
    text = "".join(file.read_text() for file in HEADERS.glob(header))
    body = re.search(
        rf"enum {name} {{(.*?)}}", re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.S), re.S
    )
    return re.findall(r"\b[A-Z]\w+", body[1])


def number(text):
    return float(text.replace("−", "-").replace(",", "").replace("10⁶", "1e6"))


def check_prose(row, text):
    """A default or a range that the text states is the row's."""
    named = {"true": 1, "on": 1, "false": 0, "off": 0, "infinity": math.inf}
    if stated := re.search(rf"\b[Dd]efault ({NUMBER}|(?:{'|'.join(named)})\b)", text):
        assert row.default == (named[stated[1]] if stated[1] in named else number(stated[1])), row
    if stated := re.search(r"\b[Dd]efault #(\w+)", text):
        assert stated[1].endswith("_" + row.words[int(row.default)].upper()), row
    if stated := re.search(rf"({NUMBER}) (?:…|to) ({NUMBER})", text):
        assert row.range == (number(stated[1]), number(stated[2])), row


def test_the_c_struct(operation, rows):
    fields = members(HEADERS / f"xa_{operation}.h", f"xa_{operation}_options")
    assert set(fields) == {row.field for row in rows}
    for row in rows:
        kind, comment = fields[row.field]
        check_prose(row, comment)
        names = enumerators("xa_*.h", kind) if kind.startswith("xa_") else []
        assert len(names) == len(row.words), row
        assert all(name.endswith(word.upper()) for name, word in zip(names, row.words, strict=True))


def test_the_cpp_struct(operation, rows):
    fields = members(HEADERS / f"{operation}.hpp", f"{operation.title()}Options")
    assert set(fields) - {"dtype", "unused"} == {row.member for row in rows}
    for row in rows:
        _, comment = fields[row.member]
        check_prose(row, comment)
        if row.words:
            names = enumerators("*.hpp", re.search(r"\ba #(\w+)", comment)[1])
            pairs = zip(names, row.words, strict=True)
            assert all(name.endswith(word.upper()) for name, word in pairs), row


def python_defaults(row):
    if row.field == "order":
        return {"rgb"}  # as Python's image libraries have it
    if row.words:
        return {row.words[int(row.default)]}
    return {row.default, None} if row.is_optional or row.field == "channel" else {row.default}


def test_the_python_signatures(operation, rows):
    # Each function on regions takes only some of their options, and may require one.
    takes_some = operation == "regions"
    taken = {name for each in FUNCTIONS[operation] for name in inspect.signature(each).parameters}
    assert not takes_some or taken >= {row.keyword for row in rows}
    for function in FUNCTIONS[operation]:
        parameters = inspect.signature(function).parameters
        missing = {row.field for row in rows if row.keyword not in parameters}
        assert takes_some or missing == NOT_KEYWORDS.get(function, set())
        for row in (row for row in rows if row.field not in missing):
            parameter = parameters[row.keyword]
            is_required = takes_some and parameter.default is parameter.empty
            assert is_required or parameter.default in python_defaults(row), row
            allowed = typing.get_args(parameter.annotation)
            if row.words:
                assert set(allowed) == set(row.words), row
            elif row.field != "channel":  # which None chooses only in a grey image
                assert (type(None) in allowed) == row.is_optional, row
            if described := re.search(rf"\n +{row.keyword}: (.*)", function.__doc__):
                check_prose(row, described[1])


def test_the_manual(operation, rows):
    page = (ROOT / f"doc/{operation}.md").read_text()
    heading, _, *lines = re.search(r"^\| Option \|.*?\n\n", page + "\n", re.M | re.S)[
        0
    ].splitlines()
    cells = {
        name: line.split("|")[2:]
        for line in lines
        if line
        for name in re.findall(r"`(\w+)`", line.split("|")[1])
    }
    for row in rows:
        if row.field != "has_background":
            default, limits, *_ = cells[row.field]
            check_prose(row, f"default {default.strip()}; {limits if 'Range' in heading else ''}")


def test_the_columns_agree_everywhere():
    names = re.findall(r'{"(\w+)", XA_', (ROOT / "src/regions/columns.h").read_text())
    assert enumerators("xa_*.h", "xa_column") == [f"XA_COLUMN_{name.upper()}" for name in names]
    assert enumerators("*.hpp", "Column") == [f"COLUMN_{name.upper()}" for name in names]
    page = (ROOT / "doc/regions.md").read_text()
    assert [name for name in names if f"`{name}`" not in page] == []


def test_the_commands_flags(operation, rows):
    command = Path(os.environ["XACCEL_BIN"], "xaccel")
    usage = "".join(
        subprocess.check_output([command, name, "--help"], text=True)
        for name in SUBCOMMANDS.get(operation, [operation])
    )
    flags = {flag.replace("-", "_") for flag in re.findall(r"^ +--(?:no-)?([\w-]+)", usage, re.M)}
    absent = {row.field for row in rows} & NOT_FLAGS | RENAMED_FLAGS.get(operation, set())
    assert {row.keyword for row in rows} - flags == absent
