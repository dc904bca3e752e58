"""Instances, with their doors and moving objects."""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _arguments, columns
from .._arguments import DoorsLike, each
from .._operation import Operation, command, custom, query
from ..columns import Booleans, Boxes, Bytes, Ids, Indices, Masks, Points, Quadruples


@dataclass(frozen=True, eq=False)
class Doors:
    portals: Indices
    shut: Booleans


class UpdateStatus(IntEnum):
    DONE = 0
    UNKNOWN = 1
    INVALID = 2


@dataclass(frozen=True, eq=False)
class Movers:
    """The world's movable objects, then the movers."""

    objects: Indices
    """MOVER for a mover."""
    ids: Ids
    positions: Points
    rotations: Quadruples
    scales: Points
    boxes: Boxes
    meshes: Indices
    flags: Masks
    layers: Masks
    systems: Indices
    bounds: Boxes


def create_instance(*, lasting: bool = False, idle_seconds: float = 0) -> Operation[None]:
    """Makes the client's instance. In a batch it must come first.

    It ends with the connection, unless it is `lasting`. A lasting one ends when it is dropped, or
    after `idle_seconds` without a request.
    """
    return command("create_instance", lasting=lasting, idle_ms=math.ceil(1000 * idle_seconds))


def reset_instance() -> Operation[None]:
    """Undoes every change to the instance."""
    return command("reset_instance")


def drop_instance() -> Operation[None]:
    """Ends the instance."""
    return command("drop_instance")


def doors(which: DoorsLike | None = None) -> Operation[Doors]:
    """Which doors are shut. By default it lists them all."""
    return query("doors", Doors, doors=_arguments.doors(which))


def set_doors(*, open: DoorsLike | None = None, shut: DoorsLike | None = None) -> Operation[None]:
    """Opens and shuts the instance's doors. If one is unknown, none changes."""
    return command("set_doors", open=_arguments.doors(open), shut=_arguments.doors(shut))


def movers() -> Operation[Movers]:
    """Where the moving objects are."""
    return query("movers", Movers)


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
) -> Operation[Bytes]:
    """Changes movers by their `ids`, or movable `objects`. Gives an UpdateStatus for each.

    Each other argument has an entry for each item, or one for all. A shape is a box, or the mesh of
    an object. Rotations are quaternions x, y, z, w. "move" keeps whatever is not given. A box
    has no surface, which is NONE, unless it is given one.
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
    )
