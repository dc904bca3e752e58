"""The ground under one point."""

from typing import Literal

from numpy.typing import ArrayLike

from .._arguments import point
from .._generated import Ground, GroundStatus, ground
from .._operation import Operation
from ..errors import InvalidError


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
