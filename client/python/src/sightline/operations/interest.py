"""Which movers each viewer must be told about."""

from numpy.typing import ArrayLike

from .._arguments import each, rows
from .._generated import Interest
from .._operation import Operation, query


def interest(
    ids: ArrayLike,
    eyes: ArrayLike,
    *,
    velocities: ArrayLike | None = None,
    teams: ArrayLike | None = None,
    margin: float = 0,
    lookahead: float = 0,
    hold: int = 0,
    range: float | None = None,
    near: float = 0,
    layers: int | None = None,
    whole: bool = False,
    forgotten: ArrayLike | None = None,
) -> Operation[Interest]:
    """The movers that entered and left each viewer's set, which the instance keeps by its id.

    A mover is in the set unless opaque things are proved to hide all of it. The eye may be `margin`
    away along each axis, and for `lookahead` seconds each viewer and mover may be anywhere along
    its velocity. A mover stays for `hold` calls after it was last needed. Nothing beyond `range` is
    needed, and everything within `near` is. Viewers of a team share one set, which has that team's
    movers. `velocities` and `teams` are one for all, or one each.

    `whole` lists each whole set as entered. The sets of the `forgotten` are dropped first.
    """
    points = rows("eyes", eyes, 3)
    return query(
        "interest",
        Interest,
        viewers=ids,
        eyes=points,
        velocities=each("velocities", velocities, len(points), 3),
        teams=each("teams", teams, len(points)),
        margin=margin,
        lookahead=lookahead,
        hold=hold,
        range=range,
        near_distance=near,
        layers=layers,
        whole=whole,
        forgotten=forgotten,
    )
