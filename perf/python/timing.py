"""What the Python benchmarks share: their inputs, their clock and their tables."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import skimage.data
import skimage.transform
from scipy import ndimage

UHD = (2160, 3840)


def median_ms(call: Callable[[], object], seconds: float = 0.15) -> float:
    """The median over `seconds`, after a call that is not timed. Slow calls get longer."""
    call()
    times: list[float] = []
    while sum(times) < seconds * (1 if len(times) >= 3 else 7):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def timed_once(call: Callable[[], Any]) -> tuple[Any, float]:
    """The result and the milliseconds of a peer that takes seconds."""
    start = time.perf_counter()
    result = call()
    return result, 1e3 * (time.perf_counter() - start)


def photograph(shape: tuple[int, int]) -> Any:
    resize: Any = skimage.transform.resize
    astronaut: Any = skimage.data.astronaut
    return resize(astronaut(), shape, order=1, preserve_range=True).astype(np.uint8)


def masks(shape: tuple[int, int]) -> dict[str, Any]:
    noise = np.random.default_rng(1).random(shape, dtype=np.float32)
    return {
        "50% noise": noise < 0.5,
        "blobs": ndimage.uniform_filter(ndimage.uniform_filter(noise, 21), 21) > 0.504,
        "0.1% set": noise < 0.001,
        "99.9% set": noise > 0.001,
    }


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|" + "---|" * len(columns))


def print_row(*cells: object) -> None:
    rounded = [float(f"{cell:.4g}") if isinstance(cell, float) else cell for cell in cells]
    texts = [f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in rounded]
    print(f"| {' | '.join(texts)} |", flush=True)


def print_table(
    title: str,
    columns: tuple[str, str],
    rows: list[tuple[str, float, float]],
    worst: Callable[[list[float]], float] = min,
) -> None:
    """Two times for each input, and the second over the first."""
    print(f"\n### {title}")
    print_heading("ms", *columns, "Ratio")
    ratios = [second / first for _, first, second in rows]
    for row, ratio in zip(rows, ratios, strict=True):
        print_row(*row, f"{ratio:.2f}")
    mean = statistics.geometric_mean(ratios)
    print_row("**geometric mean** (worst)", "", "", f"**{mean:.2f}** ({worst(ratios):.2f})")
