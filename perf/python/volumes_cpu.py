"""Times volumes on the CPU, beside cc3d and edt at equal threads.

Needs connected-components-3d, edt, SciPy and scikit-image.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import cc3d
import edt
import numpy as np
from timing import median_ms, print_table, timed_once
from volumes import Case, Volumes

import xaccel


def compare(
    name: str, ours: Callable[[], Any], peer: Callable[[], Any]
) -> tuple[str, float, float]:
    expected, peer_ms = timed_once(peer)
    result = ours()
    assert np.allclose(result, expected, rtol=1e-4 if result.dtype.kind == "f" else 0)
    return name, median_ms(ours), peer_ms


def label(case: Case, neighbours: int) -> Any:
    return xaccel.label(case.volume, connectivity=neighbours, by_value=case.by_value, device="cpu")[
        0
    ]


def labels(volumes: Volumes) -> None:
    xaccel.set_threads(1)
    rows = [
        compare(
            f"{case.name}, {neighbours}",
            partial(label, case, neighbours),
            partial(cc3d.connected_components, case.volume, connectivity=neighbours),
        )
        for case in volumes.to_label()
        for neighbours in (6, 26)
    ]
    print_table("Labels, 1 thread", ("xaccel", "cc3d"), rows)


def distances(volumes: Volumes, threads: int) -> None:
    xaccel.set_threads(threads)
    rows = []
    for case in (*volumes.to_measure(), volumes.neurons._replace(name="every label")):
        options = case.spacings | {"to": "other" if case.by_value else "zero", "device": "cpu"}
        ours = partial(xaccel.distance, case.volume, **options)
        peer = partial(edt.edt, case.volume, anisotropy=case.spacing, parallel=threads)
        rows.append(compare(case.name, ours, peer))
    print_table(f"Distance, {threads} thread{'s' * (threads > 1)}", ("xaccel", "edt"), rows)


def main() -> None:
    volumes = Volumes(__doc__)
    print("\n## Volumes, on the CPU")
    labels(volumes)
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        distances(volumes, threads)


if __name__ == "__main__":
    main()
