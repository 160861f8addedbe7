"""Runs what needs a process of its own."""

import subprocess
import sys
import textwrap


def run(program, imports="numpy as np, xaccel"):
    """Gives the output of a program, which must end well and in silence."""
    program = f"import {imports}\n" + textwrap.dedent(program)
    result = subprocess.run(
        [sys.executable, "-W", "ignore", "-c", program], capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout.strip()
