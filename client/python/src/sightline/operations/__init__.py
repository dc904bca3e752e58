"""The operations, a module for each subject, with their results."""

from .._operation import Method
from . import billboards, description, ff7, ground, play, served, sight, tfrags, visibility, walking


class Operations:
    """The methods that Client, AsyncClient and Batch have in common."""

    can_see = Method(sight.can_see)
    all_pairs = Method(sight.all_pairs)
    sight = Method(sight.sight)

    height = Method(ground.height)
    ground = Method(ground.ground)
    walk = Method(walking.walk)
    snap = Method(walking.snap)
    locks = Method(ff7.locks)
    set_locks = Method(ff7.set_locks)

    visible = Method(visibility.visible)
    views = Method(visibility.views)
    watch = Method(visibility.watch)
    explain = Method(visibility.explain)
    trace = Method(visibility.trace)
    locate = Method(visibility.locate)

    clip = Method(tfrags.clip)
    clip_views = Method(tfrags.clip_views)
    tfrags = Method(tfrags.tfrags)

    billboard_set = Method(billboards.billboard_set)
    set_billboards = Method(billboards.set_billboards)
    billboards = Method(billboards.billboards)

    create_instance = Method(play.create_instance)
    reset_instance = Method(play.reset_instance)
    drop_instance = Method(play.drop_instance)
    doors = Method(play.doors)
    set_doors = Method(play.set_doors)
    movers = Method(play.movers)
    set_movers = Method(play.set_movers)

    describe = Method(description.describe)
    triangles = Method(description.triangles)
    shapes = Method(description.shapes)

    worlds = Method(served.worlds)
    instances = Method(served.instances)
    stats = Method(served.stats)
