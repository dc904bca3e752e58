"""A bot roams a level: it walks straight on, and turns when something stops it.

The defaults suit the sample world, in metres. For a Quake 3 map, add --height 56.
"""

import argparse
import math
import random
import sys

import numpy as np

import sightline

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("world", nargs="?", default="sample")
parser.add_argument("--start", type=float, nargs=3, default=(0, -12, 1), metavar=("X", "Y", "Z"))
parser.add_argument("--height", type=float, default=1.8, help="the bot's, in the world's units")
parser.add_argument("--ticks", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
height: float = arguments.height
random.seed(arguments.seed)


def roam(world: sightline.Client) -> None:
    description = world.describe()
    up = description.up.coordinate
    feet = world.snap(arguments.start).points[0]
    heading = math.pi / 2
    for tick in range(arguments.ticks):
        stride = np.insert([math.cos(heading), math.sin(heading)], up, 0) * height / 2
        move = world.walk(
            feet,
            feet + stride,
            step=height / 3,
            height=height,
            radius=height / 6,
            max_slope_degrees=50,
            ids=True,
        )
        feet = move.ends[0]
        report = "{:4} {:9.3f} {:9.3f} {:9.3f}".format(tick, *feet)
        if not move.reached[0]:
            report += " " + sightline.WalkStatus(move.statuses[0]).name.lower()
            if move.stop_objects[0] >= 0:
                report += f" ({description.objects.names[move.stop_objects[0]]})"
            heading += random.uniform(0.5, 1.5) * math.pi
        print(report)


try:
    with sightline.Client(arguments.world) as client:
        roam(client)
except sightline.Error as error:
    sys.exit(str(error))
