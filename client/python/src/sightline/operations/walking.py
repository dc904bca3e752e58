"""Moving over the ground."""

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each, rows, selection
from .._generated import Ff7Options, Walk
from .._operation import Operation, query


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
