"""Moving over the ground."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each, rows, selection
from .._operation import Operation, query
from ..columns import Booleans, Bytes, Floats, Ids, Indices, Masks, Memories, Points, Runs
from .ff7 import Ff7Options
from .ground import GroundStatus


class WalkStatus(IntEnum):
    REACHED = 0
    WALL = 1
    LEDGE = 2
    SLOPE = 3
    SURFACE = 4
    NO_GROUND = 5
    INVALID = 6
    LIMIT = 7
    BAD_MESH = 8


@dataclass(frozen=True, eq=False)
class Walk:
    """An item for each walker: where it ended, what it stands on, and what stopped it."""

    statuses: Bytes
    ends: Points
    objects: Indices
    triangles: Indices
    surfaces: Indices
    movers: Ids
    stop_normals: Points
    stop_objects: Indices
    stop_doors: Indices
    stop_movers: Ids
    points: Runs[Points]
    """Its path."""
    memories: Memories
    stale: Booleans
    terrains: Masks

    @property
    def reached(self) -> Booleans:
        return np.asarray(self.statuses == WalkStatus.REACHED)


@dataclass(frozen=True, eq=False)
class Snap:
    statuses: Bytes
    points: Points
    distances: Floats
    objects: Indices
    triangles: Indices
    surfaces: Indices
    movers: Ids

    @property
    def found(self) -> Booleans:
        return np.asarray(self.statuses == GroundStatus.FOUND)


def walk(
    starts: ArrayLike,
    targets: ArrayLike,
    *,
    step: float = 0,
    drop: float | None = None,
    height: float = 0,
    radius: float = 0,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
    slide: bool = False,
    paths: bool = False,
    ids: bool = False,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    body_objects: ArrayLike | None = None,
    body_movers: ArrayLike | None = None,
    remember: bool = False,
    memories: ArrayLike | None = None,
    ff7: Ff7Options | None = None,
    start_triangles: ArrayLike | None = None,
) -> Operation[Walk]:
    """Walks straight from each start toward its target. Either may be one point for all.

    A walker climbs at most `step` at once and falls at most `drop`, which is the step by default.
    `ids` also says what stopped it. `body_` things have an entry for each walker, which it ignores.
    """
    feet, goals = rows("starts", starts, 3), rows("targets", targets, 3)
    count = len(goals) if len(feet) == 1 else len(feet)
    return query(
        "walk",
        Walk,
        starts=each("starts", feet, count, 3),
        targets=each("targets", goals, count, 3),
        step=step,
        drop=drop,
        height=height,
        radius=radius,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
        slide=slide,
        paths=paths,
        ids=ids,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        bodies=selection("body", body_objects, body_movers, count),
        remember=remember,
        memories=memories,
        ff7=ff7 and vars(ff7),
        start_triangles=each("start_triangles", start_triangles, count),
    )


def snap(
    points: ArrayLike,
    *,
    distance: float | None = None,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
    ff7: Ff7Options | None = None,
    through_walls: bool = False,
) -> Operation[Snap]:
    """The nearest point on the ground to each point, within a distance.

    Nothing that blocks movement lies in between, unless `through_walls` is set, which rescues a
    point from inside a wall.
    """
    return query(
        "snap",
        Snap,
        points=rows("points", points, 3),
        distance=distance,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
        ff7=ff7 and vars(ff7),
        through_walls=through_walls,
    )
