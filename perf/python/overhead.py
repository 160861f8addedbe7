"""Measures what a call on a 3840×2160 CuPy array costs beyond the C call with the same results.

    python perf/python/overhead.py $(pkg-config --cflags --libs --static xaccel)

Needs CuPy, SciPy, scikit-image, and the C library with CUDA, whose flags are the arguments.
Python allocates its results in each call, and C never. Fails if a difference is past the target.
"""

import ctypes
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
CALLS = 300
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


def microseconds(library: ctypes.CDLL, function: Callable[..., Any], *images: Any) -> list[float]:
    """The medians of the C call and of the Python call, which take turns."""
    result, tables = cupy.empty(UHD, "int32"), cupy.empty((TABLE_ROWS, 9))
    arrays = images[0], images[-1], result, tables
    work = Work(None, UHD[1], UHD[0], *(array.data.ptr for array in arrays), TABLE_ROWS)
    time_c = library[f"time_{function.__name__}"]
    time_c.restype = ctypes.c_double
    stream = cupy.cuda.get_current_stream()
    only_enqueues = function in (xaccel.distance, xaccel.stereo)

    in_c, in_python = [], []
    for _ in range(CALLS):
        in_c.append(time_c(ctypes.byref(work)))
        start = time.perf_counter()
        results = function(*images)
        if only_enqueues:
            stream.synchronize()
        in_python.append(time.perf_counter() - start)
        del results
    assert min(in_c) > 0, "the C call failed"
    return [1e6 * statistics.median(times) for times in (in_c, in_python)]


def main() -> int:
    library = compile_c_calls(sys.argv[1:])
    mask, photo = cupy.asarray(masks(UHD)["blobs"]), cupy.asarray(photograph(UHD))
    grey = photo[..., 1].copy()
    assert xaccel.label(mask)[1] < TABLE_ROWS
    cases: list[tuple[Callable[..., Any], list[Any]]] = [
        (xaccel.label, [mask]),
        (xaccel.label_with_stats, [mask]),
        (xaccel.distance, [mask]),
        (xaccel.min_max_loc, [grey.astype("float32")]),
        (xaccel.superpixels, [photo]),
        (xaccel.stereo, [grey, cupy.roll(grey, -20, axis=1)]),
    ]
    print_heading("µs", "C", "Python", f"Difference (target {TARGET_MICROSECONDS})")
    differences = []
    for function, images in cases:
        in_c, in_python = microseconds(library, function, *images)
        differences.append(in_python - in_c)
        print_row(function.__name__, in_c, in_python, differences[-1])
    return int(max(differences) > TARGET_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
