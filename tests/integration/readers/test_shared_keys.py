"""Placements of one model share its keys, from a file or an upload to a client."""

import json
import subprocess

import numpy as np
import pytest
from test_fbx import Fbx, record
from test_gltf import Gltf
from test_shared_meshes import COPIES, FACES, ROCK, SPOTS, VERTICES, as_obj, as_rows, command, table

import sightline
from harness import PROGRAMS, SAMPLE, start_daemon
from levels import load, translation, world_file, write

KEYS = {"species": "oak", "wood": "12"}
WORDY = KEYS | {"lore": "x" * 200_000}  # For each placement, this would pass the limit.


def in_entries(folder):
    write(folder / "model.obj", ROCK)
    return world_file(folder, *[{"path": "model.obj", "keys": KEYS}] * COPIES), KEYS


def in_table(folder):
    overrides = [{"object": "rock", "keys": {"wood": 12}}]
    return table(folder, as_rows(SPOTS), keys=WORDY | {"wood": 1}, overrides=overrides), WORDY


def in_nodes(folder):
    gltf = Gltf()
    mesh = gltf.mesh()
    for spot in SPOTS:
        gltf.root(mesh=mesh, translation=list(spot), extras=KEYS)
    return gltf.save(folder), KEYS


def in_instances(folder):
    gltf = Gltf()
    instancing = {"attributes": {"TRANSLATION": gltf.accessor(SPOTS)}}
    gltf.root(mesh=gltf.mesh(), extensions={"EXT_mesh_gpu_instancing": instancing}, extras=WORDY)
    return gltf.save(folder), WORDY


@pytest.mark.parametrize("make", [in_entries, in_table, in_nodes, in_instances])
def test_every_placement_has_the_keys_and_they_are_stored_once(tmp_path, make):
    path, keys = make(tmp_path)
    world = load(path).world
    assert not world.warnings
    assert all(world.keys_of_object(i) == keys for i in range(COPIES))
    assert len(world.object_keys.names) == len(keys)


def test_models_share_only_equal_keys(tmp_path):
    fbx = Fbx()
    for i in range(30):
        team = record("P", "team", "KString", "", "U", str(i % 3))
        fbx.add("Model", "spawn-marker", "Null", 0, record("Properties70", children=[team]))
    world = load(fbx.save(tmp_path)).world
    assert [world.keys_of_object(i) for i in range(30)] == [{"team": t} for t in "012" * 10]
    assert len(world.object_keys.names) == 3


def test_placed_volumes_share_their_keys(tmp_path):
    world = load(table(tmp_path, as_rows(SPOTS), role="water", keys=WORDY)).world
    assert all(world.keys_of_volume(i) == WORDY for i in range(COPIES))
    assert len(world.volume_keys.names) == len(WORDY)


def test_a_copy_has_its_originals_keys_in_any_part_of_the_description():
    scene = sightline.Scene(up="y")
    scene.add_object("spawn", box=(0, 0, 0, 1, 1, 1), keys={"angle": 90})
    oak = scene.add_object("oak", VERTICES, FACES, keys=WORDY)
    elm = scene.add_copy("elm", oak, np.eye(4), keys={"species": "elm"})
    stump = scene.add_copy("stump", oak, np.eye(4), keys={})
    for spot in SPOTS:
        for original in oak, elm, stump:
            scene.add_copy("", original, translation(spot))
    assert len(bytes(scene.encode())) < 400_000
    with start_daemon(SAMPLE) as daemon, sightline.Client(address=daemon.address) as client:
        client.upload("sample", scene)
        world, part = client.describe(), client.describe_part(101, 5)
    expected = [WORDY, {"species": "elm"}, {}]
    assert [world.keys_of_object(i) for i in range(1, 4 + 3 * COPIES)] == expected * (COPIES + 1)
    assert [part.keys_of_object(i) for i in range(101, 106)] == (expected * 2)[1:]
    assert part.object_keys.names == ["species", *WORDY]


@pytest.mark.parametrize("kind", ["objects", "volumes"])
@pytest.mark.parametrize("fields", [{"keys_like": 1}, {"keys_like": 0, "keys": [{"name": "a"}]}])
def test_keys_like_names_an_earlier_part_in_place_of_keys(kind, fields):
    scene = sightline.Scene()
    scene._append(**{kind: [{}, fields]})
    with start_daemon(SAMPLE) as daemon, sightline.Client(address=daemon.address) as client:
        with pytest.raises(sightline.InvalidError, match=rf"{kind}\[1\]: keys_like must"):
            client.upload("sample", scene)


def test_the_command_lists_and_exports_shared_keys(tmp_path):
    path = table(tmp_path, as_rows(SPOTS), as_obj(VERTICES, FACES), keys=KEYS)
    with start_daemon(path) as daemon:
        rows = [row for row in command(daemon, "describe", "world") if row["kind"] == "object"]
        command(daemon, "export", "world", tmp_path / "copy.obj")
    assert [json.loads(row["keys"]) for row in rows] == [KEYS] * COPIES
    assert (tmp_path / "copy.json").read_text().count("species") == 1
    assert load(tmp_path / "copy.json").world.keys_of_object(COPIES - 1) == KEYS


def test_an_export_that_would_repeat_too_many_keys_is_refused_before_they_are_written(tmp_path):
    scene = sightline.Scene()
    spawn = scene.add_object("spawn", box=(0, 0, 0, 1, 1, 1), keys=WORDY)
    for x in range(1000):
        scene.add_copy("spawn", spawn, translation([x, 0, 0]))
    with start_daemon(SAMPLE) as daemon, sightline.Client(address=daemon.address) as client:
        client.upload("sample", scene)
        export = [PROGRAMS / "sightline", "export", "sample", tmp_path / "copy.obj"]
        words = ["prlimit", "--fsize=1000000", *export, "--server", daemon.address]
        done = subprocess.run(words, capture_output=True, text=True)
    assert "would take the world file past its limit of 64 MiB" in done.stderr
    assert not list(tmp_path.iterdir())
