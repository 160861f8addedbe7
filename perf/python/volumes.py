"""The volumes that the benchmarks read, and the work that they time on them."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Case(NamedTuple):
    name: str
    volume: Any
    by_value: bool = False
    spacing: tuple[float, ...] = (1.0, 1.0, 1.0)  # z, y, x

    @property
    def spacings(self) -> dict[str, Any]:
        return dict(zip(("spacing_z", "spacing_y", "spacing_x"), self.spacing, strict=True))


class Volumes:
    """The files of the folder that the command line names."""

    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("folder", type=Path, help="see doc/benchmarks.md")
        folder = parser.parse_args().folder

        def read(name: str, by_value: bool) -> Case:
            saved = np.load(folder / f"{name}.npz")
            spacing = tuple(saved["spacing"].tolist()) if "spacing" in saved else (1.0, 1.0, 1.0)
            return Case(name, saved["volume"], by_value, spacing)

        self.neurons = read("connectomics", by_value=True)
        self.rock = read("rock_berea", by_value=False)
        self.organs = read("ct_organs_slab", by_value=True)
        self.folder = folder

    def to_label(self) -> Iterator[Case]:
        yield from (self.neurons, self.rock, self.organs)
        yield Case("30% noise", np.random.default_rng(1).integers(0, 10, (512,) * 3, np.uint8) < 3)

    def to_measure(self) -> Iterator[Case]:
        """Masks, whose distances to zero are wanted."""
        yield self.rock._replace(volume=self.rock.volume != 0)
        yield Case("rock_berea, inverted", self.rock.volume == 0)
        yield Case("to the organs", self.organs.volume == 0, spacing=self.organs.spacing)
        ids = self.neurons.volume
        yield Case("to one neuron", ids != ids[256, 256, 256], spacing=self.neurons.spacing)
