"""Trains a small network to find discs in noise, with the whole step's loss in one compiled graph.

The boundary loss (Kervadec and others, 2019) weighs each pixel's predicted probability by its
signed distance to the true border. Those distances are usually prepared by SciPy, image by image.
Here one call gives them for the batch, on its device, so the masks may change with every step.
"""

import torch
from torch import Tensor, nn

import xaccel

SIDE, BATCH = 48, 16
BOUNDARY_WEIGHT = 0.05


def random_batch(device: str) -> tuple[Tensor, Tensor]:
    """Gives noisy images and their masks, both (N, 1, H, W)."""
    x, y, radius = torch.rand(3, BATCH, 1, 1, 1, device=device)
    steps = torch.linspace(0, 1, SIDE, device=device)
    masks = torch.hypot(steps - x, steps[:, None] - y) < 0.1 + 0.15 * radius
    return masks + 0.5 * torch.randn(masks.shape, device=device), masks


@torch.compile(fullgraph=True)
def loss_of(network: nn.Module, images: Tensor, masks: Tensor) -> Tensor:
    logits = network(images)
    # Positive outside the masks and negative inside. An empty mask would give infinities.
    distances = xaccel.distance(masks, spatial_dims=2, to="nonzero", signed=True)
    boundary = (logits.sigmoid() * distances.clamp(-SIDE, SIDE)).mean()
    region = nn.functional.binary_cross_entropy_with_logits(logits, masks.float())
    return region + BOUNDARY_WEIGHT * boundary


def overlap(network: nn.Module, images: Tensor, masks: Tensor) -> float:
    """The intersection over the union of the predicted and the true masks."""
    predicted = network(images) > 0
    return float((predicted & masks).sum() / (predicted | masks).sum())


def train(steps: int = 200) -> tuple[float, float]:
    """Gives the overlap on unseen images, before and after."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() and xaccel.info().gpus else "cpu"
    layers = nn.Conv2d(1, 8, 5, padding=2), nn.ReLU(), nn.Conv2d(8, 1, 5, padding=2)
    network = nn.Sequential(*layers).to(device)
    optimiser = torch.optim.Adam(network.parameters(), lr=0.02)
    unseen = random_batch(device)
    before = overlap(network, *unseen)
    for _ in range(steps):
        optimiser.zero_grad()
        loss_of(network, *random_batch(device)).backward()
        optimiser.step()
    return before, overlap(network, *unseen)


if __name__ == "__main__":
    print("Overlap before and after training: {:.2f}, {:.2f}".format(*train()))
