"""Labels a huge Zarr mask to Zarr on a local cluster of small workers, beside dask-image.

Needs xaccel[dask], distributed, zarr and dask-image. At the default size it takes 12 GB of
temporary files, and the check against SciPy takes 2 GB of memory of its own.

Time dask-image on Dask 2025.1.0: on 2026.11.0 it labels each chunk many times over.
"""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import zarr
from dask_image import ndmeasure
from distributed import Client, KilledWorker, wait
from scipy import ndimage

import xaccel.dask

EIGHT_NEIGHBOURS = np.ones((3, 3), bool)
GRAIN = 2
PACKAGES = ("dask", "dask-image", "zarr", "scipy")
HEADER = """\
| Labeller | Side | Wall, s | CPU, s | Peak, MB | Spilled, MB | Sent, MB | Workers lost | Load |
|---|--:|--:|--:|--:|--:|--:|--:|--:|"""
Totals = dict[str, Any]
Labeller = Callable[[da.Array], tuple[da.Array, Totals]]


def with_xaccel(mask: da.Array) -> tuple[da.Array, Totals]:
    labels, count = xaccel.dask.label(mask)
    return labels, {"count": count}


def with_xaccel_and_stats(mask: da.Array) -> tuple[da.Array, Totals]:
    labels, count, stats = xaccel.dask.label_with_stats(mask)
    sums = da.map_blocks(np.multiply, stats["label"].astype(np.int64), stats["area"], dtype=int)
    return labels, {"count": count, "sum of labels": sums.sum()}


def with_dask_image(mask: da.Array) -> tuple[da.Array, Totals]:
    labels, count = ndmeasure.label(mask, EIGHT_NEIGHBOURS)
    return labels, {"count": count}


def noise(block_info: dict[None, Any]) -> Any:
    """Specks on the left, which thicken until on the right one component spans the image."""
    chunk = block_info[None]
    (top, bottom), (left, right) = chunk["array-location"]
    density = 0.05 + 0.4 * np.arange(left, right, GRAIN) / chunk["shape"][1]
    shape = (len(range(top, bottom, GRAIN)), len(density))
    grains = np.random.default_rng([top, left]).random(shape, np.float32) < density
    return grains.repeat(GRAIN, 0).repeat(GRAIN, 1)[: bottom - top, : right - left]


def write_mask(path: Path, side: int, chunk: int) -> None:
    chunks = da.core.normalize_chunks(chunk, (side, side))
    da.map_blocks(noise, chunks=chunks, meta=np.empty((0, 0), bool)).to_zarr(path, overwrite=True)


def worker_bytes(dask_worker: Any) -> tuple[int, int, int]:
    """A worker's peak resident memory, and what it has spilled to disk and sent to others."""
    (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    spilled = dask_worker.data.cumulative_metrics.get(("disk-write", "bytes"), 0)
    return int(peak) * 1024, spilled, dask_worker.transfer_outgoing_bytes_total


def cpu_seconds(client: Client) -> float:
    """Of the workers, and of this process, which is also the scheduler."""
    return float(sum(client.run(time.process_time).values(), time.process_time()))


def run(labeller: Labeller, mask: Path, labels: Path, settings: argparse.Namespace) -> Totals:
    """Prints a row of the table. Gives the labeller's totals, or none if it does not finish."""
    with Client(
        n_workers=settings.workers,
        threads_per_worker=1,
        memory_limit=settings.memory,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # its status pages, on a free port
        local_directory=str(mask.parent),
    ) as client:
        first_workers = client.nthreads().keys()
        cpu_start, start = cpu_seconds(client), time.perf_counter()
        lazy_labels, lazy_totals = labeller(da.from_zarr(mask))
        stored = lazy_labels.to_zarr(labels, overwrite=True, compute=False)
        futures = client.compute([stored, *lazy_totals.values()])
        try:
            wait(futures, timeout=settings.limit)
            totals = dict(zip(lazy_totals, client.gather(futures)[1:], strict=True))
            wall = f"{time.perf_counter() - start:.1f}"
        except (TimeoutError, KilledWorker) as error:
            totals, wall = {}, f"{type(error).__name__} at {time.perf_counter() - start:.0f}"
        cpu, usage = cpu_seconds(client) - cpu_start, client.run(worker_bytes)
    peak, spilled, sent = np.array(list(usage.values())).T / 1e6
    cells = [
        labeller.__name__.removeprefix("with_").replace("_", " "),
        f"{lazy_labels.shape[0]:,}",
        wall,
        f"{cpu:.1f}",
        *(f"{megabytes:,.0f}" for megabytes in (peak.max(), spilled.sum(), sent.sum())),
        str(len(first_workers - usage.keys())),
        f"{os.getloadavg()[0]:.1f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)
    return totals


def check(mask: Path, stores: list[Path], totals: list[Totals]) -> str:
    """Compares each pixel of the stores with SciPy's labels of the whole mask, kept on disk."""
    pixels = zarr.open_array(mask)
    expected = np.memmap(mask.with_name("scipy"), np.int32, "w+", shape=pixels.shape)
    count = ndimage.label(pixels[:], EIGHT_NEIGHBOURS, output=expected)
    for store in stores:
        labels = zarr.open_array(store)
        for place in da.core.slices_from_chunks(da.from_zarr(labels).chunks):
            if not np.array_equal(labels[place], expected[place]):
                raise SystemExit(f"the labels differ from SciPy's in {place}")
    truth = {"count": count, "sum of labels": expected.sum(dtype=np.int64)}
    if not all(found.items() <= truth.items() for found in totals):
        raise SystemExit(f"the totals are {totals}, but SciPy's are {truth}")
    return f"At a side of {len(expected):,}, xaccel's {count:,} labels equal SciPy's at each pixel."


def compare_at(side: int, folder: Path, settings: argparse.Namespace) -> tuple[bool, str]:
    """Gives whether all that ran finished, and the verdict on xaccel's labels."""
    mask, plain, measured = (folder / name for name in ("mask", "plain", "measured"))
    write_mask(mask, side, settings.chunk)
    before = run(with_xaccel, mask, plain, settings)
    peer = {} if settings.alone else run(with_dask_image, mask, folder / "peer", settings)
    after = run(with_xaccel, mask, plain, settings)
    with_stats = run(with_xaccel_and_stats, mask, measured, settings)
    if not (before and after and with_stats):
        raise SystemExit("xaccel did not finish")
    return bool(peer or settings.alone), check(
        mask, [plain, measured], [before, peer, after, with_stats]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=40_000, help="halved until dask-image finishes")
    parser.add_argument("--chunk", type=int, default=4_000, help="the side of a chunk")
    parser.add_argument("--workers", type=int, default=2, help="each has one thread")
    parser.add_argument("--memory", default="2GB", help="the cap on each worker")
    parser.add_argument("--limit", type=float, default=600, help="the seconds that a run may take")
    parser.add_argument("--alone", action="store_true", help="leave out dask-image")
    settings = parser.parse_args()

    print(*(f"{name} {version(name)}" for name in PACKAGES), sep=", ", end="\n\n")
    print(HEADER)
    side, finished, verdicts = settings.side, False, []
    while not finished:
        with tempfile.TemporaryDirectory() as folder:
            finished, verdict = compare_at(side, Path(folder), settings)
        verdicts.append(verdict)
        side //= 2
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
