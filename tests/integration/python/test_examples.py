"""The Python examples, run as their headers say."""

import os
import subprocess
import sys

import numpy as np
from harness import ROOT
from PIL import Image


def run(daemon, *command):
    environment = os.environ | {"SIGHTLINE_SERVER": daemon.address}
    return subprocess.check_output(command, env=environment, text=True)


def test_the_bot_stays_on_the_ground_and_out_of_walls(daemon, sample):
    lines = run(daemon, sys.executable, ROOT / "examples/python/bot.py").splitlines()
    feet = np.array([line.split()[1:4] for line in lines], float)
    assert len(feet) == 200 and np.ptp(feet[:, :2], axis=0).max() > 10
    assert any("wall (" in line for line in lines)
    assert sample.snap(feet, distance=0.01).found.all()
    chests = feet + (0, 0, 1)
    assert sample.sight(chests[:-1], chests[1:]).clear.all()


def test_the_server_loop_tells_the_hall_about_the_runner_whenever_it_shows(daemon, sample):
    lines = run(daemon, sys.executable, ROOT / "examples/python/interest_server.py").splitlines()
    changes = [int(line.split()[1][:-1]) for line in lines if line.endswith(" 1 about 4")]
    told = np.cumsum(np.isin(np.arange(640), changes)) % 2 == 1
    path = [np.float32([10, 0, 0])]
    while len(path) < 640:
        displacement = np.float32([-path[-1][1] / 2, path[-1][0] / 2, -2]) / 64
        path.append(sample.move(path[-1], displacement, radius=0.3, height=1.8, step=0.4).feet[0])
    assert np.ptp(path, axis=0)[:2].min() > 15
    shows = sample.sight((-0.4, 2, 1.925), np.add(path, (0, 0, 1.5))).clear
    assert shows.any() and told[shows].all() and told.mean() < 0.25


def test_the_heat_map_has_the_fences_shadow(daemon, tmp_path):
    options = "rooms --eye 0 2 1 --height 1 --size 100 --output".split()
    run(
        daemon, sys.executable, ROOT / "examples/python/heat_map.py", *options, tmp_path / "map.png"
    )
    pixels = np.asarray(Image.open(tmp_path / "map.png"))
    assert pixels.shape == (50, 100, 3)
    assert (pixels[:, :10] == (30, 36, 66)).all()
    assert (pixels[:, 10:45] == (255, 230, 140)).all()
    assert pixels[15, 50].tolist() == [0, 130, 255]
