"""Draws doc/benchmarks.svg from the tables of doc/benchmarks.md. Needs Matplotlib."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOC = Path(__file__).parents[1] / "doc"

# Each row of the chart, with the heading of its table.
ROWS = {
    "Labels / OpenCV's BKE": "Labels on the GPU: mask, 8-connected, first-pixel labels",
    "Labels by value / NPP": "Labels on the GPU: by value, 4-connected, first-pixel labels",
    "Distance, random sites / NPP": "Random sites",
    "Distance, shapes / NPP": "Hard shapes and real masks",
    "minMaxLoc / NPP": "CUDA, against NPP",
    "minMaxLoc / OpenCV's OpenCL": "OpenCL, result on the host",
    "Superpixels / BASS": "Superpixels",
    "Stereo / OpenCV's CSBP": "Stereo, against cuda::StereoConstantSpaceBP with 16-bit messages",
}


def ratios_by_heading(page: str) -> dict[str, list[float]]:
    tables = re.findall(r"^### (.*)\n\n((?:\|.*\n)+)", page, re.MULTILINE)
    return {
        heading: [float(ratio) for ratio in re.findall(r"\| ([\d.]+)× \|", table)]
        for heading, table in tables
    }


def main() -> None:
    ratios = ratios_by_heading((DOC / "benchmarks.md").read_text())
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "xaccel"})
    figure, axes = plt.subplots(figsize=(8, 3.4), layout="constrained")
    for name, heading in ROWS.items():
        axes.scatter(ratios[heading], [name] * len(ratios[heading]), color="#1f6feb", alpha=0.55)
    ticks = [1, 2, 5, 10, 20, 50, 100, 300]
    axes.set(xscale="log", xlim=(0.9, 350), xlabel="Times faster on an H100; a dot for each input")
    axes.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    axes.minorticks_off()
    axes.axvline(1, color="black")
    axes.grid(axis="x", alpha=0.3)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    figure.savefig(DOC / "benchmarks.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
