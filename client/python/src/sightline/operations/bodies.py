"""Sweeping shapes, and moving characters."""

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each, numbers, rows, selection, shared_length
from .._generated import Move, Sweep
from .._operation import Operation, query


def sweep(
    origins: ArrayLike,
    targets: ArrayLike | None = None,
    *,
    radius: float = 0,
    height: float = 0,
    box: ArrayLike | None = None,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    origin_objects: ArrayLike | None = None,
    origin_movers: ArrayLike | None = None,
    target_objects: ArrayLike | None = None,
    target_movers: ArrayLike | None = None,
) -> Operation[Sweep]:
    """Moves a shape from each origin toward its target. Either may be one point for all.

    `radius` makes a sphere around the point, or with `height` an upright capsule with its feet
    there. `box` is the least and the greatest corner, from the point. Without targets, it asks
    whether the shape fits at each origin. The other options are those of `sight`.
    """
    starts = rows("origins", origins, 3)
    ends = starts if targets is None else rows("targets", targets, 3)
    count = shared_length(starts, ends)
    return query(
        "sweep",
        Sweep,
        origins=each("origins", starts, count, 3),
        targets=each("targets", ends, count, 3),
        radius=radius,
        height=height,
        box=None if box is None else numbers("box", box).reshape(-1),
        layers=layers,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        at_origins=selection("origin", origin_objects, origin_movers, count),
        at_targets=selection("target", target_objects, target_movers, count),
    )


def move(
    feet: ArrayLike,
    displacements: ArrayLike,
    *,
    radius: float,
    height: float,
    step: float = 0,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    body_objects: ArrayLike | None = None,
    body_movers: ArrayLike | None = None,
) -> Operation[Move]:
    """One tick of each character, an upright capsule. Either column may be one triple for all.

    The caller puts gravity and jumps into the displacements. A mover carries what stands on it, so
    pass the result's `feet` back. `body_` things have an entry for each character, such
    as its own mover, which it ignores. The slope limit is 50 degrees by default.
    """
    starts, wanted = rows("feet", feet, 3), rows("displacements", displacements, 3)
    count = shared_length(starts, wanted)
    return query(
        "move",
        Move,
        feet=each("feet", starts, count, 3),
        displacements=each("displacements", wanted, count, 3),
        radius=radius,
        height=height,
        step=step,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        bodies=selection("body", body_objects, body_movers, count),
    )
