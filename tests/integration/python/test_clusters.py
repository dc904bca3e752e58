"""Which clusters an object joins, and the limit on finding them."""

import numpy as np
import pytest
from harness import QUAD, rectangle

import sightline as sl

CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
CUBE = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE_TRIANGLES = [[face[corner] for corner in half] for face in CUBE for half in QUAD]


@pytest.fixture
def load(rooms):
    def upload(scene):
        rooms.upload("clusters", scene)
        return rooms.on("clusters")

    return upload


@pytest.mark.parametrize("inset", [0, 0.004, -0.004])
@pytest.mark.parametrize("triangles", [QUAD, np.fliplr(QUAD)])
def test_a_sheet_in_an_outer_face_is_seen_from_outdoors(load, inset, triangles):
    scene = sl.Scene()
    scene.add_cluster("west", box=(-10, -5, 0, 0, 5, 3))
    scene.add_cluster("east", box=(0, -5, 0, 10, 0, 3))
    sheets = {
        "outer wall": rectangle(-10 + inset, (-5, 5), (0, 3)),
        "roof": rectangle((-10, 10), (-5, 0), 3 - inset),
        "floor": rectangle((-10, 0), (-5, 5), inset),
        "partly outer wall": rectangle(inset, (-5, 1), (0, 3)),
        "inner wall": rectangle(inset, (-5, 0), (0, 3)),
        "screen": rectangle(-5, (-5, 5), (0, 3)),
        "ramp": [(-9, -5, 0), (-6, -5, 3), (-6, 5, 3), (-9, 5, 0)],
    }
    for name, corners in sheets.items():
        scene.add_object(name, corners, triangles)
    scene.add_object("chest", np.add(CORNERS, (-3, 0, inset)), CUBE_TRIANGLES)
    scene.add_object("ground far below", rectangle((-40, 40), (-40, 40), -5), QUAD)
    world = load(scene)
    assert world.visible(sl.AllRoundCamera((-30, 0, 1))).objects.tolist() == [0, 1, 2, 3, 8]
    assert len(world.visible(sl.AllRoundCamera((-2, 3, 1))).objects) == 8


def test_diagonal_slivers_join_the_clusters_that_they_cross_and_stay_within_the_limit(load):
    """Their boxes each cover every cluster, which would be many times the limit."""
    side = 60
    scene = sl.Scene()
    for x, y in np.ndindex(side, side):
        scene.add_cluster("", box=(x, y, 0, x + 1, y + 1, 1))
    sliver = [(0.5, 0.25, 0.5), (side - 0.25, side - 0.5, 0.5), (side - 0.25, side - 0.5, 0.6)]
    scene.add_object("slivers", sliver, [(0, 1, 2)] * 5000)
    world = load(scene)
    eyes = np.array([(x + 0.5, y + 0.5, 0.5) for x, y in np.ndindex(side, side)])
    seen = world.views(sl.AllRoundCamera(eyes)).seen.objects
    crossed = [x - y in (0, 1) for x, y in np.ndindex(side, side)]
    assert (np.diff(seen.firsts) == 1).tolist() == crossed


def test_too_many_coincident_clusters_and_objects_are_refused(load):
    scene = sl.Scene()
    for _ in range(4000):
        scene.add_cluster("", box=(-1, -1, -1, 2, 2, 2))
    scene.add_object("heap", CORNERS, CUBE_TRIANGLES * 400)
    with pytest.raises(sl.LimitError, match='"heap" passes the limit on finding what overlaps'):
        load(scene)
