"""What cameras see through portals. Triangles hide nothing here."""

from dataclasses import dataclass
from enum import IntEnum

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, Fields, doors, each, rows
from .._operation import Operation, query
from ..cameras import AnyCamera
from ..columns import Bytes, Ids, Indices, Points, Runs


@dataclass(frozen=True, eq=False)
class Visible:
    """Each list is ascending. Lists of clusters may begin with OUTDOORS."""

    objects: Indices
    movers: Ids
    clusters: Indices
    start_clusters: Indices
    widened: bool
    """Views were merged, so the lists may hold extras. They never lack anything."""


class ViewStatus(IntEnum):
    EXACT = 0
    WIDENED = 1
    INVALID = 2


@dataclass(frozen=True, eq=False)
class ObjectLists:
    """A list for each camera."""

    objects: Runs[Indices]
    movers: Runs[Ids]


@dataclass(frozen=True, eq=False)
class Views:
    statuses: Bytes
    seen: ObjectLists
    clusters: Runs[Indices]


@dataclass(frozen=True, eq=False)
class Watch:
    entered: Views
    """Its clusters, if asked for, are all that were reached."""
    left: ObjectLists


class Verdict(IntEnum):
    VISIBLE = 0
    HIDDEN = 1
    OTHER_LAYERS = 2
    OUT_OF_VIEW = 3
    BESIDE_VIEW = 4
    DOOR_SHUT = 5
    PORTAL_UNSEEN = 6
    PORTAL_FACES_AWAY = 7
    NO_WAY = 8
    EYE_IN_NO_CLUSTER = 9


@dataclass(frozen=True, eq=False)
class Explanation:
    verdict: Verdict
    clusters: Indices
    """The chain from where the walk began to where it showed the object, missed it or stopped."""
    portals: Indices
    """What each of those was entered by."""
    stopping_portal: int
    homes: Indices
    """The clusters that the object belongs to."""
    widened: bool


@dataclass(frozen=True, eq=False)
class Trace:
    """An item for each view that reached a cluster: a convex pyramid from the eye."""

    clusters: Indices
    portals: Indices
    edges: Runs[Points]
    """Unit directions, in order around the view."""
    widened: bool


class LocateStatus(IntEnum):
    BY_CLUSTER = 0
    BY_GROUND = 1
    INVALID = 2


@dataclass(frozen=True, eq=False)
class Locations:
    statuses: Bytes
    systems: Indices
    clusters: Runs[Indices]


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


def visible(
    camera: AnyCamera,
    *,
    system: int | None = None,
    layers: int | None = None,
    shut: DoorsLike | None = None,
) -> Operation[Visible]:
    """What one camera sees. The walk starts in `system`, or the innermost that holds the eye."""
    return query("visible", Visible, **_view(camera, system, layers, shut))


def trace(
    camera: AnyCamera, *, system: int | None = None, shut: DoorsLike | None = None
) -> Operation[Trace]:
    """How the portals narrow one camera's view."""
    return query("trace", Trace, **_view(camera, system, None, shut))


def explain(
    camera: AnyCamera,
    object: int | None = None,
    *,
    mover: int | None = None,
    system: int | None = None,
    layers: int | None = None,
    shut: DoorsLike | None = None,
) -> Operation[Explanation]:
    """Why the camera sees an object, or a mover, or does not."""
    view = _view(camera, system, layers, shut)
    return query("explain", Explanation, view=view, object=object, mover=mover)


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
) -> Operation[Watch]:
    """What entered and left each viewer's visible set, which the instance keeps by its id.

    The sets of the `forgotten` are dropped first. After a time-out, forget every viewer.
    """
    asked = _views(cameras, systems, layers, shut) | {"clusters": clusters}
    return query("watch", Watch, views=asked, viewers=viewers, forgotten=forgotten)


def locate(points: ArrayLike) -> Operation[Locations]:
    """The system and the clusters that a mover at each point would be put in."""
    return query("locate", Locations, points=rows("points", points, 3))
