"""Units, materials, walk meshes and raw height maps."""

import subprocess

import numpy as np
import pytest

import sightline
from harness import PROGRAMS, start_daemon
from levels import FILES, assert_same, generator, load, refusal, world_file, write

# Each is a square of side 4 in the unit that it declares, or of 4 metres in centimetres.
METRES = {"path": str(FILES / "plain.gltf")}
CENTIMETRES = {"path": str(FILES / "centimetres.fbx")}
INCHES = {"path": "inches.dae"}
UNDECLARED = {"path": "square.obj"}


def square(name, x, side, material="default"):
    corners = (x, 0), (x, side), (x + side, side), (x + side, 0)
    vertices = "".join(f"v {x} 0 {z}\n" for x, z in corners)
    return (f"o {name}\n" if name else "") + f"usemtl {material}\n{vertices}f -4 -3 -2 -1\n"


@pytest.mark.parametrize(
    "files, sides",
    [
        ([METRES, CENTIMETRES, INCHES], [4, 4, 0.1016]),
        ([UNDECLARED, CENTIMETRES, METRES, INCHES], [4, 400, 400, 10.16]),
        ([METRES, CENTIMETRES | {"scale": 1}, CENTIMETRES | {"scale": 0.02}], [4, 400, 8]),
        ([METRES | {"scale": 2}, METRES, CENTIMETRES], [8, 4, 4]),
        ([METRES | {"scale": 100}, METRES], [400, 4]),
        ([CENTIMETRES | {"scale": 0.01}, METRES, CENTIMETRES], [4, 4, 4]),
        ([METRES | {"scale": 100}, CENTIMETRES], [400, 400]),
        ([METRES, CENTIMETRES | {"matrix": [[0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 9]]}], [4, 4]),
        ([METRES, CENTIMETRES | {"system": "shrunk"}], [4, 4]),
        ([METRES | {"walkmesh": CENTIMETRES["path"], "scale": 2}], [8, 8]),
    ],
)
def test_files_take_the_first_declared_unit(tmp_path, files, sides):
    text = (FILES / "padded-colour.dae").read_text()
    write(tmp_path / "inches.dae", text.replace("<asset>", '<asset><unit meter="0.0254"/>'))
    write(tmp_path / "square.obj", square("", 0, 4))
    systems = [{"name": "shrunk", "scale": 0.01}]
    bounds = load(world_file(tmp_path, *files, systems=systems)).world.objects.bounds
    assert_same(bounds[:, 3] - bounds[:, 0], sides, 0.001)


def test_conversion_leaves_an_entrys_position_alone(tmp_path):
    level = load(world_file(tmp_path, METRES, CENTIMETRES | {"position": [0, 10, 0]}))
    assert_same(level.triangles_of(1)[..., 1], 14)


def test_materials_give_their_faces_properties(tmp_path):
    materials = ["brick", "glass_red", "clip", "brick", "glass_blue", "oak"]
    house = "".join(square("" if i else "house", i, 1, name) for i, name in enumerate(materials))
    write(tmp_path / "house.obj", house + square("zone", 9, 1, "trigger"))
    overrides = [
        {"material": "glass*", "blocks_sight": False, "layers": ["panes"]},
        {"object": "house", "movable": True},
        {"material": "clip", "blocks_sight": False, "hidden": True, "name": "barrier"},
        {"material": "trigger", "role": "marker"},
        {"material": "lava", "ground": False},
    ]
    entry = {"path": "house.obj", "overrides": overrides}
    level = load(world_file(tmp_path, entry, {"path": "house.obj"}, entry, layers=["panes"]))
    names = ["house", "house", "barrier", "house", "zone"]
    assert level.names == [*names, "house", "zone", *names]
    assert list(level.world.objects.flags[:7]) == [39, 38, 54, 38, 0, 7, 7]
    assert list(level.world.objects.layers[:5]) == [2, 1, 2, 1, 2]
    assert level.surfaces[:12:2] == ["brick", "brick", "oak", "glass_red", "clip", "glass_blue"]
    assert_same(level.triangles[:12:2, 0, 0], [0, 3, 5, 1, 2, 4])
    assert '"lava" matches no material' in level.world.warnings[0]


