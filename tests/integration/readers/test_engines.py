"""A level in an engine's coordinates is written as its exporter writes it, and served with
--engine. The engine's own points, rotations and cameras must then work unchanged."""

import base64
import json
import subprocess
from dataclasses import dataclass

import numpy as np
import pytest
from harness import PROGRAMS, start_daemon
from levels import assert_same, refusal, world_file, write
from test_fbx import Fbx

import sightline as sl


@dataclass
class Engine:
    name: str
    axes: list  # Its right, up and forward directions.
    per_metre: float

    def point(self, right, up, forward):
        return np.array([right, up, forward]) @ self.axes * self.per_metre

    def turn_right(self):
        """What the engine's own editor gives for a quarter turn to the right."""
        sine = np.sqrt(0.5)
        return {"unity": [0, sine, 0, sine], "unreal": [0, 0, sine, sine],
                "godot": [0, -sine, 0, sine]}[self.name]

    def camera_matrix(self, eye):
        """For column vectors: 90 degrees wide, looking forward, as the engine makes it."""
        view = np.eye(4)
        view[:3] = np.c_[self.axes, -np.dot(self.axes, eye)]
        near = 0.1 * self.per_metre
        depth = [0, 0, 0, near] if self.name == "unreal" else [0, 0, 1.002, -2.002 * near]
        projection = np.array([[1, 0, 0, 0], [0, 1, 0, 0], depth, [0, 0, 1, 0]])
        depths = "one-to-zero" if self.name == "unreal" else "minus-one-to-one"
        return sl.MatrixCamera(projection @ view, depths)


UNITY = Engine("unity", [[1, 0, 0], [0, 1, 0], [0, 0, 1]], 1)
UNREAL = Engine("unreal", [[0, 1, 0], [0, 0, 1], [1, 0, 0]], 100)
GODOT = Engine("godot", [[1, 0, 0], [0, 1, 0], [0, 0, -1]], 1)

# In metres to the right, up and forward. Seen from their fronts, the corners run anticlockwise.
LEVEL = {
    "floor": [(1, 0.5, 1), (9, 0.5, 1), (1, 0.5, 12)],
    "ceiling": [(1, 3, 1), (1, 3, 12), (9, 3, 1)],
    "wall": [(1, 0, 5), (5, 0, 5), (1, 4, 5)],
    "sign": [(30, 1, 3), (31, 1, 3), (30, 2, 3)],
}


def write_fbx(folder, meshes, up_axis):
    fbx = Fbx()
    fbx.settings = {"UpAxis": up_axis, "UpAxisSign": 1, "UnitScaleFactor": 1.0}
    for name, corners in meshes.items():
        fbx.mesh(fbx.model(name), corners)
    return fbx.save(folder)


def write_gltf(folder, meshes):
    data = np.array(list(meshes.values()), "<f4").tobytes()
    numbers = range(len(meshes))
    return write(folder / "level.gltf", json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(numbers)}],
        "nodes": [{"name": name, "mesh": i} for i, name in enumerate(meshes)],
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}}]} for i in numbers],
        "accessors": [{"bufferView": 0, "byteOffset": 36 * i, "componentType": 5126, "count": 3,
                       "type": "VEC3"} for i in numbers],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:;base64," + base64.b64encode(data).decode()}],
    }))


# What each exporter does to a point. None of them changes how the level looks.
EXPORTS = {
    "unity fbx": (UNITY, lambda x, y, z: (-100 * x, 100 * y, 100 * z), write_fbx, 1),
    "unity gltf": (UNITY, lambda x, y, z: (-x, y, z), write_gltf),
    "unreal fbx": (UNREAL, lambda x, y, z: (x, -y, z), write_fbx, 2),
    "unreal gltf": (UNREAL, lambda x, y, z: (x / 100, z / 100, y / 100), write_gltf),
    "godot gltf": (GODOT, lambda x, y, z: (x, y, z), write_gltf),
}


def export(name, folder):
    engine, convert, save, *settings = EXPORTS[name]
    meshes = {part: np.array([convert(*engine.point(*corner)) for corner in corners], float)
              for part, corners in LEVEL.items()}
    return engine, save(folder, meshes, *settings)


@pytest.mark.parametrize("name", EXPORTS)
def test_the_engines_own_numbers_work_unchanged(name, tmp_path):
    engine, path = export(name, tmp_path)
    at, close = engine.point, 1e-4 * engine.per_metre
    _, up, forward = np.array(engine.axes)
    with start_daemon("--engine", engine.name, path) as daemon, \
            sl.Client(address=daemon.address) as client:
        floors = client.ground([at(2, 9, 2), at(-2, 9, 2)], normals=True)
        assert list(floors.found) == [True, False]
        assert_same(floors.heights[0], 0.5 * engine.per_metre, close)
        assert_same(floors.normals[0], up)
        hit = client.sight([at(2, 1, 4)], [at(2, 1, 8)], hits=True)
        assert_same([*hit.fractions, *hit.normals[0]], [0.25, *-forward])

        eye = at(30, 1, 0)
        for camera in sl.Camera(eye, forward), engine.camera_matrix(eye):
            assert list(client.visible(camera).objects) == [list(LEVEL).index("sign")]

        # A plank that points forward is turned to point right.
        match = client.on(instance="match")
        match.create_instance()
        ends = np.array([at(-0.1, -0.1, 0), at(0.1, 0.1, 2)])
        match.set_movers("add", [1], at(-9, 0, 0), boxes=[*ends.min(0), *ends.max(0)], flags=1,
                         rotations=engine.turn_right())
        lines = match.sight([at(-8, 1, 0), at(-10, 1, 0)], [at(-8, -1, 0), at(-10, -1, 0)])
        assert list(lines.blocked) == [True, False]


@pytest.mark.parametrize("name", EXPORTS)
def test_a_world_file_takes_the_editors_transforms(name, tmp_path, rooms, daemon):
    engine, path = export(name, tmp_path)
    entry = {"path": path.name, "position": engine.point(0, 10, 0).tolist(), "scale": 2,
             "quaternion": engine.turn_right()}
    command = [PROGRAMS / "sightline", "--server", daemon.address, "upload"]
    for keys, flags in ({"engine": engine.name}, []), ({}, ["--engine", engine.name]):
        subprocess.run([*command, f"engine={world_file(tmp_path, entry, **keys)}", *flags],
                       check=True, capture_output=True, timeout=60)
        floor = rooms.on("engine").ground([engine.point(20, 30, -3)])
        assert_same(floor.heights, [11 * engine.per_metre], 1e-3)


def test_an_up_axis_that_the_engine_lacks_is_refused(tmp_path):
    assert "its engine has y up" in refusal(world_file(tmp_path, engine="unity", up="z"))
