"""Instances, with their doors and moving objects."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments, columns
from .._arguments import DoorsLike, each
from .._generated import Doors
from .._operation import Operation, command, custom, query
from ..columns import Bytes, Indices


def create_instance(*, lasting: bool = False, idle_seconds: float = 0) -> Operation[None]:
    """Makes the client's instance. In a batch it must come first.

    It ends with the connection, unless it is `lasting`. A lasting one ends when it is dropped, or
    after `idle_seconds` without a request.
    """
    return command("create_instance", lasting=lasting, idle_ms=math.ceil(1000 * idle_seconds))


def doors(which: DoorsLike | None = None) -> Operation[Doors]:
    """Which doors are shut. By default it lists them all."""
    return query("doors", Doors, doors=_arguments.doors(which))


def locks() -> Operation[Indices]:
    """The triangles of an FF7 field that the instance has locked."""
    return custom("locks", lambda message: columns.column(message, "triangles"))


def set_movers(
    action: Literal["add", "move", "remove"],
    ids: ArrayLike | None = None,
    positions: ArrayLike | None = None,
    *,
    objects: ArrayLike | None = None,
    rotations: ArrayLike | None = None,
    scales: ArrayLike | None = None,
    boxes: ArrayLike | None = None,
    meshes: ArrayLike | None = None,
    flags: ArrayLike | None = None,
    layers: ArrayLike | None = None,
    surfaces: ArrayLike | None = None,
    systems: ArrayLike | None = None,
    velocities: ArrayLike | None = None,
    teams: ArrayLike | None = None,
) -> Operation[Bytes]:
    """Changes movers by their `ids`, or movable `objects`. Gives an UpdateStatus for each.

    Each other argument has an entry for each item, or one for all. A shape is a box, or the mesh of
    an object. Rotations are quaternions x, y, z, w. "move" keeps whatever is not given. A box
    has no surface, which is NONE, unless it is given one. The mesh SPHERE fills the box.
    `velocities` and `teams` are for `interest`, and move nothing.
    """
    count = np.size(np.asarray(objects if ids is None else ids))
    return custom(
        "set_movers",
        lambda message: columns.column(message, "statuses"),
        action=action,
        ids=ids,
        objects=objects,
        positions=each("positions", positions, count, 3),
        rotations=each("rotations", rotations, count, 4),
        scales=each("scales", scales, count, 3),
        boxes=each("boxes", boxes, count, 6),
        meshes=each("meshes", meshes, count),
        flags=each("flags", flags, count),
        layers=each("layers", layers, count),
        surfaces=each("surfaces", surfaces, count),
        systems=each("systems", systems, count),
        velocities=each("velocities", velocities, count, 3),
        teams=each("teams", teams, count),
    )
