"""Loading files through a real daemon, and geometry to compare its triangles with."""

import json
import os
import subprocess
from dataclasses import dataclass

import numpy as np

import sightline
from harness import PROGRAMS, ROOT, start_daemon

FILES = ROOT / "tests/files"


@dataclass
class Level:
    world: sightline.Description
    triangles: np.ndarray
    surfaces: list[str]
    opaque: list[bool]

    @property
    def names(self) -> list[str]:
        return self.world.objects.names

    def triangles_of(self, index: int) -> np.ndarray:
        first = self.world.objects.first_triangles[index]
        return self.triangles[first : first + self.world.objects.triangle_counts[index]]


def opaque(world: sightline.Description, mesh: sightline.Mesh) -> list[bool]:
    flag = sightline.ObjectFlag
    flags = np.repeat(world.objects.flags, world.objects.triangle_counts)
    blocks = flags & (flag.BLOCKS_SIGHT | flag.TRANSLUCENT) == flag.BLOCKS_SIGHT
    marked = mesh.translucent if mesh.translucent.size else np.False_
    return list((blocks | (flags & flag.OPAQUE != 0)) & ~marked)


def load(path, *options) -> Level:
    with start_daemon(*options, path) as daemon, sightline.Client(address=daemon.address) as client:
        world, mesh = client.describe(), client.triangles()
        surfaces = [world.surface_names[surface] for surface in mesh.surfaces]
        return Level(world, mesh.vertices.astype(float), surfaces, opaque(world, mesh))


def refusal(path) -> str:
    command = [PROGRAMS / "sightlined", "--check", path]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 1, checked.stdout + checked.stderr
    return checked.stderr


def write(path, contents):
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def world_file(folder, *files, **keys):
    return write(folder / "world.json", json.dumps({"version": 1, "files": files, **keys}))


def generator() -> np.random.Generator:
    return np.random.default_rng(int(os.environ.get("SIGHTLINE_TEST_SEED", 1)))


def translation(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


def scaling(factors):
    return np.diag([*factors, 1.0])


def rotation(axis, degrees):
    """By Rodrigues' formula."""
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    angle = np.radians(degrees)
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return matrix


def moved(matrix, points):
    return np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]


def placed(matrix, triangles):
    """A mirrored triangle keeps its front."""
    triangles = moved(matrix, triangles)
    return triangles[:, [0, 2, 1]] if np.linalg.det(matrix) < 0 else triangles


def normals(triangles):
    """Each is as long as its triangle's area."""
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def assert_same(actual, expected, tolerance=1e-4):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def assert_same_in_any_order(actual, expected, tolerance):
    """The triangles may come in any order, and each may start at any corner."""
    assert len(actual) == len(expected)
    turned = np.concatenate([np.roll(actual, shift, axis=1) for shift in range(3)])
    for triangle in expected:
        assert np.abs(turned - triangle).max(axis=(1, 2)).min() <= tolerance


def terrain(side=5):
    """The vertices and faces of uneven ground, with Y up."""
    x, z = np.divmod(np.arange(side * side), side)
    vertices = np.stack([x, np.sin(x) * np.cos(z) / 2 + 1, z], axis=1)
    cells = np.flatnonzero((x < side - 1) & (z < side - 1))[:, None]
    return vertices, (cells + [0, 1, side, side, 1, side + 1]).reshape(-1, 3)
