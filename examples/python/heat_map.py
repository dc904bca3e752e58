"""Draws a level from above, hotter where one spot sees more of a person standing there.

The defaults suit the sample world, in metres. It needs Pillow.
"""

import argparse
import sys

import numpy as np
from PIL import Image

import sightline

SAMPLES = 8  # Up each person.

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("world", nargs="?", default="sample")
parser.add_argument("--eye", type=float, nargs=3, default=(0, -12, 1.7), metavar=("X", "Y", "Z"))
parser.add_argument("--height", type=float, default=1.8, help="a person's, in the world's units")
parser.add_argument("--size", type=int, default=400, help="pixels on the longer side")
parser.add_argument("--output", default="heat_map.png")
arguments = parser.parse_args()


def draw(world: sightline.Client) -> Image.Image:
    description = world.describe()
    up = description.up.coordinate
    low, high = np.delete(description.bounds.reshape(2, 3), up, axis=1)
    pixel = max(high - low) / arguments.size
    across, along = (np.arange(low[axis] + pixel / 2, high[axis], pixel) for axis in (0, 1))
    plan = np.stack(np.meshgrid(across, along[::-1] if up == 2 else along), axis=-1)

    # The floor nearest to the watcher's own, so that the map keeps to one storey.
    feet = np.insert(plan.reshape(-1, 2), up, arguments.eye[up] - arguments.height, axis=1)
    floors = world.ground(feet, pick="nearest")
    seen = np.zeros(len(feet))
    for sample in range(1, SAMPLES + 1):
        feet[:, up] = floors.heights + arguments.height * sample / SAMPLES
        seen += world.sight(arguments.eye, feet).clear / SAMPLES

    ramp = [(30, 36, 66), (150, 50, 110), (240, 120, 60), (255, 230, 140)]
    colors = np.stack([np.interp(seen, np.linspace(0, 1, 4), band) for band in zip(*ramp)], axis=1)
    colors[~floors.found] = 0
    watcher = np.linalg.norm(plan.reshape(-1, 2) - np.delete(arguments.eye, up), axis=1) < 3 * pixel
    colors[watcher] = (0, 130, 255)
    print(f"{np.count_nonzero(seen)} of {floors.found.sum()} places are in sight")
    return Image.fromarray(colors.round().astype(np.uint8).reshape(len(along), len(across), 3))


try:
    with sightline.Client(arguments.world) as client:
        draw(client).save(arguments.output)
except sightline.Error as error:
    sys.exit(str(error))
