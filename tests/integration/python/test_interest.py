"""Interest through the Python client, either side of the fence at x = -8."""

import numpy as np
import pytest
from harness import FENCE, QUAD, rectangle

import sightline as sl

BODY = (-0.2, -0.2, -0.2, 0.2, 0.2, 0.2)
INSIDE, BEHIND = (-5, 0, 1), (-9, 0, 1)


def lists(runs):
    assert isinstance(runs, sl.Runs)
    return [each.tolist() for each in runs]


def test_sets_follow_the_movers(match):
    match.set_movers("add", [1, 2, 3], [INSIDE, BEHIND, (-2, 3, 1)], boxes=BODY)
    assert lists(match.interest([1, 2], [INSIDE, BEHIND]).entered) == [[1, 3], [2]]
    match.set_movers("move", 3, (-9, 3, 1))
    changes = match.interest([1, 2], [INSIDE, BEHIND])
    assert (lists(changes.entered), lists(changes.left)) == ([[], [3]], [[3], []])
    assert lists(match.interest(2, BEHIND, forgotten=2).entered) == [[2, 3]]
    with pytest.raises(sl.InvalidError):
        match.interest([1, 2], INSIDE)


def test_each_option_changes_the_set(match):
    def whole(**options):
        return match.interest(9, INSIDE, whole=True, **options).entered[0].tolist()

    match.set_movers("add", [1, 2], [(5, 0, 1), BEHIND], boxes=BODY, teams=[sl.NONE, 4])
    assert whole() == [1] and whole(range=6) == []
    assert whole(near=5) == whole(margin=4) == whole(teams=4) == whole(layers=1) == [1, 2]
    assert whole(velocities=(-4, 0, 0)) == [1]
    assert whole(velocities=(-4, 0, 0), lookahead=1, hold=1) == [1, 2]
    assert (whole(hold=1), whole(hold=1)) == ([1, 2], [1])
    match.set_movers("move", 2, velocities=(4, 0, 0))
    assert whole(lookahead=1) == [1, 2]
    assert match.movers().teams[-2:].tolist() == [sl.NONE, 4]


def test_viewers_reads_the_sets_and_leaves_them_alone(match, rooms):
    assert len(match.viewers(sets=1).ids) == 0
    match.set_movers("add", [3, 2, 1], [(-2, 3, 1), BEHIND, INSIDE], boxes=BODY)
    options = {"teams": [5, sl.NONE], "velocities": (0, 1, 0), "lookahead": 1, "margin": 0.25}
    match.interest([2, 1], [BEHIND, INSIDE], **options)
    known = match.viewers(sets=[9, 1])
    assert (known.ids.tolist(), known.teams.tolist()) == ([1, 2], [sl.NONE, 5])
    assert np.allclose(known.eyes, [INSIDE, BEHIND]) and lists(known.movers) == [[1, 3], []]
    assert lists(match.interest([2, 1], [BEHIND, INSIDE], **options).entered) == [[], []]
    with pytest.raises(sl.InvalidError, match="needs an instance"):
        rooms.viewers()


def test_explain_names_the_occluder_from_an_eye_alone(match):
    match.set_movers("add", [1, 2], [(5, 0, 1), BEHIND], boxes=BODY)
    assert match.explain(INSIDE, mover=2).occluder_object == FENCE
    assert not match.explain(INSIDE, mover=2, velocity=(-4, 0, 0), lookahead=1).occluded
    assert not match.explain(INSIDE, mover=1).occluded
    smoke = {"boxes": 5 * np.array(BODY), "meshes": sl.SPHERE, "flags": sl.ObjectFlag.OPAQUE}
    match.set_movers("add", 3, (2, 0, 1), **smoke)
    why = match.explain(INSIDE, mover=1)
    assert (why.occluded, why.occluder_object, why.occluder_mover) == (True, sl.MOVER, 3)


@pytest.mark.parametrize(
    "translucent, sent", [(False, []), (True, [1, 2]), ([True, False], [1]), ([0, 1], [2])]
)
def test_an_uploads_translucent_triangles_hide_nothing(rooms, translucent, sent):
    scene = sl.Scene()
    scene.add_object("pane", rectangle(0, (-9, 9), (-9, 9)), QUAD, translucent=translucent)
    rooms.upload("pane", scene)
    match = rooms.on("pane", instance=f"pane-{len(sent)}-{sum(sent)}")
    match.create_instance()
    match.set_movers("add", [1, 2], [(1, 4, -4), (1, -4, 4)], boxes=BODY)
    assert lists(match.interest(9, (-5, 0, 0)).entered) == [sent]
    assert not match.can_see((-5, 0, 0), (1, 4, -4))
    rooms.unload("pane")
