"""Terrain fragments (tfrags), and which of them a camera draws."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

from numpy.typing import ArrayLike

from .._arguments import DoorsLike, doors, each
from .._operation import Operation, query
from ..cameras import Camera, MatrixCamera
from ..columns import Booleans, Bytes, Counts, Floats, Indices, Quadruples, Runs, Triangles

Preset = Literal["ratchet", "ratchet-pal"]


class DrawMode(IntEnum):
    CULLED = 0
    CLIPPED = 2
    LOD2 = 6
    LOD1_COLLAPSING = 8
    LOD1_MORPHING = 10
    LOD0_COLLAPSING = 14
    LOD0_MORPHING = 16
    LOD0 = 20


@dataclass(frozen=True, eq=False)
class Clip:
    """An item for each tfrag that is not culled."""

    tfrags: Indices
    modes: Bytes
    lods: Bytes
    widened: bool


@dataclass(frozen=True, eq=False)
class ClipViews:
    statuses: Bytes
    """A ViewStatus for each camera."""
    tfrags: Runs[Indices]
    modes: Annotated[Runs[Bytes], "tfrags"]
    lods: Annotated[Runs[Bytes], "tfrags"]


@dataclass(frozen=True, eq=False)
class Tfrags:
    spheres: Quadruples
    corners: Annotated[Floats, (8, 3)]
    triangles: Runs[Indices]
    vertices: Annotated[Runs[Triangles], "triangles"]
    triangle_counts: Annotated[Counts, (3,)]
    """At each LOD."""
    base_only: Booleans
    mini_spheres: Runs[Quadruples]
    mini_distances: Annotated[Runs[Floats], "mini_spheres"]
    mini_textures: Annotated[Runs[Bytes], "mini_spheres"]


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
