"""Real daemons and small scenes, to test the Python client, the examples and the viewer with."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

import sightline

ROOT = Path(__file__).resolve().parents[3]
SAMPLE = ROOT / "deploy/sample/sample.json"
PROGRAMS = Path(os.environ["SIGHTLINE_PROGRAMS"])


class Server:
    """A program that runs until it is stopped, and prints where it can be reached."""

    def __init__(self, command, ready):
        self.log = tempfile.NamedTemporaryFile("a")
        self.process = subprocess.Popen(command, stdout=self.log, stderr=self.log)
        deadline = time.monotonic() + 60
        while not (found := re.search(ready, self.output())):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output()
            time.sleep(0.01)
        self.address = found[1]

    def output(self):
        return Path(self.log.name).read_text()

    def stop(self):
        """A sanitizer's finding would spoil the exit status."""
        self.process.terminate()
        assert self.process.wait(30) == 0, self.output()

    @contextlib.contextmanager
    def paused(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self.log:
            self.stop()


def start_daemon(*arguments, listen="127.0.0.1:0"):
    command = [PROGRAMS / "sightlined", "--listen", listen, "--threads", "1", *arguments]
    return Server(command, r"listening on (\S+)\s")


def rectangle(x, y, z):
    """The corners of a box that is flat on one axis, which is given as a single number."""
    axes = [x, y, z]
    first, second = (axis for axis in range(3) if isinstance(axes[axis], tuple))
    corners = []
    for a, b in (0, 0), (1, 0), (1, 1), (0, 1):
        corner = list(axes)
        corner[first], corner[second] = axes[first][a], axes[second][b]
        corners.append(corner)
    return corners


QUAD = [[0, 1, 2], [0, 2, 3]]
FLOOR, DECK, FENCE, NEAR, FAR, ASIDE, CRATE = range(7)


def two_rooms(names=None):
    """Rooms either side of x = 0, with a door there from y = -1 to 1 and z = 0 to 2."""
    scene = sightline.Scene(surface_names=["stone", "wood"], layer_names=["level", "props"])
    scene.add_cluster("west", box=(-10, -5, 0, 0, 5, 3))
    scene.add_cluster("east", box=(0, -5, 0, 10, 5, 3))
    scene.add_portal(names or "gate", rectangle(0, (-1, 1), (0, 2)), door=True)
    scene.add_object(names or "floor", rectangle((-10, 10), (-5, 5), 0), QUAD, surface=[0, 1])
    scene.add_object("deck", rectangle((6, 8), (-5, -3), 1.75), QUAD, surface=1)
    scene.add_object("fence", rectangle(-8, (-5, 5), (0, 3)), QUAD, layers=2)
    for name, (x, y) in {"near": (-2, 0), "far": (5, 0), "aside": (5, 4)}.items():
        scene.add_object(name, box=(x - 0.1, y - 0.1, 0.9, x + 0.1, y + 0.1, 1.1))
    scene.add_object("crate", box=(-9.5, 4, 0.5, -9, 4.5, 1), flags=sightline.ObjectFlag.MOVABLE)
    return scene


@pytest.fixture(scope="session")
def daemon():
    with start_daemon(SAMPLE) as started:
        with sightline.Client(address=started.address) as client:
            client.upload("rooms", two_rooms())
        yield started


@pytest.fixture
def rooms(daemon):
    with sightline.Client("rooms", address=daemon.address) as client:
        yield client


@pytest.fixture
def sample(rooms):
    return rooms.on("sample")


@pytest.fixture
def match(rooms, request):
    client = rooms.on(instance=request.node.name)
    client.create_instance()
    return client
