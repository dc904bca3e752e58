"""Volumes and keys through a real daemon: from files, from uploads, and through the command."""

import base64
import json
import os
import subprocess

import numpy as np
import pytest

import sightline
from harness import PROGRAMS, QUAD, ROOT, rectangle, start_daemon
from levels import load, write
from test_fbx import FORMS, Fbx, record

KIND = sightline.VolumeKind
ARENA = ROOT / "examples/c/arena.json"

# An L that is 2 across and 1 high, with Y up, as a closed mesh.
OUTLINE = [(0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0)]
CORNERS = np.array([(x, y, z) for y in (0, 1) for x, z in OUTLINE], np.float32)
FAN = [(3, 4, 5), (3, 5, 0), (3, 0, 1), (3, 1, 2)]
SIDES = [(i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6) for i in range(6)]
FACES = np.array(
    [face[::-1] for face in FAN]
    + [np.add(face, 6) for face in FAN]
    + [np.take(side, half) for side in SIDES for half in QUAD]
)
SOUP = CORNERS[FACES].reshape(-1, 3)


def as_obj(folder, name):
    lines = [f"o {name}", *(f"v {x} {y} {z}" for x, y, z in CORNERS)]
    return write(folder / "l.obj", "\r\n".join(lines + [f"f {a} {b} {c}" for a, b, c in FACES + 1]))


def as_stl(folder, name):
    facets = "".join(
        "facet normal 0 0 0\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
        + "endloop\nendfacet\n"
        for corners in CORNERS[FACES]
    )
    return write(folder / "l.stl", f"solid {name}\n{facets}endsolid\n")


def as_gltf(folder, name, vertices=SOUP, **node):
    data = base64.b64encode(vertices.tobytes()).decode()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": name, "mesh": 0, **node}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(vertices), "type": "VEC3"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": vertices.nbytes}],
        "buffers": [{"byteLength": vertices.nbytes, "uri": f"data:;base64,{data}"}],
    }
    return write(folder / "l.gltf", json.dumps(document))


def as_fbx(folder, name):
    fbx = Fbx()
    fbx.mesh(fbx.model(name), CORNERS.astype(float), (FACES ^ [0, 0, -1]).ravel())
    return fbx.save(folder, 7400)


def as_collada(folder, name):
    return write(folder / "l.dae", f"""<COLLADA><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array id="a" count="36">{" ".join(map(str, CORNERS.ravel()))}
        </float_array><technique_common><accessor source="#a" count="12" stride="3"/>
        </technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="20"><input semantic="VERTEX" source="#v" offset="0"/>
        <p>{" ".join(map(str, FACES.ravel()))}</p></triangles></mesh></geometry>
        </library_geometries><library_visual_scenes><visual_scene id="s"><node name="{name}">
        <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        <scene><instance_visual_scene url="#s"/></scene></COLLADA>""")


@pytest.mark.parametrize("save, name, kind", [
    (as_obj, "moat-water", KIND.WATER),
    (as_stl, "moat-LAVA", KIND.LAVA),
    (as_gltf, "moat-trigger.001", KIND.TRIGGER),
    (as_fbx, "moat-lava", KIND.LAVA),
    (as_collada, "moat-water", KIND.WATER),
])
def test_a_concave_mesh_is_a_volume_in_every_format(tmp_path, save, name, kind):
    points = [(0.5, 0.5, 1.5), (1.5, 0.5, 0.5), (1.5, 0.5, 1.5), (0.5, -0.5, 0.5), (0.5, 1.5, 0.5)]
    with start_daemon(save(tmp_path, name)) as daemon:
        with sightline.Client(address=daemon.address) as client:
            world = client.describe()
            assert (world.volumes.names, list(world.volumes.kinds)) == (["moat"], [kind])
            assert (world.objects.names, world.triangle_count) == ([name], len(FACES))
            assert [len(each) for each in client.locate(points).volumes] == [1, 1, 0, 0, 0]


def test_gltf_extras_are_keys_and_may_give_a_surface_its_depth(tmp_path):
    surface = np.array([(0, 5, 0), (0, 5, 1), (1, 5, 0)], np.float32)
    extras = {"depth": 2, "flow": [0.1, 0], "Name": "Café \"Pool\"", "warm": False}
    world = load(as_gltf(tmp_path, "spa-water", surface, extras=extras)).world
    expected = {"depth": "2", "flow": "[0.1,0]", "Name": "Café \"Pool\"", "warm": "false"}
    assert world.keys_of_object(0) == world.keys_of_volume(0) == expected
    assert list(world.volumes.bounds[0]) == [0, 3, 0, 1, 5, 1]


