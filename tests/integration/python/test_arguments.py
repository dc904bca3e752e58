"""A wrong argument is named at the call that passed it."""

import numpy as np
import pytest

import sightline as sl

P = (0, 0, 0)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda b: b.ground(np.zeros((3, 5))), r"points must have shape \(n, 3\).*\(3, 5\)"),
        (lambda b: b.ground([1, 2, 3, 4, 5, 6]), "points must have shape"),
        (lambda b: b.ground([(1, 2, 3), (4, 5)]), "points must be an array of numbers"),
        (lambda b: b.ground(P, pick="top"), "pick must be one of highest, nearest, lowest, all"),
        (lambda b: b.ground(P, layers="props"), "layers is wrong"),
        (lambda b: b.ground(P, layers=-1), "layers is wrong"),
        (lambda b: b.ground(P, surfaces=["wood"]), "surfaces must be whole numbers"),
        (lambda b: b.height([P, P]), "position must be one point, not 2"),
        (lambda b: b.sight([P] * 3, [P] * 2), "targets has 2 entries for 3 items"),
        (lambda b: b.sight(P, P, ignored_objects=[1.5]), "objects must be whole numbers"),
        (lambda b: b.sight(P, P, ignored_objects=[2**32]), "objects must be from"),
        (lambda b: b.sight(P, P, shut=np.array([True, False])), "portals must be whole numbers"),
        (lambda b: b.set_movers("add", np.array([-1])), "ids must be from 0"),
        (lambda b: b.set_movers("add", [1, 2], [P] * 3), "positions has 3 entries for 2 items"),
        (lambda b: b.views(sl.Camera([P] * 2, [P] * 3)), "forward has 3 entries for 2 items"),
        (lambda b: b.visible(sl.MatrixCamera([0] * 16, "zero-to-one")), r"shape \(4, 4\)"),
        (lambda b: b.billboards(sl.Camera(P, P), sl.Billboards(P, colors=[0.5] * 4)), "colors"),
        (lambda _: sl.Scene(up="x"), "up must be one of z, y"),
        (lambda _: sl.Scene().add_object("a", [P] * 4), "vertices must come in threes"),
        (lambda _: sl.Scene().add_object("a", [P] * 3, [(0, 1, -1)]), "triangles must be from 0"),
        (lambda _: sl.Scene().add_system("a", placement=np.ones((4, 4))), "last row"),
        (lambda _: sl.Client(address="localhost"), "HOST:PORT or unix:PATH"),
    ],
)
def test_refusal(call, message):
    with pytest.raises(sl.InvalidError, match=message):
        call(sl.Batch())
