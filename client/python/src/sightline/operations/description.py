"""What a world holds: the names behind the indices in results, and its geometry."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from .._operation import Operation, query
from ..columns import Boxes, Counts, Floats, Indices, Masks, Points, Runs, Triangles
from ..errors import NotFoundError
from .ff7 import Ff7Kind


class Axis(IntEnum):
    Z = 0
    Y = 1

    @property
    def coordinate(self) -> int:
        """Its place in a point."""
        return 1 if self is Axis.Y else 2


@dataclass(frozen=True, eq=False)
class Systems:
    names: list[str]
    parents: Indices


@dataclass(frozen=True, eq=False)
class Clusters:
    names: list[str]
    systems: Indices
    flags: Masks
    bounds: Boxes


@dataclass(frozen=True, eq=False)
class Portals:
    names: list[str]
    flags: Masks
    clusters: Annotated[Indices, (2,)]
    bounds: Boxes


@dataclass(frozen=True, eq=False)
class Objects:
    names: list[str]
    systems: Indices
    flags: Masks
    layers: Masks
    bounds: Boxes
    first_triangles: Counts
    triangle_counts: Counts
    ground_of: Indices


@dataclass(frozen=True, eq=False)
class TfragBlocks:
    names: list[str]
    first_tfrags: Counts
    tfrag_counts: Counts
    lod_bases: Floats
    first_objects: Indices


@dataclass(frozen=True, eq=False)
class BillboardSets:
    names: list[str]
    counts: Counts


@dataclass(frozen=True, eq=False)
class Description:
    """Bounds are the least x, y and z, then the greatest."""

    up: Axis
    tolerance: float
    bounds: Floats
    triangle_count: int
    ground_triangle_count: int
    tfrag_count: int
    systems: Systems
    clusters: Clusters
    portals: Portals
    objects: Objects
    surface_names: list[str]
    layer_names: list[str]
    warnings: list[str]
    ff7: Ff7Kind
    tfrag_blocks: TfragBlocks
    billboard_sets: BillboardSets

    def layers(self, *names: str) -> int:
        """The mask of the named layers."""
        for name in names:
            if not name or name not in self.layer_names:
                known = ", ".join(filter(None, self.layer_names)) or "none"
                raise NotFoundError(f"there is no layer {name!r}; the world has {known}")
        return sum(1 << bit for bit, name in enumerate(self.layer_names) if name in names)


@dataclass(frozen=True, eq=False)
class Mesh:
    """An item for each triangle."""

    vertices: Triangles
    """Anticlockwise from the front."""
    surfaces: Indices


@dataclass(frozen=True, eq=False)
class Shapes:
    planes: Runs[Annotated[NDArray[np.float64], (4,)]]
    """By cluster. Inside, ax + by + cz + d is negative."""
    corners: Runs[Points]
    """By portal."""
    clusters: Runs[Indices]
    """By object: those that its scene stated for it."""


def describe() -> Operation[Description]:
    """The world's parts, with their names, flags and bounds."""
    return query("describe", Description)


def triangles(first: int = 0, count: int = 0) -> Operation[Mesh]:
    """A run of the world's triangles. A count of 0 is all that remain."""
    return query("triangles", Mesh, first=first, count=count)


def shapes() -> Operation[Shapes]:
    """The planes of the clusters and the outlines of the portals."""
    return query("shapes", Shapes)
