"""The includes keep to the layers of doc/architecture.md."""

import graphlib
import re
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "src"
OPERATIONS = {file.parent.name for file in SOURCES.glob("*/job.h")}
FILES = [file.relative_to(SOURCES) for file in SOURCES.rglob("*.*")]
INCLUDES = [
    (file, Path(name))
    for file in FILES
    for name in re.findall(r'#include "(\w+/.*)"', (SOURCES / file).read_text())
]


def operation_of(file):
    return next((part for part in file.parts if part in OPERATIONS), None)


def test_the_platform_includes_only_itself():
    used = {name.parts[0] for file, name in INCLUDES if file.parts[0] == "platform"}
    assert used == {"platform"}


def test_only_the_tables_of_back_ends_and_the_opencv_layer_know_the_operations():
    knowing = {
        str(file) for file, name in INCLUDES if operation_of(name) and not operation_of(file)
    }
    tables = {"core/host_backends.c", "cuda/backend.c", "opencl/backend.c"}
    assert {file for file in knowing if not file.startswith("opencv/")} == tables


def test_an_operation_uses_another_through_its_job_and_without_circles():
    uses = graphlib.TopologicalSorter()
    for file, name in INCLUDES:
        user, used = operation_of(file), operation_of(name)
        if user and used and user != used:
            assert name == Path(used, "job.h"), file
            uses.add(user, used)
    order = list(uses.static_order())
    assert order.index("label") < order.index("distance") < order.index("regions")


def test_only_the_platform_knows_the_compiler_and_the_system():
    particular = re.compile(
        r"__(attribute__|builtin_|atomic_|sync_|int128|x86_64__|SSE)|_WIN32|_MSC_VER|\.so\b|\.dll\b"
        r"|<(dlfcn|omp|unistd|windows|\w*intrin)\.h>"
    )
    knowing = {file for file in FILES if particular.search((SOURCES / file).read_text())}
    assert {file.parts[0] for file in knowing if file.suffix != ".cl"} == {"platform"}
