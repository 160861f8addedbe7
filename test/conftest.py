"""What all of pytest's suites share: the switch XACCEL_REQUIRE_GPU."""

import os

import pytest


@pytest.fixture
def no_gpu():
    """Call it with the reason why a GPU cannot be used.

    It skips the test, or fails it under XACCEL_REQUIRE_GPU=1, so that a run which is meant to test
    the GPU cannot pass without one.
    """

    def end_test(reason):
        if os.environ.get("XACCEL_REQUIRE_GPU") == "1":
            pytest.fail(f"XACCEL_REQUIRE_GPU is set: {reason}", pytrace=False)
        pytest.skip(reason)

    return end_test
