"""Removes small islands and holes from a batch of predicted masks, inside a CUDA graph.

Segmentation models end with this step, which is often left to the CPU, mask by mask. Here nothing
waits for the GPU, so one graph holds it all, and replays it for each new batch without Python.
"""

from collections.abc import Callable

import torch
from torch import Tensor

import xaccel

SIDE, BATCH = 256, 8
SMALLEST_AREA = 20  # of an island or a hole that stays, in pixels

Step = Callable[[Tensor], tuple[Tensor, Tensor]]


def clean(logits: Tensor) -> tuple[Tensor, Tensor]:
    """Gives the cleaned (N, 1, H, W) masks, and the (N, 1) counts of the objects in them."""
    masks = xaccel.fill_holes(logits > 0, SMALLEST_AREA - 1, spatial_dims=2)
    masks = xaccel.remove_small(masks, SMALLEST_AREA, spatial_dims=2)
    return masks, xaccel.label(masks, spatial_dims=2)[1]


def as_graph(step: Step, example: Tensor) -> Step:
    """Captures a step for inputs like `example`. Each replay overwrites the earlier results."""
    fixed_input, graph = example.clone(), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):  # xaccel needs no warm-up
        results = step(fixed_input)

    def replay(given: Tensor) -> tuple[Tensor, Tensor]:
        fixed_input.copy_(given)
        graph.replay()
        return results

    return replay


def predict(device: str) -> tuple[Tensor, Tensor]:
    """Stands in for a model: gives a ring in each mask, and logits with scattered errors."""
    x, y = 0.35 + 0.3 * torch.rand(2, BATCH, 1, 1, 1, device=device)
    steps = torch.linspace(0, 1, SIDE, device=device)
    rings = (torch.hypot(steps - x, steps[:, None] - y) - 0.2).abs() < 0.1
    is_wrong = torch.rand(rings.shape, device=device) < 0.02
    return rings, torch.where(rings ^ is_wrong, 1.0, -1.0)


def main(batches: int = 3) -> list[tuple[int, int, float]]:
    """Gives each batch's objects before and after, and the share of pixels that end up right."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() and xaccel.info().gpus else "cpu"
    step = as_graph(clean, predict(device)[1]) if device == "cuda" else clean
    report = []
    for _ in range(batches):
        truth, logits = predict(device)
        masks, counts = step(logits)
        before = xaccel.label(logits > 0, spatial_dims=2)[1]
        report.append(
            (int(before.sum()), int(counts.sum()), float((masks == truth).float().mean()))
        )
    return report


if __name__ == "__main__":
    for before, after, right in main():
        print(f"{before} objects became {after}, and {right:.2%} of the pixels are right")
