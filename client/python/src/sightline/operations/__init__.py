"""The operations whose arguments do not simply follow the schema. The others are generated."""

from .._generated import RegularOperations
from .._operation import Method
from . import (
    billboards,
    bodies,
    description,
    heights,
    interest,
    play,
    served,
    sight,
    tfrags,
    visibility,
    walking,
)


class Operations(RegularOperations):
    """The methods that Client, AsyncClient and Batch have in common."""

    can_see = Method(sight.can_see)
    all_pairs = Method(sight.all_pairs)
    sight = Method(sight.sight)

    height = Method(heights.height)
    walk = Method(walking.walk)
    snap = Method(walking.snap)
    random_points = Method(walking.random_points)
    sweep = Method(bodies.sweep)
    move = Method(bodies.move)
    locks = Method(play.locks)

    interest = Method(interest.interest)
    views = Method(visibility.views)
    watch = Method(visibility.watch)
    explain = Method(visibility.explain)
    trace = Method(visibility.trace)

    clip = Method(tfrags.clip)
    clip_views = Method(tfrags.clip_views)
    tfrags = Method(tfrags.tfrags)

    billboard_set = Method(billboards.billboard_set)
    set_billboards = Method(billboards.set_billboards)
    billboards = Method(billboards.billboards)

    create_instance = Method(play.create_instance)
    doors = Method(play.doors)
    set_movers = Method(play.set_movers)

    describe = Method(description.describe)
    describe_part = Method(description.describe_part)
    triangles = Method(description.triangles)

    stats = Method(served.stats)