@pytest.mark.parametrize("form", FORMS)
def test_fbx_user_properties_are_keys(tmp_path, form):
    rows = [
        ("Lcl Translation", "Lcl Translation", "", "A", 1.0, 2.0, 3.0),
        ("Team", "KString", "", "U", "red"),
        ("speed", "Number", "", "A+U", 2.5, 0.0, 10.0),
        ("Tint", "ColorRGB", "Color", "U", 1.0, 0.5, 0.0),
    ]
    fbx = Fbx()
    listed = record("Properties70", children=[record("P", *row) for row in rows])
    fbx.add("Model", "spawn-marker", "Null", 0, listed)
    keys = load(fbx.save(tmp_path, form)).world.keys_of_object(0)
    assert keys == {"Team": "red", "speed": "2.5", "Tint": "[1,0.5,0]"}


def test_volumes_and_keys_can_be_uploaded(rooms):
    scene = sightline.Scene()
    scene.add_object("bed", rectangle((0, 10), (0, 10), 0), QUAD)
    scene.add_object("spawn", box=(0, 0, 0, 1, 1, 1), keys={"angle": 90})
    scene.add_volume("lake", "water", rectangle((0, 5), (0, 10), 2), QUAD)
    scene.add_volume("pad", "trigger", box=(7, 7, 0, 8, 8, 1), target=(1, 2, 3), keys={"a": "b"})
    rooms.upload("lake", scene)
    lake = rooms.on("lake")
    world = lake.describe()
    assert [world.keys_of_object(i) for i in range(2)] == [{}, {"angle": "90"}]
    assert world.keys_of_volume(1) == {"a": "b"} and list(world.volumes.targets[1]) == [1, 2, 3]
    assert len(lake.volume_triangles(first=world.volumes.first_triangles[1]).vertices) == 12

    # Enough points for the daemon to answer in slices.
    x = np.linspace(0.01, 9.99, 3000)
    points = np.column_stack([x, np.full_like(x, 7.5), np.full_like(x, 0.5)])
    floors = lake.ground(points, liquids=True)
    np.testing.assert_array_equal(floors.liquids, np.where(x < 5, KIND.WATER, KIND.NONE))
    np.testing.assert_array_equal(floors.liquid_heights, np.where(x < 5, 2, np.nan))
    passed = lake.move(points, (0, 2, 0), radius=0.25, height=2).volumes
    touched = lake.locate(points, radius=0.25, height=2).volumes
    expected = [[0] * int(a < 5.25) + [1] * int(6.75 < a < 8.25) for a in x]
    assert list(map(list, touched)) == list(map(list, passed)) == expected


def test_the_command_lists_volumes_and_exports_them(tmp_path):
    with start_daemon(ARENA) as daemon:
        def ask(*words, rows=""):
            done = subprocess.run(
                [PROGRAMS / "sightline", *words, "--format", "json"], input=rows, text=True,
                capture_output=True, env=os.environ | {"SIGHTLINE_SERVER": daemon.address})
            assert done.returncode == 0, done.stderr
            return json.loads(done.stdout)

        rows = ask("locate", "arena", "--radius", "0.5", rows="-10.8,0,0\n0,-8,0\nnan,0,0\n")
        assert [row["volume_name"] for row in rows] == ["jump pad", None, None]
        body = "--radius", "0.4", "--height", "1.8"
        [moved] = ask("move", "arena", *body, rows="-12,-5,0,0,10,-0.1\n")
        assert (moved["volumes"], moved["volume_names"]) == ("0", "jump pad")
        [moved] = ask("move", "arena", *body, "--step", "0.4", rows="-12,-5,0,0,20,-0.1\n")
        assert (moved["volumes"], moved["volume_names"]) == ("0 1", "jump pad | pool")
        wet, dry = ask("ground", "arena", "--liquids", rows="0,15,5\n0,-8,5\n")
        assert (wet["liquid"], wet["liquid_height"], dry["liquid"]) == ("water", -0.05, None)

        parts = [row for row in ask("describe", "arena") if row["kind"] in ("object", "volume")]
        named = {row["name"]: row for row in parts}
        assert named["spawn"]["keys"] == {"angle": "90"} and named["spill"]["flags"] == "lava"
        assert named["jump pad"]["target_z"] == 6

        ask("export", "arena", tmp_path / "copy.obj")
        ask("upload", tmp_path / "copy.json")
        copies = [row for row in ask("describe", "copy") if row["kind"] in ("object", "volume")]
        assert copies == parts
