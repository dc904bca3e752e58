"""What cameras see through portals. Triangles hide nothing here."""

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, Fields, doors, each, point
from .._generated import Explanation, Trace, Views, Watch
from .._operation import Operation, query
from ..cameras import AllRoundCamera, AnyCamera, Camera, MatrixCamera


def _view(
    camera: AnyCamera, system: int | None, layers: int | None, shut: DoorsLike | None
) -> Fields:
    return {"camera": camera._one(), "system": system, "layers": layers, "shut": doors(shut)}


def _views(
    cameras: AnyCamera, systems: ArrayLike | None, layers: ArrayLike | None, shut: DoorsLike | None
) -> Fields:
    many = cameras._many()
    return {
        "cameras": many,
        "systems": each("systems", systems, many["count"]),
        "camera_layers": each("layers", layers, many["count"]),
        "shut": doors(shut),
    }


def trace(
    camera: AnyCamera, *, system: int | None = None, shut: DoorsLike | None = None
) -> Operation[Trace]:
    """How the portals narrow one camera's view."""
    return query("trace", Trace, **_view(camera, system, None, shut))


def explain(
    camera: AnyCamera | ArrayLike,
    object: int | None = None,
    *,
    mover: int | None = None,
    system: int | None = None,
    layers: int | None = None,
    shut: DoorsLike | None = None,
    margin: float = 0,
    lookahead: float = 0,
    velocity: ArrayLike | None = None,
    viewer: int | None = None,
) -> Operation[Explanation]:
    """Why the camera sees an object, or a mover, or does not. An eye alone looks all round.

    `verdict` is about portals. For a mover, `occluded` says whether `interest` proves it hidden
    from the eye, and the `occluder_` fields name one thing that hides it. `margin`, `lookahead` and
    `velocity` are as in `interest`, and `viewer` is the mover that is the viewer's own body.
    """
    if not isinstance(camera, (Camera, AllRoundCamera, MatrixCamera)):
        camera = AllRoundCamera(camera)
    return query(
        "explain",
        Explanation,
        view=_view(camera, system, layers, shut),
        object=object,
        mover=mover,
        margin=margin,
        lookahead=lookahead,
        velocity=None if velocity is None else point("velocity", velocity),
        viewer=viewer,
    )


def views(
    cameras: AnyCamera,
    *,
    systems: ArrayLike | None = None,
    layers: ArrayLike | None = None,
    shut: DoorsLike | None = None,
    clusters: bool = False,
) -> Operation[Views]:
    """What each of many cameras sees. `systems` and `layers` are one for all, or one each."""
    return query("views", Views, **_views(cameras, systems, layers, shut), clusters=clusters)


def watch(
    viewers: ArrayLike,
    cameras: AnyCamera,
    *,
    forgotten: ArrayLike | None = None,
    systems: ArrayLike | None = None,
    layers: ArrayLike | None = None,
    shut: DoorsLike | None = None,
    clusters: bool = False,
    whole: bool = False,
) -> Operation[Watch]:
    """What entered and left each viewer's visible set, which the instance keeps by its id.

    The changes are since the last result that you read through this client, so a lost one loses
    nothing. The sets of the `forgotten` are dropped first. `whole` lists each set as entered.
    """
    asked = _views(cameras, systems, layers, shut) | {"clusters": clusters}
    return query("watch", Watch, views=asked, viewers=viewers, forgotten=forgotten, whole=whole)
