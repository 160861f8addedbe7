"""C and C++ programs written for a release still compile, link and mean the same.

The files in releases/ are never edited. describe.py says how a new release adds its own.
"""

import pytest
from describe import describe
from toolchain import HERE, build, run


def pinned():
    for release in sorted((HERE / "releases").glob("*.txt")):
        for section in release.read_text().split("\n\n"):
            heading, *facts = section.splitlines()
            place = heading.strip("[]")
            yield pytest.param(place, facts, id=f"{release.stem}-{place}")


@pytest.fixture(scope="module")
def current():
    return describe()


def offered(current, place):
    """The facts of a library, or of a header and all that it includes."""
    facts = set(current.get(place, []))
    included = [fact.split()[1] for fact in facts if fact.startswith("#include ")]
    return facts.union(*(offered(current, header) for header in included))


@pytest.mark.parametrize(("place", "facts"), list(pinned()))
def test_what_a_release_offered_is_still_there(current, place, facts):
    still_there = offered(current, place)
    lost = [fact for fact in facts if fact not in still_there]
    assert not lost, "\n".join([f"{place} has lost or changed:", *lost])


def test_a_c_program_still_works(tmp_path):
    run(build(HERE / "client.c", tmp_path))
