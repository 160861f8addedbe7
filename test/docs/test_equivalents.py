"""Runs both calls of each row of doc/equivalents.md, and compares those that it says are equal."""

import re
from pathlib import Path

import cc3d
import edt
import numpy as np
import pytest
import skimage
from scipy import ndimage

import xaccel

PAGE = Path(__file__).parents[2] / "doc/equivalents.md"
PEERS = {"scipy.ndimage": ndimage, "skimage": skimage, "cc3d": cc3d, "edt": edt}


def rows():
    cells = re.findall(r"^\| `(.*?)` \| `(.*?)` \|(.*)\|$", PAGE.read_text(), re.MULTILINE)
    for theirs, ours, differences in cells:
        if theirs in PEERS:
            peer = PEERS[theirs]
        else:
            yield pytest.param(peer, theirs, ours, not differences.strip(), id=theirs)


def run(module, call):
    rng = np.random.default_rng(3)
    arrays = {
        "mask": rng.random((40, 60)) < 0.6,
        "ids": 3 * rng.integers(0, 4, (10, 12)).repeat(4, 0).repeat(5, 1),
        "heights": rng.random((40, 60), np.float32),
        "scan": rng.choice(np.uint8([0, 0, 0, 0, 0, 1, 2, 3]), (9, 10, 11)),
    }
    result = eval(f"module.{call}", {"module": module, "np": np} | arrays)
    return result if isinstance(result, tuple) else (result,)


@pytest.mark.parametrize(("peer", "theirs", "ours", "are_equal"), list(rows()))
def test_row(peer, theirs, ours, are_equal):
    expected, actual = run(peer, theirs), run(xaccel, ours)
    if are_equal:
        for mine, other in zip(actual, expected, strict=True):
            assert np.any(other)
            np.testing.assert_allclose(mine, other, rtol=1e-7)
