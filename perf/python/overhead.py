"""Measures what a call on a 3840×2160 CuPy array costs beyond the C call with the same results.

    python perf/python/overhead.py $(pkg-config --cflags --libs --static xaccel)

Needs CuPy, SciPy, scikit-image, and the C library with CUDA, whose flags are the arguments.
Python allocates its results in each call, and C never. Fails if a difference is past the target.
"""

import ctypes
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
from timing import UHD, masks, photograph, print_heading, print_row

import xaccel

TARGET_MICROSECONDS = 30
ROUNDS, CALLS = 20, 50
TABLE_ROWS = 4096


class Work(ctypes.Structure):
    _fields_ = [
        ("context", ctypes.c_void_p),
        *[(name, ctypes.c_int32) for name in ("width", "height")],
        *[(name, ctypes.c_void_p) for name in ("first", "second", "result", "tables")],
        ("rows", ctypes.c_int32),
    ]


def compile_c_calls(flags: list[str]) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library, source = f"{folder}/overhead.so", Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", library, *flags], check=True)
        return ctypes.CDLL(library)


class Case:
    """One operation, whose C call and Python call take turns."""

    def __init__(self, library: ctypes.CDLL, function: Callable[..., Any], *images: Any) -> None:
        self.function, self.images = function, images
        self.outputs = cupy.empty(UHD, "int32"), cupy.empty((TABLE_ROWS, 9))
        pointers = [array.data.ptr for array in (images[0], images[-1], *self.outputs)]
        self.work = Work(None, UHD[1], UHD[0], *pointers, TABLE_ROWS)
        self.time_c = library[f"time_{function.__name__}"]
        self.time_c.restype = ctypes.c_double
        self.in_c: list[float] = []
        self.in_python: list[float] = []

    def sample(self) -> None:
        stream = cupy.cuda.get_current_stream()
        only_enqueues = self.function in (xaccel.distance, xaccel.stereo)
        self.in_c.append(self.time_c(ctypes.byref(self.work)))
        assert self.in_c[-1] > 0, "the C call failed"
        start = time.perf_counter()
        results = self.function(*self.images)
        if only_enqueues:
            stream.synchronize()
        self.in_python.append(time.perf_counter() - start)
        del results

    def microseconds(self) -> tuple[float, float, float]:
        in_c, in_python = (1e6 * statistics.median(times) for times in (self.in_c, self.in_python))
        return in_c, in_python, in_python - in_c


def main() -> int:
    library = compile_c_calls(sys.argv[1:])
    mask, photo = cupy.asarray(masks(UHD)["blobs"]), cupy.asarray(photograph(UHD))
    grey = photo[..., 1].copy()
    assert xaccel.label(mask)[1] < TABLE_ROWS
    cases = [
        Case(library, xaccel.label, mask),
        Case(library, xaccel.label_with_stats, mask),
        Case(library, xaccel.distance, mask),
        Case(library, xaccel.min_max_loc, grey.astype("float32")),
        Case(library, xaccel.superpixels, photo),
        Case(library, xaccel.stereo, grey, cupy.roll(grey, -20, axis=1)),
    ]
    # Rounds spread each case over the whole run, so that a busy moment spoils none.
    for _, case, _ in itertools.product(range(ROUNDS), cases, range(CALLS)):
        case.sample()
    print_heading("µs", "C", "Python", f"Difference (target {TARGET_MICROSECONDS})")
    for case in cases:
        print_row(case.function.__name__, *case.microseconds())
    return int(max(case.microseconds()[2] for case in cases) > TARGET_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
