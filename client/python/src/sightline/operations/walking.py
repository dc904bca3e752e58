"""Moving over the ground, and finding places to stand."""

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each, rows, selection
from .._generated import Ff7Options, RandomPoints, Snap, Walk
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
    wade: float | None = None,
    allow_lava: bool = False,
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
    It keeps out of liquids that are deeper than `wade`, and of lava and slime unless `allow_lava`.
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
        wade=wade,
        allow_lava=allow_lava,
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
    radius: float = 0,
    height: float = 0,
    step: float = 0,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
    wade: float | None = None,
    allow_lava: bool = False,
    through_walls: bool = False,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    body_objects: ArrayLike | None = None,
    body_movers: ArrayLike | None = None,
    ff7: Ff7Options | None = None,
) -> Operation[Snap]:
    """The nearest ground to each point that has nothing in between, within `distance`.

    With `radius` or `height`, it is the nearest place where that body fits. The body may rest on
    the edge of anything lower than `step`. The other options are as in `walk`.
    """
    given = rows("points", points, 3)
    return query(
        "snap",
        Snap,
        points=given,
        distance=distance,
        radius=radius,
        height=height,
        step=step,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
        wade=wade,
        allow_lava=allow_lava,
        through_walls=through_walls,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        bodies=selection("body", body_objects, body_movers, len(given)),
        ff7=ff7 and vars(ff7),
    )


def random_points(
    centers: ArrayLike,
    distance: float,
    *,
    count: int = 1,
    seed: int = 0,
    step: float = 0,
    drop: float | None = None,
    height: float = 0,
    radius: float = 0,
    max_slope_degrees: float | None = None,
    layers: int | None = None,
    surfaces: ArrayLike | None = None,
    wade: float | None = None,
    allow_lava: bool = False,
    shut: DoorsLike | None = None,
    ignored_objects: ArrayLike | None = None,
    ignored_movers: ArrayLike | None = None,
    body_objects: ArrayLike | None = None,
    body_movers: ArrayLike | None = None,
) -> Operation[RandomPoints]:
    """For each center, `count` places to stand that a body can walk to from there.

    They are spread evenly by area, and the body stays within `distance` on its way. The same
    `seed` gives the same points. The other options are as in `walk`.
    """
    given = rows("centers", centers, 3)
    return query(
        "random_points",
        RandomPoints,
        centers=given,
        distance=distance,
        points_each=count,
        seed=seed,
        step=step,
        drop=drop,
        height=height,
        radius=radius,
        max_slope_degrees=max_slope_degrees,
        layers=layers,
        surfaces=surfaces,
        wade=wade,
        allow_lava=allow_lava,
        shut=doors(shut),
        ignored={"objects": ignored_objects, "movers": ignored_movers},
        bodies=selection("body", body_objects, body_movers, len(given)),
    )
