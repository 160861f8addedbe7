"""Fixtures for the tests of the command and the samples, which are found in $XACCEL_BIN."""

import json
import os
import subprocess
from pathlib import Path
from typing import ClassVar

import pytest


class Programs:
    descriptions: ClassVar = {}  # opening a GPU takes a while

    def __init__(self, folder, no_gpu):
        self.folder = folder
        self.no_gpu = no_gpu
        self.bin = Path(os.environ["XACCEL_BIN"]).resolve()

    def command(self, program, *arguments):
        return [self.bin / program, *map(str, arguments)]

    def start(self, program, *arguments, before=(), **options):
        """Runs a program, behind the command `before` if there is one."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300} | options
        command = [*before, *self.command(program, *arguments)]
        return subprocess.run(
            command, cwd=self.folder, errors="surrogateescape", check=False, **options
        )

    def __call__(self, *arguments):
        """Runs the command, which must succeed, and returns its JSON."""
        done = self.start("xaccel", arguments[0], "--json", *arguments[1:])
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def fails(self, *arguments, status=1, **options):
        """Runs the command, which must fail, and returns its message."""
        done = self.start("xaccel", *arguments, **options)
        assert done.returncode == status and not done.stdout, done.stderr
        return done.stderr

    def sample(self, name, *arguments):
        """Runs a sample, which must succeed, and returns what it printed."""
        if name.startswith("gpu_"):
            self.require("cuda")
        done = self.start(f"sample_{name}", *arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def describe(self, device):
        if device not in self.descriptions:
            self.descriptions[device] = self("info", "--device", device)[device]
        return self.descriptions[device]

    def require(self, device):
        found = self.describe(device)
        if not found["available"]:
            self.no_gpu(found["reason"])
        return device


@pytest.fixture
def xaccel(tmp_path, no_gpu):
    """Runs programs in tmp_path."""
    return Programs(tmp_path, no_gpu)


@pytest.fixture(params=["cpu", "cuda"])
def device(request, xaccel):
    return xaccel.require(request.param)
