"""The files of tests/files, each of which has a floor at height 4 or must be refused."""

import pytest

import sightline
from harness import start_daemon
from levels import FILES, refusal

ABOVE = (10.5, 54, 0.25)


def ground(name, point):
    with start_daemon(FILES / name) as daemon, sightline.Client(address=daemon.address) as client:
        return client.ground([point]).heights[0]


@pytest.mark.parametrize(
    "name, point",
    [
        ("plain.gltf", ABOVE),
        ("quantized.glb", ABOVE),
        ("meshopt.glb", ABOVE),
        ("instanced.gltf", ABOVE),
        ("skinned.gltf", ABOVE),
        ("sparse-strided.gltf", (11, 54, -1)),
        ("draco-32-bit.gltf", ABOVE),
        ("geometric.fbx", ABOVE),
        ("post-rotation.fbx", ABOVE),
        ("inherit-type.fbx", ABOVE),
        ("binary.fbx", ABOVE),
        ("mixed-units.json", (-10, 54, 0.25)),
        ("strips.ply", (10.5, 0.25, 54)),
        ("newline.ply", (10, 0.25, 54)),
        ("hole.dae", (11.5, 54, 0.25)),
        ("padded-colour.dae", ABOVE),
        ("skinned.dae", ABOVE),
        ("floats.json", (0, 54, 3)),
    ],
)
def test_the_floor_is_found(name, point):
    assert ground(name, point) == pytest.approx(4, abs=0.01)


def test_a_hole_has_no_floor():
    assert ground("hole.dae", ABOVE) == pytest.approx(float("nan"), nan_ok=True)


@pytest.mark.parametrize(
    "name, cause",
    [
        ("unknown-required.gltf", "EXT_unknown_geometry"),
        ("big-endian.json", '"byte_order": "big"'),
        ("side-walk.obj", '{"object": "side", "role": "walk"}'),
    ],
)
def test_a_refusal_names_its_cause(name, cause):
    assert cause in refusal(FILES / name)
