"""Batches, instances and uploads."""

import numpy as np
import pytest
from harness import CRATE, FAR, QUAD, rectangle

import sightline as sl

EYE, TARGET = (-5, 0, 1), (5, 0, 1)


def test_a_batch_takes_effect_in_order_and_can_be_sent_again(rooms):
    frame = sl.Batch()
    frame.set_doors(shut="gate")
    shut = frame.can_see(EYE, TARGET)
    frame.set_doors(open=[0])
    opened = frame.can_see(EYE, TARGET)
    with pytest.raises(sl.InvalidError, match="not been answered"):
        shut.result  # noqa: B018
    instance_ids = set()
    for name in "first", "second":
        match = rooms.on(instance=name)
        match.create_instance()
        match.send(frame)
        assert (shut.result, opened.result) == (False, True)
        instance_ids.add(frame.instance_id)
    assert len(instance_ids) == 2
    with pytest.raises(sl.NotFoundError, match="third"):
        rooms.on(instance="third").send(frame)
    with pytest.raises(sl.InvalidError, match="not been answered"):
        shut.result  # noqa: B018


def test_a_failed_operation_is_raised_and_the_rest_are_answered(match):
    frame = sl.Batch()
    misspelt = frame.set_doors(shut="gaet")
    height = frame.height(EYE)
    with pytest.raises(sl.NotFoundError, match="gaet"):
        match.send(frame)
    assert height.result == 0
    match.send(frame, check=False)
    assert isinstance(misspelt.error, sl.NotFoundError) and height.error is None


@pytest.mark.parametrize("count", [1, 5000])
def test_a_batch_copies_its_arrays(rooms, count):
    points = np.zeros((count, 3), np.float32)
    frame = sl.Batch()
    floors = frame.ground(points)
    points += 100
    rooms.send(frame)
    assert floors.result.found.all()


def test_movers_keep_every_bit_of_their_ids(match):
    ids = [1, 2**53 + 1, 2**64 - 1]
    solid = {"boxes": (-0.5, -0.5, 0, 0.5, 0.5, 2), "flags": sl.ObjectFlag.SOLID}
    assert not match.set_movers("add", ids, [(-3, 3, 0), (-3, -3, 0), (3, 0, 0)], **solid).any()
    assert match.movers().ids.tolist() == [0, *ids]
    assert match.sight(EYE, TARGET, hits=True).movers.tolist() == [ids[2]]
    assert match.sight(EYE, [TARGET] * 2, target_movers=ids[::2]).clear.tolist() == [False, True]
    assert match.can_see(EYE, TARGET, ignored_movers=set(ids))
    assert match.explain(sl.AllRoundCamera(EYE), mover=ids[2]).verdict is sl.Verdict.VISIBLE
    assert match.set_movers("remove", [ids[2], 5]).tolist() == [0, sl.UpdateStatus.UNKNOWN]
    match.set_movers("move", objects=CRATE, positions=(1, 0, 0))
    assert match.movers().bounds[0].tolist() == [-8.5, 4, 0.5, -8, 4.5, 1]


def test_watch_gives_the_changes(match):
    camera = sl.Camera(EYE, (1, 0, 0))
    assert FAR in match.watch(7, camera).entered.seen.objects[0]
    match.set_doors(shut="gate")
    changes = match.watch(7, camera)
    assert FAR in changes.left.objects[0] and len(changes.entered.seen.objects[0]) == 0
    assert len(match.watch(7, camera, forgotten=[7]).entered.seen.objects[0]) > 0


def test_the_life_of_an_instance(rooms):
    match = rooms.on(instance="lasting")
    match.create_instance(lasting=True, idle_seconds=90)
    match.set_doors(shut="gate")
    assert (match.doors().shut.tolist(), rooms.doors("gate").shut.tolist()) == ([True], [False])
    listed = rooms.instances()
    index = listed.names.index("lasting")
    assert (listed.lasting[index], listed.idle_ms[index]) == (True, 90_000)
    match.reset_instance()
    assert not match.doors().shut.any()
    match.drop_instance()
    assert "lasting" not in rooms.instances().names


def test_an_upload_of_many_slices(rooms):
    side = 120
    x, z = np.mgrid[:side, :side]
    vertices = np.stack([x, x / 2 + z / 4, z], axis=-1)
    corner = (x * side + z)[:-1, :-1, None, None]
    scene = sl.Scene(up="y")
    scene.add_object("hill", vertices, corner + [[0, 1, side], [1, side + 1, side]])
    assert len(scene.encode()) > 1 << 18
    content = rooms.upload("hill", scene)
    hill = rooms.on("hill")
    assert hill.height((100.5, 500, 40)) == 60.25
    assert hill.world_hash == content
    rooms.unload("hill")
    with pytest.raises(sl.NotFoundError, match="hill"):
        hill.describe()


def test_placements_systems_and_soups(rooms):
    scene = sl.Scene()
    raised = np.eye(4)
    raised[2, 3] = 10
    tower = scene.add_system("tower", placement=raised)
    soup = np.array(rectangle((0, 1), (0, 1), 0))[QUAD]
    scene.add_object("röof", soup, system=tower, placement=np.diag([4, 4, 1, 1]))
    scene.add_cluster(
        "attic",
        [(0, 0, 0), (9, 0, 0), (0, 9, 0), (0, 0, 9)],
        [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)],
        system=tower,
    )
    rooms.upload("tower", scene)
    world = rooms.on("tower")
    assert world.height((3, 3, 20)) == 10
    assert world.locate((1, 1, 11)).clusters[0].tolist() == [0]
    assert world.describe().objects.names == ["röof"]


def test_a_refused_scene_has_the_daemons_reason(rooms):
    scene = sl.Scene()
    scene.add_object("plank", [(0, 0, 0)] * 3, [(0, 1, 7)])
    with pytest.raises(sl.InvalidError, match="plank"):
        rooms.upload("broken", scene)
