"""What editors and type checkers are told is there, and true."""

import ast
import importlib.resources

import pytest

import xaccel
from xaccel import _core

FILES = importlib.resources.files(xaccel)


def parameters(function):
    return [argument.arg for argument in function.args.args], len(function.args.defaults)


def check_members(owner, nodes):
    """nanobind begins each docstring with the function's signature, which stubtest cannot read."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.AnnAssign):
            names.add(node.target.id)
        elif isinstance(node, ast.ClassDef):
            names.add(node.name)
            check_members(getattr(owner, node.name), node.body)
        elif isinstance(node, ast.FunctionDef):
            names.add(node.name)
            (actual,) = ast.parse(f"def {getattr(owner, node.name).__doc__}: ...").body
            assert parameters(node) == parameters(actual)
    assert names - {"__init__"} == {name for name in vars(owner) if not name.startswith("__")}


def test_the_stub_matches_the_extension():
    check_members(_core, ast.parse((FILES / "_core.pyi").read_text()).body)


@pytest.mark.parametrize("name", ["DeviceError", "Info", "MinMax"])
def test_classes_go_by_their_public_names(name):
    assert getattr(xaccel, name).__module__ == "xaccel"


def test_the_package_is_marked_as_typed():
    assert (FILES / "py.typed").is_file()


@pytest.mark.parametrize("name", [name for name in xaccel.__all__ if name != "__version__"])
def test_everything_public_has_a_docstring(name):
    assert len(getattr(xaccel, name).__doc__) > 40
