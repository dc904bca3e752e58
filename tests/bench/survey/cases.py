"""What the survey asks. The levels are Quake 3 maps, so lengths suit its players."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import sightline as sl

Array = NDArray[Any]


@dataclass
class Items:
    """Random standing places, with what the operations need at each."""

    ids: Array
    feet: Array
    eyes: Array
    far_eyes: Array
    steps: Array  # Level, and as long as a tick's run.
    center: Array  # The same for all of a level's items.

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def camera(self) -> sl.Camera:
        return sl.Camera(self.eyes[0], self.steps[0])

    @property
    def cameras(self) -> sl.Camera:
        return sl.Camera(self.eyes, self.steps)


@dataclass
class Case:
    name: str
    ask: Callable[[Any, Items], Any]  # Of a client or a batch.
    command: str | None  # Where {center}, {eye}, {forward} and {count} are those of the items.
    rows: Callable[[Items], list[Array]] | None = None
    most: int = 100_000  # Fewer where a limit or the survey's own time requires it.


def whole(name: str, command: str | None, **options: Any) -> Case:
    """An operation that has no items."""
    return Case(name, lambda c, _: getattr(c, name)(**options), command, most=1)


BODY: dict[str, Any] = {"radius": 15, "height": 56}
BOX = (-15, -15, 0, 15, 15, 56)
ON_BODY = "--radius 15 --height 56"
ON_CAMERA = "--eye {eye} --forward {forward}"

# In order: a case leaves the instance as the next ones find it.
CASES = [
    Case("sight", lambda c, i: c.sight(i.eyes, i.far_eyes), "sight",
         lambda i: [i.eyes, i.far_eyes]),
    Case("sight, hits", lambda c, i: c.sight(i.eyes, i.far_eyes, hits=True), "sight --hit",
         lambda i: [i.eyes, i.far_eyes]),
    Case("ground", lambda c, i: c.ground(i.eyes), "ground", lambda i: [i.eyes]),
    Case("walk", lambda c, i: c.walk(i.feet, i.feet + i.steps, step=18, **BODY),
         f"walk --step 18 {ON_BODY}", lambda i: [i.feet, i.feet + i.steps]),
    Case("snap", lambda c, i: c.snap(i.eyes), "snap", lambda i: [i.eyes]),
    Case("sweep", lambda c, i: c.sweep(i.eyes, i.eyes + i.steps, radius=15), "sweep --radius 15",
         lambda i: [i.eyes, i.eyes + i.steps]),
    Case("move", lambda c, i: c.move(i.feet, i.steps, step=18, **BODY), f"move --step 18 {ON_BODY}",
         lambda i: [i.feet, i.steps]),
    Case("random_points",
         lambda c, i: c.random_points(i.center, 200, count=len(i), step=18, **BODY),
         "random-points --near {center} --distance 200 --count {count} --step 18 " + ON_BODY,
         most=1000),
    Case("locate", lambda c, i: c.locate(i.eyes), "locate", lambda i: [i.eyes]),
    Case("visible", lambda c, i: c.visible(i.camera), f"visible {ON_CAMERA}", most=1),
    Case("trace", lambda c, i: c.trace(i.camera), None, most=1),
    Case("explain", lambda c, i: c.explain(i.camera, object=0), f"explain --object 0 {ON_CAMERA}",
         most=1),
    Case("views", lambda c, i: c.views(i.cameras), "views", lambda i: [i.eyes, i.steps], 1000),
    Case("clip", lambda c, i: c.clip(i.camera), f"clip {ON_CAMERA}", most=1),
    Case("clip_views", lambda c, i: c.clip_views(i.cameras), "clip --views",
         lambda i: [i.eyes, i.steps], 1000),
    Case("billboards", lambda c, i: c.billboards(i.camera, sl.Billboards(i.eyes)),
         f"billboards {ON_CAMERA}", lambda i: [i.eyes, np.ones((len(i), 2))]),
    Case("set_billboards", lambda c, i: c.set_billboards("puffs", "add", i.ids,
                                                         sl.Billboards(i.eyes)),
         "billboard-set --set puffs --add", lambda i: [i.ids, i.eyes]),
    Case("billboard_set", lambda c, _: c.billboard_set("puffs"), "billboard-set --set puffs",
         most=1),
    Case("triangles", lambda c, i: c.triangles(first=0, count=len(i)), None),
    Case("tfrags", lambda c, i: c.tfrags(first=0, count=len(i)), "tfrags --count {count}",
         most=100),
    whole("volume_triangles", None),
    whole("describe", "describe"),
    Case("describe_part", lambda c, i: c.describe_part(0, len(i)), None, most=100),
    Case("placements", lambda c, i: c.placements(count=len(i)), None, most=100),
    whole("shapes", None),
    whole("doors", "doors"),
    whole("set_doors", None),
    Case("set_movers, add", lambda c, i: c.set_movers("add", i.ids, i.feet, boxes=BOX),
         "movers --add --box " + ",".join(map(str, BOX)), lambda i: [i.ids, i.feet], 65_536),
    Case("set_movers, move", lambda c, i: c.set_movers("move", i.ids, i.feet), "movers --move",
         lambda i: [i.ids, i.feet], 65_536),
    whole("movers", "movers"),
    whole("reset_instance", "reset"),
    Case("set_movers, a match", lambda c, i: c.set_movers("add", i.ids, i.feet, boxes=BOX), None,
         most=100),
    Case("watch", lambda c, i: c.watch(i.ids, i.cameras), "watch",
         lambda i: [i.ids, i.eyes, i.steps], 1000),
    Case("interest", lambda c, i: c.interest(i.ids, i.eyes), "interest", lambda i: [i.ids, i.eyes],
         100),
    whole("viewers", None),
    whole("worlds", "worlds"),
    whole("instances", "instances"),
    whole("stats", "stats"),
]

# The first two are for FF7's fields alone, and the last for height fields. The rest begin or end
# what the cases run on.
UNTIMED = {"locks", "set_locks", "create_instance", "drop_instance", "upload", "unload", "samples"}
