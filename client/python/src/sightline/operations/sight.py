"""Sight lines."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import _schema, columns
from .._arguments import DoorsLike, doors, each, point, rows, selection
from .._generated import Sight, SightStatus
from .._operation import Operation, custom, query
from ..columns import Booleans, Bytes
from ..errors import InvalidError


@dataclass(frozen=True, eq=False)
class AllPairs:
    statuses: Bytes
    """CLEAR or INVALID for each point."""
    matrix: Booleans
    """Point i sees point j when matrix[i, j] is true."""


def sight(
    origins: ArrayLike,
    targets: ArrayLike,
    *,
    hits: bool = False,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    origin_objects: ArrayLike | None = None,
    origin_movers: ArrayLike | None = None,
    target_objects: ArrayLike | None = None,
    target_movers: ArrayLike | None = None,
) -> Operation[Sight]:
    """Whether each line from an origin to its target is clear. Either may be one point for all.

    `hits` also finds the nearest hits. `ignored_` things block no line. `origin_` and `target_`
    things have an entry for each point, such as the shooter, which that point's lines ignore.
    """
    starts, ends = rows("origins", origins, 3), rows("targets", targets, 3)
    count = len(ends) if len(starts) == 1 else len(starts)
    return query(
        "sight",
        Sight,
        form="one-to-many" if len(starts) == 1 else "pairs",
        origins=starts,
        targets=each("targets", ends, count, 3),
        hits=hits,
        layers=layers,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        at_origins=selection("origin", origin_objects, origin_movers, len(starts)),
        at_targets=selection("target", target_objects, target_movers, count),
    )


def _read_all_pairs(message: _schema.Message) -> AllPairs:
    count = len(message.statuses)
    packed = columns.column(message, "matrix").reshape(count, math.ceil(count / 8))
    bits = np.unpackbits(packed, axis=1, count=count, bitorder="little")
    return columns.read(AllPairs, message, matrix=bits.view(np.bool_))


def all_pairs(
    points: ArrayLike,
    *,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    point_objects: ArrayLike | None = None,
    point_movers: ArrayLike | None = None,
) -> Operation[AllPairs]:
    """Sight between every two points. A line ignores the `point_` entries of both of its ends."""
    origins = rows("points", points, 3)
    return custom(
        "sight",
        _read_all_pairs,
        form="all-pairs",
        origins=origins,
        layers=layers,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        at_origins=selection("point", point_objects, point_movers, len(origins)),
    )


def can_see(
    origin: ArrayLike,
    target: ArrayLike,
    *,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
) -> Operation[bool]:
    """Whether one line is clear."""

    def answer(result: Sight) -> bool:
        if result.statuses[0] == SightStatus.INVALID:
            raise InvalidError("a coordinate is NaN, infinite or beyond 2^30")
        return bool(result.clear[0])

    return sight(
        point("origin", origin),
        point("target", target),
        layers=layers,
        shut=shut,
        ignored_objects=ignored_objects,
        ignored_movers=ignored_movers,
    ).then(answer)
