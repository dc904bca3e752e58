"""Tfrags and billboards."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import sightline as sl

CAMERA = sl.Camera((0, 0, 1), (1, 0, 0), aspect=1, near=0.5)
CENTRES = np.array([(10, 0, 1), (100, 0, 1), (-10, 0, 1), (1, 0, 1)])
COARSE = [(9, 0, 0), (11, 0, 0), (10, 1, 0)]


@pytest.fixture
def sky(rooms):
    scene = sl.Scene()
    scene.add_tfrags(
        "block",
        np.column_stack([CENTRES, [2] * 4]),
        CENTRES[:, None] + list(itertools.product((-1, 1), repeat=3)),
        lod_base=10,
        lod2=[COARSE, [], [], []],
        mini_spheres=[[], [(100, 0, 1, 1), (101, 0, 1, 1)], [], []],
        mini_textures=[7, 9],
    )
    scene.add_billboards("puffs", sl.Billboards(CENTRES[:3], (4, 2), colors=(1, 2, 3, 200)))
    rooms.upload("sky", scene)
    return rooms.on("sky")


def test_clip(sky):
    result = sky.clip(CAMERA)
    assert result.tfrags.tolist() == [0, 1, 3]
    assert result.modes.tolist() == [sl.DrawMode.LOD0, sl.DrawMode.LOD2, sl.DrawMode.CLIPPED]
    many = sky.clip_views(
        sl.Camera((0, 0, 1), [(1, 0, 0), (-1, 0, 0)], near=2.5), draw_distance=500
    )
    assert [tfrags.tolist() for tfrags in many.tfrags][1] == [2]
    assert many.lods[0].tolist()[:2] == [0, 2]


def test_tfrags_come_back_as_uploaded(sky):
    result = sky.tfrags(vertices=True, lod=2)
    assert_allclose(result.corners.mean(axis=1), CENTRES)
    assert result.vertices[0].tolist() == [list(map(list, COARSE))]
    assert [textures.tolist() for textures in result.mini_textures] == [[], [7, 9], [], []]
    assert sky.describe().tfrag_blocks.lod_bases.tolist() == [10]


def test_billboards_are_sorted_into_a_mesh(sky):
    result = sky.billboards(CAMERA, sl.Billboards((50, 0, 1)), sets="puffs", mesh=True)
    assert (result.depths.tolist(), result.sets.tolist()) == ([100, 50, 10], [0, sl.NONE, 0])
    assert result.positions[:4].tolist() == [
        [-2, -1, -100],
        [2, -1, -100],
        [2, 1, -100],
        [-2, 1, -100],
    ]
    assert result.colors[[0, 4]].tolist() == [[1, 2, 3, 200], [255] * 4]
    assert result.mesh_indices[2:4].tolist() == [[4, 5, 6], [4, 6, 7]]
    assert sky.billboards(CAMERA, sets=["puffs"], order="nearest-first").indices.tolist() == [0, 1]


def test_an_instance_changes_a_set(sky):
    match = sky.on(instance="weather")
    match.create_instance()
    assert match.set_billboards("puffs", "remove", [1, 8]).tolist() == [0, sl.UpdateStatus.UNKNOWN]
    match.set_billboards("puffs", "add", [5, 6], sl.Billboards([(1, 1, 1), (2, 2, 2)], (3, 3)))
    match.set_billboards("puffs", shift=(0, 0, 10))
    changed = match.billboard_set("puffs")
    assert changed.indices.tolist() == [0, 2, 5, 6]
    assert changed.members.pivots[:, 2].tolist() == [11, 11, 11, 12]
    assert changed.members.sizes[:, 0].tolist() == [4, 4, 3, 3]
