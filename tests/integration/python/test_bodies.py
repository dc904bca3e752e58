"""Sweeps and moves."""

import pytest
from harness import FENCE, SAMPLE, start_daemon
from numpy.testing import assert_allclose

import sightline as sl

BODY = {"radius": 0.5, "height": 1.8}


def test_each_shape_meets_fences_and_doors(rooms):
    targets = [(-9, 0, 0.75), (5, 0, 0.75), (-5, 3, 0.75), (float("nan"), 0, 0)]
    for shape in {"radius": 0.5}, BODY, {"box": [(-0.5, -0.5, 0), (0.5, 0.5, 1)]}:
        result = rooms.sweep((-5, 0, 0.75), targets, shut="gate", **shape)
        status = sl.SweepStatus
        assert result.statuses.tolist() == [*[status.BLOCKED] * 2, status.CLEAR, status.INVALID]
        assert_allclose(result.fractions[:2], [0.625, 0.45], atol=1e-6)
        assert_allclose(result.points[:2, 0], [-8, 0], atol=1e-6)
        assert_allclose(result.normals[:2], [(1, 0, 0), (-1, 0, 0)], atol=1e-6)
        assert (result.objects[0], result.doors[1]) == (FENCE, 0)
        assert rooms.sweep((-5, 0, 0.75), targets[0], layers=1, **shape).clear[0]


def test_a_sweep_without_targets_asks_what_fits(rooms):
    assert rooms.sweep([(0, 0, 0), (7, -4, 0)], **BODY).inside.tolist() == [False, True]
    with pytest.raises(sl.InvalidError, match="no shape"):
        rooms.sweep((0, 0, 0))


def test_a_move_gives_its_ground_and_contacts(rooms):
    result = rooms.move([(-7, 0, 0), (0, 0, 5), (7, -4, 0)], (-2, 1, -1), **BODY)
    status = sl.MoveStatus
    assert result.statuses.tolist() == [status.GROUNDED, status.AIRBORNE, status.CRUSHED]
    assert_allclose(result.feet, [(-7.5, 1, 0), (-2, 1, 4), (7, -4, 0)], atol=1e-6)
    assert result.objects.tolist() == [0, -1, -1]
    assert result.contact_objects[0].tolist() == [FENCE, 0]
    assert_allclose(result.contact_normals[0], [(1, 0, 0), (0, 0, 1)])
    assert len(result.contact_objects[1]) == 0


@pytest.fixture
def platform():
    """An instance with a platform, in a daemon that shares long queries among its threads."""
    with start_daemon("--threads", "2", SAMPLE) as daemon:
        with sl.Client(address=daemon.address, instance="match") as match:
            match.create_instance()
            match.set_movers("add", 7, positions=(0, 0, 40), boxes=(-9, -9, -1, 9, 9, 0),
                             flags=sl.ObjectFlag.SOLID)
            yield match


def test_a_crowd_rides_a_platform_and_stops_with_it(platform):
    start = [(x / 2, y / 2, 40) for x in range(-15, 15) for y in range(-15, 15)]
    feet = start
    for tick in range(1, 16):
        if tick <= 10:
            platform.set_movers("move", 7, positions=(0.37 * tick, 0, 40 - tick / 2))
        result = platform.move(feet, (0, 0, -0.01), **BODY)
        assert result.grounded.all() and (result.movers == 7).all()
        feet = result.feet
    assert_allclose(feet - start, [(3.7, 0, -5)] * len(start), atol=1e-4)


def test_no_character_depends_on_those_before_it_in_the_query(platform):
    crowd = [(x / 4, y / 4, 40) for x in range(-30, 30) for y in range(-30, 30)]
    platform.move(crowd[:10], (0, 0, -0.01), **BODY)
    platform.set_movers("move", 7, positions=(1, 0, 40))
    # The instance knows the first few, and the rest are new.
    feet = platform.move(crowd, (0, 0, -0.01), **BODY).feet
    assert_allclose(feet - crowd, [(1, 0, 0)] * len(crowd), atol=1e-4)


def test_a_character_ignores_its_own_mover(match):
    match.set_movers("add", [1, 2], positions=[(0, 0, 0), (3, 0, 0)],
                     boxes=(-0.5, -0.5, 0, 0.5, 0.5, 1.8), flags=sl.ObjectFlag.SOLID)
    result = match.move((0, 0, 0), (5, 0, 0), body_movers=1, **BODY)
    assert_allclose(result.feet, [(2, 0, 0)], atol=1e-6)
    assert result.contact_movers[0].tolist() == [2, 0]
