"""Runs the command's five operations on scikit-image's photographs: demo.py XACCEL FOLDER."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import skimage.data
from PIL import Image, ImageDraw
from scipy import ndimage

PHOTOGRAPHS = Path(skimage.data.__file__).parent
PANEL_HEIGHT = 220


class Demo:
    def __init__(self, xaccel: Path, folder: Path) -> None:
        self.xaccel, self.folder = xaccel, folder
        found = self.ask("info")
        self.device = "cuda" if found["cuda"]["available"] else "cpu"
        print(f"Device: {self.device}, {found[self.device]['devices'][0]}")

    def ask(self, *arguments: str | Path) -> Any:
        command = [self.xaccel, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder))

    def run(self, operation: str, *arguments: str | Path) -> Any:
        if operation != "minmax":
            arguments += ("-o", f"{operation}.tif", "--preview", f"{operation}.png")
        report = self.ask(operation, *arguments, "--device", self.device, "--repeat", "5")
        facts = [
            f"{name} {value}" for name, value in report.items() if name not in ("device", "ms")
        ]
        print(f"{operation:12} {report['device']:5} {report['ms']:8.3f} ms  {', '.join(facts)}")
        return report


def write_coin_mask(path: Path) -> None:
    """The photograph is lit unevenly, so coins are what stands out from their surroundings."""
    coins = skimage.data.coins()
    raised = ndimage.white_tophat(ndimage.median_filter(coins, 3), size=71) > 45
    Image.fromarray(ndimage.binary_opening(ndimage.binary_fill_holes(raised), iterations=2)).save(
        path
    )


def draw_circle(path: Path, centre: list[int], radius: float) -> None:
    picture = Image.fromarray(skimage.data.coins()).convert("RGB")
    x, y = centre
    box = (x - radius, y - radius, x + radius, y + radius)
    ImageDraw.Draw(picture).ellipse(box, outline="red", width=3)
    picture.save(path)


def draw_side_by_side(paths: list[Path], path: Path) -> None:
    panels = [Image.open(p).convert("RGB") for p in paths]
    panels = [p.resize((p.width * PANEL_HEIGHT // p.height, PANEL_HEIGHT)) for p in panels]
    strip = Image.new("RGB", (sum(p.width for p in panels), PANEL_HEIGHT))
    for index, panel in enumerate(panels):
        strip.paste(panel, (sum(p.width for p in panels[:index]), 0))
    strip.save(path, quality=88)


def main(xaccel: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_coin_mask(folder / "coins.png")
    demo = Demo(xaccel, folder)
    demo.run("label", "coins.png", "--min-area", "100", "--stats", "label.csv")
    demo.run("distance", "coins.png")
    deepest = demo.run("minmax", "distance.tif")
    draw_circle(folder / "minmax.png", deepest["max_loc"], deepest["max"])
    demo.run("superpixels", PHOTOGRAPHS / "astronaut.png", "--count", "400")
    pair = [PHOTOGRAPHS / f"motorcycle_{side}.png" for side in ("left", "right")]
    demo.run("stereo", *pair, "--disparities", "64")

    operations = ("label", "distance", "minmax", "superpixels", "stereo")
    draw_side_by_side([folder / f"{name}.png" for name in operations], folder / "all.jpg")
    print(f"Times include any copies to and from the device. The pictures are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
