"""Times two builds of the package in turns, on one CPU thread: GCC's and Clang's, say.

pip install --no-deps --target gcc .
CC=clang CXX=clang++ pip install --no-deps --target clang .
python perf/python/two_builds.py gcc clang
"""

import argparse
import functools
import itertools
import math
import multiprocessing
import os
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from timing import median_ms, print_table

ROUNDS, ROUND_SECONDS = 7, 0.02


@functools.cache
def calls_of(folder: str) -> dict[str, Callable[..., object]]:
    """Only for a worker, since a process can import only one of the builds."""
    sys.path.insert(0, folder)
    from workloads import operations, variations

    import xaccel

    xaccel.set_threads(1)
    return dict([*operations((1080, 1920)), *variations((1080, 1920))])


def names_in(folder: str) -> list[str]:
    return list(calls_of(folder))


def time_in(folder: str, name: str) -> float:
    return median_ms(functools.partial(calls_of(folder)[name], device="cpu"), ROUND_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs=2, metavar="FOLDER")
    parser.add_argument("--only", default="", help="the calls whose names hold this")
    arguments = parser.parse_args()
    # Or chance decides whether a worker's results are in new pages, whose faults outweigh the work.
    os.environ.update(MALLOC_MMAP_THRESHOLD_=str(32 << 20), MALLOC_TRIM_THRESHOLD_=str(1 << 30))
    start = multiprocessing.get_context("spawn")
    workers = [(ProcessPoolExecutor(1, start), folder) for folder in arguments.folders]
    names = workers[0][0].submit(names_in, arguments.folders[0]).result()
    times = {name: [math.inf] * 2 for name in names if arguments.only in name}
    # Rounds spread each call over the whole run, so that a busy moment spoils none.
    for _, (name, least), build in itertools.product(range(ROUNDS), times.items(), (0, 1)):
        worker, folder = workers[build]
        least[build] = min(least[build], worker.submit(time_in, folder, name).result())
    rows = [(name, first, second) for name, (first, second) in times.items()]
    print_table("One thread, 1920×1080", tuple(arguments.folders), rows, max)
    for worker, _ in workers:
        worker.shutdown()


if __name__ == "__main__":
    main()
