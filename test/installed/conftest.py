"""Installations with every part, from the configured build folder in $XACCEL_BUILD."""

import os
from pathlib import Path

import pytest
from projects import install


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left to the stage `variants`")


@pytest.fixture(scope="session")
def full_build():
    """Both kinds of library are linked from the same objects, so they share this folder."""
    return Path(os.environ["XACCEL_BUILD"])


@pytest.fixture(scope="session")
def static(full_build, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("static") / "prefix"
    return install(full_build, prefix, "-DBUILD_SHARED_LIBS=OFF", "-DXACCEL_TESTS=OFF")


@pytest.fixture(scope="session")
def shared(full_build, tmp_path_factory, static):
    """Comes after `static`, so that the folder stays as CPack should find it."""
    prefix = tmp_path_factory.mktemp("shared") / "prefix"
    return install(full_build, prefix, "-DBUILD_SHARED_LIBS=ON")


@pytest.fixture(params=["static", "shared"])
def prefix(request):
    return request.getfixturevalue(request.param)
