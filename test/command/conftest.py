"""Fixtures for the tests of the command and the samples, which are found in $XACCEL_BIN."""

import json
import os
import subprocess
from pathlib import Path

import pytest


class Programs:
    def __init__(self, folder):
        self.folder = folder
        self.bin = Path(os.environ["XACCEL_BIN"]).resolve()

    def start(self, program, *arguments):
        command = [self.bin / program, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def __call__(self, *arguments):
        """Runs the command, which must succeed, and returns its JSON."""
        done = self.start("xaccel", *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def fails(self, *arguments, status=1):
        """Runs the command, which must fail, and returns its message."""
        done = self.start("xaccel", *arguments)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr

    def sample(self, name, *arguments):
        """Runs a sample, which must succeed, and returns what it printed."""
        if name.startswith("gpu_") and not self("info")["cuda"]["available"]:
            pytest.skip("no CUDA device")
        done = self.start(f"sample_{name}", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def require(self, device):
        found = self("info")[device]
        if not found["available"]:
            pytest.skip(found["reason"])
        return device


@pytest.fixture
def xaccel(tmp_path):
    """Runs programs in tmp_path."""
    return Programs(tmp_path)


@pytest.fixture(params=["cpu", "cuda"])
def device(request, xaccel):
    return xaccel.require(request.param)
