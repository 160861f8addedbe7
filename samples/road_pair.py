"""Renders a synthetic street for a level stereo camera, and saves it as left.png and right.png.

Every surface is a plane with a random texture, so the true distances are known. Positions are in
metres from the left camera: x to the right, y downwards and z ahead.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import io

WIDTH, HEIGHT = 640, 240
FOCAL, HORIZON = 500, 90  # in pixels
BASELINE, CAMERA_HEIGHT = 0.5, 1.5
HALF_STREET, END_OF_STREET = 7, 80
# Two cars and a person, as upright boards: the left edge, width, height, distance and colour.
OBSTACLES = [
    (-0.9, 1.8, 1.5, 20, (0.3, 0.5, 0.9)),
    (2.4, 0.6, 1.8, 12, (0.9, 0.8, 0.3)),
    (-3.6, 1.8, 1.4, 8, (0.9, 0.3, 0.3)),
]

Floats = NDArray[np.float64]


def texture(u: Floats, v: Floats) -> Floats:
    """Gives the brightness at a place on a surface, with blotches of three sizes."""
    noise = np.random.default_rng(0).uniform(0.3, 1, (256, 256))
    layers = [
        ndimage.map_coordinates(noise, [u / size, v / size], order=1, mode="grid-wrap")
        for size in (0.06, 0.25, 1)
    ]
    return np.asarray(np.mean(layers, axis=0))


def view(camera_x: float) -> NDArray[np.uint8]:
    """Follows four rays through each pixel to the nearest surface."""
    rows, columns = (np.indices((2 * HEIGHT, 2 * WIDTH)) - 0.5) / 2
    across, down = (columns - WIDTH / 2) / FOCAL, (rows - HORIZON) / FOCAL
    to_road = np.where(down > 0, CAMERA_HEIGHT / down, np.inf)
    to_wall = (np.sign(across) * HALF_STREET - camera_x) / across
    z = np.minimum(np.minimum(to_road, to_wall), END_OF_STREET)
    x, y = camera_x + across * z, down * z

    is_road = z == to_road
    colour = np.where(is_road[..., None], 0.6, (1, 0.9, 0.75))
    colour[is_road & (abs(abs(x) - 1.5) < 0.08) & (z % 4 < 2)] = 1.3  # the lane's markings
    u, v = np.where(z == to_wall, z / 4, x), np.where(is_road, z / 4, y)
    for left, width, height, distance, paint in OBSTACLES:  # the farthest first
        along, up = camera_x + across * distance - left, CAMERA_HEIGHT - down * distance
        is_hit = (along > 0) & (along < width) & (up > 0) & (up < height)
        u[is_hit], v[is_hit], colour[is_hit] = along[is_hit], up[is_hit], paint

    rays = (texture(u, v)[..., None] * colour).clip(0, 1)
    return np.asarray(255 * rays.reshape(HEIGHT, 2, WIDTH, 2, 3).mean((1, 3)), np.uint8)


if __name__ == "__main__":
    io.imsave("left.png", view(0))
    io.imsave("right.png", view(BASELINE))
