"""Terrain fragments (tfrags), and which of them a camera draws."""

from typing import Literal

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each
from .._generated import Clip, ClipViews, Tfrags
from .._operation import Operation, query
from ..cameras import Camera, MatrixCamera

Preset = Literal["ratchet", "ratchet-pal"]


def clip(
    camera: Camera | MatrixCamera,
    *,
    draw_distance: float | None = None,
    guard_band: float | None = None,
    lod_base: float | None = None,
    preset: Preset | None = None,
    cull_by_portals: bool = False,
    system: int | None = None,
    shut: DoorsLike | None = None,
) -> Operation[Clip]:
    """The tfrags to draw, each with its DrawMode and LOD."""
    return query(
        "clip",
        Clip,
        camera=camera._one(),
        draw_distance=draw_distance,
        guard_band=guard_band,
        lod_base=lod_base,
        preset=preset,
        cull_by_portals=cull_by_portals,
        system=system,
        shut=doors(shut),
    )


def clip_views(
    cameras: Camera | MatrixCamera,
    *,
    draw_distance: float | None = None,
    guard_band: float | None = None,
    lod_base: float | None = None,
    preset: Preset | None = None,
    cull_by_portals: bool = False,
    systems: ArrayLike | None = None,
    shut: DoorsLike | None = None,
) -> Operation[ClipViews]:
    """The same for each of many cameras."""
    many = cameras._many()
    return query(
        "clip_views",
        ClipViews,
        cameras=many,
        draw_distance=draw_distance,
        guard_band=guard_band,
        lod_base=lod_base,
        preset=preset,
        cull_by_portals=cull_by_portals,
        systems=each("systems", systems, many["count"]),
        shut=doors(shut),
    )


def tfrags(
    first: int = 0, count: int = 0, *, vertices: bool = False, lod: int = 0
) -> Operation[Tfrags]:
    """The bounds and triangles of a run of tfrags. A count of 0 is all that remain."""
    return query("tfrags", Tfrags, first=first, count=count, vertices=vertices, lod=lod)
