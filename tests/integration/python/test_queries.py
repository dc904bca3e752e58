"""Each query, on scenes whose answers can be worked out by hand."""

import csv
import math
import subprocess

import numpy as np
import pytest
from harness import ASIDE, CRATE, DECK, FAR, FENCE, FLOOR, NEAR, PROGRAMS
from numpy.testing import assert_allclose, assert_array_equal

import sightline as sl

EYE, EAST = (-5, 0, 1), (1, 0, 0)
LOOKING_EAST = sl.Camera(EYE, EAST)


def markers(objects):
    return [index for index in objects if index in (NEAR, FAR, ASIDE)]


def test_one_line_calls(rooms):
    assert rooms.can_see(EYE, (5, 0, 1)) is True
    assert rooms.can_see(EYE, (5, 0, 1), shut="gate") is False
    assert rooms.can_see(EYE, (-9, 0, 1)) is False
    assert rooms.can_see(EYE, (-9, 0, 1), layers=rooms.describe().layers("level")) is True
    assert rooms.can_see(EYE, (-9, 0, 1), ignored_objects=FENCE) is True
    assert rooms.height((7, -4, 2)) == 1.75
    assert rooms.height((7, -4, 2), pick="lowest") == 0
    assert rooms.height((7, -4, 1), above=1) == 1.75
    assert rooms.height((7, -4, 2), below=0) is None
    assert rooms.height((11, 0, 2)) is None
    for call in lambda: rooms.height((math.nan, 0, 0)), lambda: rooms.can_see(EYE, (1e300, 0, 0)):
        with pytest.raises(sl.InvalidError, match="NaN, infinite"):
            call()


def test_sight_and_its_hits(rooms):
    result = rooms.sight(
        EYE, [(5, 0, 1), (-9, 0, 1), (-4, 0, 1), (math.inf, 0, 0)], hits=True, shut=0
    )
    assert result.statuses.tolist() == [1, 1, 0, sl.SightStatus.INVALID]
    assert result.clear.tolist() == [False, False, True, False]
    assert result.blocked.tolist() == [True, True, False, False]
    assert_array_equal(result.fractions, [0.5, 0.75, math.nan, math.nan])
    assert result.normals[:2].tolist() == [[-1, 0, 0], [1, 0, 0]]
    assert result.doors.tolist() == [0, -1, -1, -1]
    assert result.objects.tolist() == [-1, FENCE, -1, -1]


def test_each_point_ignores_its_own_object(rooms):
    behind = [(-9, 0, 1), (-9, 1, 1)]
    assert rooms.sight(EYE, behind, target_objects=[FENCE, -1]).clear.tolist() == [True, False]
    assert rooms.sight(behind, EYE, origin_objects=[-1, FENCE]).clear.tolist() == [False, True]


@pytest.mark.parametrize("count", [0, 1, 8, 21])
def test_all_pairs(rooms, count):
    points = np.random.default_rng(count).uniform((-10, -2, 0.5), (-6, 2, 2), (count, 3))
    behind_fence = points[:, 0] < -8
    assert_array_equal(rooms.all_pairs(points).matrix, behind_fence[:, None] == behind_fence)


@pytest.mark.parametrize("count", [0, 1, 1365, 1366, 100_000])
def test_columns_of_every_size(rooms, count):
    """1,366 points are the fewest that bypass the runtime."""
    ends = np.random.default_rng(count).uniform((-10, -4, 0.5), (-6, 4, 2), (2, count, 3))
    ends = ends[:, (abs(ends[..., 0] + 8) > 1e-4).all(axis=0)]
    assert_array_equal(rooms.sight(*ends).blocked, (ends[0, :, 0] < -8) != (ends[1, :, 0] < -8))


def test_arrays_in_any_layout(rooms):
    points = np.array([(7, -4, 2), (0, 0, 2), (20, 0, 2), (7, -4, 1)])
    wide = np.hstack([points, points])
    forms = points.tolist(), points.astype(">f8"), np.asfortranarray(points), wide[:, 3:]
    for form in *forms, points.reshape(2, 2, 3), tuple(map(tuple, points)):
        assert_array_equal(rooms.ground(form).heights, [1.75, 0, math.nan, 0])
    assert len(rooms.ground([]).heights) == 0


def test_the_command_gives_the_same_bits(daemon, sample):
    points = np.random.default_rng(5).uniform((-40, -30, 0), (40, 30, 9), (500, 3)).astype("f4")
    printed = subprocess.check_output(
        [PROGRAMS / "sightline", "--server", daemon.address, "ground", "sample", "--ids"],
        input="\n".join(",".join(map(str, point)) for point in points.tolist()),
        text=True,
    )
    table = list(csv.DictReader(printed.splitlines()))
    result = sample.ground(points, ids=True)
    assert result.found.sum() > 300
    assert_array_equal(result.heights, np.float32([row["height"] or "nan" for row in table]))
    assert result.triangles.tolist() == [int(row["triangle"] or -1) for row in table]


def test_ground_gives_all_floors(rooms):
    result = rooms.ground([(7, -4, 0), (20, 0, 0), (-5, 4, 0)], pick="all", normals=True, ids=True)
    assert result.found.tolist() == [True, False, True]
    assert result.first_floors.tolist() == [0, 2, 2, 3]
    assert result.heights.tolist() == [1.75, 0, 0]
    assert result.objects.tolist() == [DECK, FLOOR, FLOOR]
    assert result.surfaces.tolist() == [1, 0, 1]
    assert result.normals.tolist() == [[0, 0, 1]] * 3


