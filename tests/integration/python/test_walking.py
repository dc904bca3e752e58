"""Walk, snap, probes, memories and FF7 fields."""

import pytest
from harness import DECK, FENCE
from numpy.testing import assert_allclose

import sightline as sl


def test_walkers_stop_at_walls_doors_and_ledges(rooms):
    targets = [(-4, 3, 0), (-9, 0, 0), (5, 0, 0), (-5, 9, 0)]
    result = rooms.walk(
        (-5, 0, 0), targets, step=0.3, height=1.7, radius=0.5, shut="gate", ids=True, paths=True
    )
    status = sl.WalkStatus
    assert result.statuses.tolist() == [status.REACHED, status.WALL, status.WALL, status.LEDGE]
    assert result.reached.tolist() == [True, False, False, False]
    assert_allclose(result.ends, [(-4, 3, 0), (-7.5, 0, 0), (-0.5, 0, 0), (-5, 5, 0)], atol=0.02)
    assert (result.stop_objects[1], result.stop_doors[2]) == (FENCE, 0)
    assert_allclose(result.points[0][[0, -1]], [(-5, 0, 0), (-4, 3, 0)], atol=1e-5)


def test_snap(rooms):
    result = rooms.snap([(5.5, -4, 1.75), (30, 0, 0)], distance=1)
    assert result.found.tolist() == [True, False]
    assert_allclose([*result.points[0], result.distances[0]], [6, -4, 1.75, 0.5], atol=1e-4)
    assert result.objects[0] == DECK


def test_places_to_stand(rooms):
    body = {"radius": 0.5, "height": 1.8}
    assert_allclose(rooms.snap((-7.9, 0, 0), **body).points, [(-7.5, 0, 0)], atol=0.005)
    result = rooms.random_points([(-7, 0, 0), (-7, 0, 90)], 2, count=50, seed=2**63, **body)
    assert result.found.tolist() == [True, False]
    assert [len(each) for each in result.points] == [50, 0]
    assert result.points[0][:, 0].min() >= -7.5
    assert rooms.sweep(result.points[0], result.points[0], **body).clear.all()


def test_no_body_is_put_in_a_brush(rooms):
    scene = sl.Scene()
    east_half = ((-9, -9, 0, 9, 9, 9), [(-1, 0, 0, 0)])
    corners = [(-5, -5, 0), (5, -5, 0), (0, 5, 0)]
    scene.add_object("floor", corners, [(0, 1, 2)], brushes=[east_half])
    rooms.upload("brushed", scene)
    assert_allclose(rooms.on("brushed").snap((1, 0, 0), height=2).points, [(0, 0, 0)], atol=0.005)
    rooms.unload("brushed")


def test_probes(rooms):
    result = rooms.ground([(0, 0, 1), (9.5, 0, 1)], probe_radius=1)
    assert result.statuses.tolist() == [sl.GroundStatus.FOUND, sl.GroundStatus.BLOCKED]
    assert result.probe_statuses[1].tolist() == [0, 0, sl.GroundStatus.NONE, 0, 0]


def test_a_memory_keeps_a_walker_under_the_deck(rooms):
    memories = rooms.ground((7, -4, 0), remember=True).memories
    assert rooms.ground((7, -4, 2), memories=memories).heights.tolist() == [0]
    forged = rooms.ground((7, -4, 2), memories=memories ^ 1)
    assert (forged.heights.tolist(), forged.stale.tolist()) == ([1.75], [True])


def test_a_locked_triangle_of_a_field_is_a_wall(rooms):
    scene = sl.Scene()
    corners = [(0, 0, 0), (0, 100, 0), (100, 0, 0), (100, 100, 0)]
    scene.add_object("walkmesh", corners, [(0, 1, 2), (2, 1, 3)], clockwise=True)
    scene.set_ff7("field", links=[(-1, 1, -1), (0, -1, -1)])
    rooms.upload("field", scene)
    field = rooms.on("field", instance="locks")
    field.create_instance()
    assert field.describe().ff7 is sl.Ff7Kind.FIELD
    move = (20, 20, 0), (80, 80, 0)
    assert field.walk(*move, ff7=sl.Ff7Options(stride=4)).triangles.tolist() == [1]
    field.set_locks(lock=1)
    assert field.locks().tolist() == [1]
    assert field.walk(*move).statuses.tolist() == [sl.WalkStatus.WALL]
    with pytest.raises(sl.InvalidError):
        rooms.ground((0, 0, 0), ff7=sl.Ff7Options(model="buggy"))