@pytest.mark.parametrize(
    "keys, ground",
    [
        ({"overrides": [{"object": "side", "role": "walk"}]}, ["side"]),
        ({"overrides": [{"object": "side", "two_sided": True}]}, ["side"]),
        ({"overrides": [{"object": "side", "ground": True, "blocks_sight": True}]}, ["side"]),
        ({"overrides": [{"object": "side", "role": "solid"}]}, ["street", "kerb", "side"]),
        ({"overrides": [{"object": "street", "ground": True}]}, ["street", "side"]),
        ({"ground": True}, ["street", "kerb", "side"]),
        ({"walkmesh": "town.obj"}, ["street", "kerb", "side"]),
    ],
)
def test_a_small_walk_mesh_is_refused_until_its_meaning_is_stated(tmp_path, keys, ground):
    text = square("street", 0, 20) + square("kerb", 20, 1) + square("side-walk", 21, 6)
    assert 'town.obj:15: the name "side-walk"' in refusal(write(tmp_path / "town.obj", text))
    entry = {"path": "town.obj", "prefix": "east "}
    assert '{"object": "side", "role": "walk"}' in refusal(world_file(tmp_path, entry))
    objects = load(world_file(tmp_path, {"path": "town.obj"} | keys)).world.objects
    assert [name for name, flags in zip(objects.names, objects.flags) if flags & 4] == ground


def test_a_small_walk_mesh_that_was_meant_survives_export(tmp_path):
    write(tmp_path / "town.obj", square("street", 0, 20) + square("path-walk", 0, 2))
    entry = {"path": "town.obj", "overrides": [{"object": "path", "role": "walk"}]}
    with start_daemon(world_file(tmp_path, entry)) as daemon:
        command = [PROGRAMS / "sightline", "export", "world", tmp_path / "copy.obj"]
        subprocess.run([*command, "--server", daemon.address], check=True)
    for path in tmp_path / "copy.json", tmp_path / "copy.obj":
        assert list(load(path).world.objects.flags) == [3, 20]


def test_an_export_needs_no_override_to_confirm_its_walk_meshes(tmp_path):
    text = square("street", 0, 20) + square("path-walk", 0, 2)
    write(tmp_path / "town.obj", "# A Sightline world. Y is up.\n" + text)
    assert list(load(world_file(tmp_path, {"path": "town.obj"})).world.objects.flags) == [3, 20]


def test_a_porch_with_no_rooms_is_refused(tmp_path):
    text = square("street", 0, 20) + square("front-porch", 0, 2)
    assert 'rename it, as to "front_porch"' in refusal(write(tmp_path / "town.obj", text))


def hills(side):
    x, z = np.meshgrid(np.linspace(0, 3, side), np.linspace(0, 2, side))
    return np.sin(x) * np.cos(z)


SHAPES = {
    "hills": lambda random: 30000 + 20000 * hills(33),
    "small": lambda random: 30000 + 9000 * hills(6),
    "large": lambda random: 30000 + 20000 * hills(400),
    "low": lambda random: 400 + 300 * hills(33),
    "rough": lambda random: 30000 + 20000 * hills(33) + random.normal(0, 800, (33, 33)),
    "ramp": lambda random: 1000 + 37 * np.indices((33, 33)).sum(axis=0),
    "island": lambda random: np.maximum(40000 * hills(33) - 25000, 0),
}
UNCLEAR_SHAPES = {
    "flat": lambda random: np.full((9, 9), 1234),
    "eight bits": lambda random: 256 * np.round(128 + 100 * hills(33)),
    "eight bits twice": lambda random: 257 * np.round(128 + 100 * hills(33)),
    "noise": lambda random: random.uniform(0, 65535, (33, 33)),
}


def height_map(folder, heights, dtype, **keys):
    path = write(folder / f"land.r{8 * int(dtype[2])}", heights.astype(dtype).tobytes())
    return world_file(folder, {"path": path.name, "height_map": {"spacing": 1, "scale": 1} | keys})


@pytest.mark.parametrize("kind", ["u2", "f4"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_big_endian_height_map_must_say_so(tmp_path, shape, kind):
    heights = SHAPES[shape](generator())
    assert '"byte_order": "big"' in refusal(height_map(tmp_path, heights, ">" + kind))
    if shape != "large":
        level = load(height_map(tmp_path, heights, ">" + kind, byte_order="big"))
        assert_same(level.world.bounds[[1, 4]], [heights.min(), heights.max()], 1)
        assert_same(load(height_map(tmp_path, heights, "<" + kind)).triangles, level.triangles)


@pytest.mark.parametrize("kind", ["<u2", "<f4"])
@pytest.mark.parametrize("shape", UNCLEAR_SHAPES)
def test_a_height_map_is_little_endian_when_in_doubt(tmp_path, shape, kind):
    heights = UNCLEAR_SHAPES[shape](generator())
    assert_same(load(height_map(tmp_path, heights, kind)).world.bounds[4], heights.max(), 1)


def test_float_heights_may_be_negative_or_holes(tmp_path):
    heights = np.full((3, 7), -2.25)
    heights[1, 1], heights[1, 5] = np.nan, -9999.9
    path = height_map(tmp_path, heights, "<f4", columns=7, hole_value=-9999.9, scale=2)
    with start_daemon(path) as daemon, sightline.Client(address=daemon.address) as client:
        found = client.ground([(x, 0, 1) for x in (1, 3, 5)]).heights
    assert_same(found, [np.nan, -4.5, np.nan])
