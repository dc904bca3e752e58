"""The ground under points."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import point, rows
from .._operation import Operation, query
from ..columns import Booleans, Bytes, Counts, Floats, Ids, Indices, Masks, Memories, Points
from ..errors import InvalidError
from .ff7 import Ff7Options


class GroundStatus(IntEnum):
    FOUND = 0
    NONE = 1
    INVALID = 2
    BLOCKED = 3


@dataclass(frozen=True, eq=False)
class Ground:
    """A status for each point, and the rest for each floor. Point i has floor i, except with
    pick="all": it then has those from first_floors[i] up to first_floors[i + 1], highest first.
    """

    statuses: Bytes
    first_floors: Counts
    heights: Floats
    """NaN where no floor was found."""
    normals: Points
    objects: Indices
    triangles: Indices
    surfaces: Indices
    movers: Ids
    probe_statuses: Annotated[Bytes, (5,)]
    """The centre, then less and more x, then less and more of the other level axis."""
    probe_heights: Annotated[Floats, (5,)]
    memories: Memories
    stale: Booleans
    """Where the memory that was sent was ignored."""
    terrains: Masks

    @property
    def found(self) -> Booleans:
        return np.asarray(self.statuses == GroundStatus.FOUND)


def ground(
    points: ArrayLike,
    *,
    pick: Literal["highest", "nearest", "lowest", "all"] = "highest",
    above: float | None = None,
    below: float | None = None,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
    normals: bool = False,
    ids: bool = False,
    probe_radius: float = 0,
    remember: bool = False,
    memories: ArrayLike | None = None,
    ff7: Ff7Options | None = None,
) -> Operation[Ground]:
    """The floor at each point, no more than `above` over it and `below` under it.

    `above` is the world's tolerance for the highest, and otherwise unlimited, as `below` is. `ids`
    also gives objects, triangles, surfaces and movers. With a `probe_radius`, four points around
    each must have ground too. `remember` gives `memories`, which keep a walker on its storey when
    they are passed back.
    """
    return query(
        "ground",
        Ground,
        points=rows("points", points, 3),
        pick=pick,
        above=above,
        below=below,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
        normals=normals,
        ids=ids,
        probe_radius=probe_radius,
        remember=remember,
        memories=memories,
        ff7=ff7 and vars(ff7),
    )


def height(
    position: ArrayLike,
    *,
    pick: Literal["highest", "nearest", "lowest"] = "highest",
    above: float | None = None,
    below: float | None = None,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
) -> Operation[float | None]:
    """The height of the floor at one point, or None."""

    def answer(result: Ground) -> float | None:
        if result.statuses[0] == GroundStatus.INVALID:
            raise InvalidError("a coordinate is NaN, infinite or beyond 2^30")
        return float(result.heights[0]) if result.found[0] else None

    return ground(
        point("position", position),
        pick=pick,
        above=above,
        below=below,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
    ).then(answer)
