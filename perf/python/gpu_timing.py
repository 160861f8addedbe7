"""The clock of the benchmarks on CuPy arrays."""

import itertools
from collections.abc import Callable
from typing import Any

import cupy
from timing import median_ms


def gpu_ms(function: Callable[..., Any], *arrays: Any) -> float:
    """Calls rotate among four copies, so that the cache does not hold a large input."""
    copies = itertools.cycle([[cupy.array(array) for array in arrays] for _ in range(4)])
    stream = cupy.cuda.get_current_stream()
    return median_ms(lambda: (function(*next(copies)), stream.synchronize()))