def test_visibility_with_each_kind_of_camera(rooms):
    # Right is -y, up is z and the depth is x + 5, with no far plane.
    matrix = [[0, -1, 0, 0], [0, 0, 1, -1], [1, 0, 0, 4.9], [1, 0, 0, 5]]
    for camera in LOOKING_EAST, sl.MatrixCamera(matrix, "zero-to-one"), sl.AllRoundCamera(EYE):
        seen = rooms.visible(camera)
        assert markers(seen.objects) == [NEAR, FAR]
        assert (seen.clusters.tolist(), seen.start_clusters.tolist()) == ([0, 1], [0])
        assert markers(rooms.visible(camera, shut=["gate"]).objects) == [NEAR]
        assert_array_equal(rooms.views(camera).seen.objects[0], seen.objects)
    assert markers(rooms.visible(sl.Camera(EYE, EAST, near=4)).objects) == [FAR]
    assert markers(rooms.visible(sl.AllRoundCamera(EYE, 4)).objects) == [NEAR]


def test_views_take_a_column_or_one_value_for_all(rooms):
    cameras = sl.Camera([EYE, EYE, (1, 2, 1), (math.nan, 0, 0)], EAST, far=[50, 4, 50, 50])
    result = rooms.views(cameras, clusters=True)
    assert result.statuses.tolist() == [0, 0, 0, sl.ViewStatus.INVALID]
    assert list(map(markers, result.seen.objects)) == [[NEAR, FAR], [NEAR], [FAR, ASIDE], []]
    assert [clusters.tolist() for clusters in result.clusters] == [[0, 1], [0], [1], []]
    assert result.clusters[-2].tolist() == [1]
    assert len(rooms.views(sl.Camera(np.empty((0, 3)), EAST)).seen.objects) == 0


def test_explain(rooms):
    assert rooms.explain(LOOKING_EAST, ASIDE).verdict is sl.Verdict.BESIDE_VIEW
    seen = rooms.explain(LOOKING_EAST, np.int32(FAR))
    assert (seen.clusters.tolist(), seen.portals.tolist()) == ([0, 1], [-1, 0])
    stopped = rooms.explain(LOOKING_EAST, FAR, shut="gate")
    assert (stopped.verdict, stopped.stopping_portal) == (sl.Verdict.DOOR_SHUT, 0)


def test_the_traced_view_is_the_doorway(rooms):
    trace = rooms.trace(LOOKING_EAST)
    assert (trace.clusters.tolist(), trace.portals.tolist()) == ([0, 1], [-1, 0])
    whole, narrowed = trace.edges
    assert_allclose(abs(whole / whole[:, :1]), [[1, 1, 9 / 16]] * 4, atol=1e-6)
    assert_allclose(np.linalg.norm(narrowed, axis=1), 1, atol=1e-6)
    on_door = np.round(EYE + narrowed * 5 / narrowed[:, :1], 4)
    assert sorted(on_door.tolist()) == [[0, -1, 0], [0, -1, 2], [0, 1, 0], [0, 1, 2]]
    assert rooms.trace(LOOKING_EAST, shut="gate").clusters.tolist() == [0]
    assert rooms.trace(sl.Camera((-20, 0, 1), EAST)).clusters.tolist() == [sl.OUTDOORS]
    assert rooms.trace(sl.AllRoundCamera(EYE)).clusters.tolist().count(0) == 6


def test_traces_reach_the_visible_clusters(sample):
    random = np.random.default_rng(9)
    for eye in random.uniform((-8, -8, 0.5), (8, 6, 6), (100, 3)):
        camera = sl.Camera(eye, random.normal(size=3))
        assert_array_equal(
            np.unique(sample.trace(camera).clusters), sample.visible(camera).clusters
        )


def test_locate(rooms):
    places = rooms.locate([EYE, (5, 0, 1), (50, 0, 1)])
    assert [clusters.tolist() for clusters in places.clusters] == [[0], [1], [sl.OUTDOORS]]
    assert places.systems.tolist() == [0, 0, sl.OUTDOORS]


def test_description_and_geometry(rooms):
    world = rooms.describe()
    assert world.up is sl.Axis.Z
    assert world.bounds.tolist() == [-10, -5, 0, 10, 5, 3]
    assert world.objects.names[CRATE] == "crate"
    assert world.objects.flags[FLOOR] == sl.ObjectFlag.SOLID
    assert world.clusters.bounds[1].tolist() == [0, -5, 0, 10, 5, 3]
    assert sorted(world.portals.clusters[0]) == [0, 1]
    assert world.layers("level", "props") == 3
    with pytest.raises(sl.NotFoundError, match="'prop'; the world has level, props"):
        world.layers("prop")
    assert rooms.triangles(2, 1).vertices.tolist() == [
        [[6, -5, 1.75], [8, -5, 1.75], [8, -3, 1.75]]
    ]
    shapes = rooms.shapes()
    assert [1, 0, 0, -10] in shapes.planes[1].tolist()
    assert sorted(shapes.corners[0].tolist()) == [[0, -1, 0], [0, -1, 2], [0, 1, 0], [0, 1, 2]]


def test_worlds_and_stats(rooms):
    worlds = rooms.worlds()
    index = worlds.names.index("rooms")
    rooms.describe()
    assert (worlds.triangle_counts[index], worlds.hashes[index]) == (6, rooms.world_hash)
    before, after = rooms.stats(), rooms.stats()
    assert any(after[name] == before[name] + 1 for name in before if "requests" in name)
