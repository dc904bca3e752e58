"""A world built from arrays, to be uploaded."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _encoding
from ._arguments import Fields, each, integers, numbers, octets, rows
from .errors import InvalidError
from .flags import ObjectFlag, PortalFlag
from .operations.billboards import Billboards

_INDEX = np.dtype(np.uint32)
# Bits 0, 1 and 2 of a corner's number choose the greater x, y and z.
_BOX_FACES = np.array(
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
)


def _placement(matrix: ArrayLike | None) -> NDArray[Any] | None:
    if matrix is None:
        return None
    array = numbers("placement", matrix, np.float64)
    if array.shape != (3, 4) and (array.shape != (4, 4) or list(array[3]) != [0, 0, 0, 1]):
        raise InvalidError("placement must have shape (3, 4), or (4, 4) with a last row 0, 0, 0, 1")
    return array[:3].copy()


def _box_ends(box: ArrayLike) -> NDArray[Any]:
    ends = numbers("box", box, np.float64).reshape(-1)
    if len(ends) != 6:
        raise InvalidError(f"box must have 6 numbers, not {len(ends)}")
    return ends


def _keys(keys: Mapping[str, object] | None) -> list[Fields]:
    return [{"name": name, "value": str(value)} for name, value in (keys or {}).items()]


def _by_tfrag(
    name: str, lists: Sequence[ArrayLike] | None, width: int, per_item: int = 1
) -> Fields | None:
    if lists is None:
        return None
    arrays = [rows(name, values, width) for values in lists]
    return {
        "counts": [len(array) // per_item for array in arrays],
        name: np.vstack([np.empty((0, width)), *arrays]),
    }


class Scene:
    """Each add_ method copies its arrays and returns the new part's index.

    A mesh is `vertices` of shape (n, 3) with `triangles` of shape (m, 3) that index them, or
    vertices alone, three for each triangle. A box is the least x, y and z, then the greatest. A
    placement is a matrix that takes (x, y, z, 1) to its system's space. Until a system is added,
    system 0 is "main", placed outdoors.
    """

    def __init__(
        self,
        *,
        up: Literal["y", "z"] = "z",
        tolerance: float | None = None,
        step: float = 0,
        surface_names: Sequence[str] = (),
        layer_names: Sequence[str] = (),
    ) -> None:
        # Messages in a row read as one, so the scene grows a part at a time.
        self._pieces: _encoding.Chunks = []
        self._counts = Counter[str]()
        self._vertices: list[NDArray[Any]] = [np.empty((0, 3), np.float32)]
        self._indices: list[NDArray[Any]] = [np.empty((0, 3), _INDEX)]
        self._vertex_count = self._index_count = 0
        self._objects: list[Fields] = []
        self._append(
            up=up,
            tolerance=tolerance,
            step=step,
            surface_names=list(surface_names),
            layer_names=list(layer_names),
        )

    def _append(self, **fields: Any) -> None:
        self._pieces += _encoding.encode("Scene", fields)

    def _add(self, kind: str, /, **part: Any) -> int:
        self._append(**{kind: [part]})
        self._counts[kind] += 1
        return self._counts[kind] - 1

    def _points(self, name: str, vertices: ArrayLike) -> Fields:
        points = rows(name, vertices, 3)
        self._vertices.append(points.copy())
        self._vertex_count += len(points)
        return {"first_vertex": self._vertex_count - len(points), "vertex_count": len(points)}

    def _mesh(self, vertices: ArrayLike | None, triangles: ArrayLike | None) -> Fields:
        if vertices is None:
            return {}
        mesh = self._points("vertices", vertices)
        if triangles is None:
            if mesh["vertex_count"] % 3:
                raise InvalidError("without triangles, vertices must come in threes")
            return mesh | {"triangle_count": mesh["vertex_count"] // 3}
        indices = rows("triangles", integers("triangles", triangles, _INDEX), 3, _INDEX)
        self._indices.append(indices.copy())
        self._index_count += indices.size
        first_index = self._index_count - indices.size
        return mesh | {"first_index": first_index, "triangle_count": len(indices)}

    def add_object(
        self,
        name: str,
        vertices: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        *,
        box: ArrayLike | None = None,
        flags: int | None = None,
        layers: int = 0,
        surface: ArrayLike = 0,
        clockwise: bool = False,
        placement: ArrayLike | None = None,
        system: int = 0,
        clusters: Sequence[int] = (),
        ground_of: int | None = None,
        translucent: ArrayLike = False,
        keys: Mapping[str, object] | None = None,
        brushes: Sequence[tuple[ArrayLike, ArrayLike]] = (),
    ) -> int:
        """A mesh, solid by default, or else a box, which only marks a place.

        `surface` is one index, or one for each triangle. `clusters` are those that it belongs to
        besides the ones it overlaps. `ground_of` puts movers that stand on it in that system.
        `translucent` is one boolean, or one for each triangle: those hide nothing from `interest`.
        `describe` gives the `keys` back as text. `brushes` are convex solids that fill it, where no
        body is put: each is a box that holds it, and planes as a cluster's.
        """
        surfaces = integers("surface", surface, _INDEX)
        sides = [rows("planes", planes, 4, np.float64) for _, planes in brushes]
        default_flags = 0 if vertices is None else ObjectFlag.SOLID
        flags = default_flags if flags is None else flags
        clear = numbers("translucent", translucent, np.bool_)
        if clear.ndim == 0 and clear:
            flags |= ObjectFlag.TRANSLUCENT
        copied = dict(
            mesh=self._mesh(vertices, triangles) | {"clockwise": clockwise},
            box=None if box is None else numbers("box", box, np.float32).copy(),
            flags=flags,
            layers=layers,
            surface=None if surfaces.ndim else int(surfaces),
            system=system,
            ground_of=ground_of,
            brush_bounds=np.array([_box_ends(bounds) for bounds, _ in brushes], np.float32),
            brush_plane_counts=[len(each) for each in sides],
            brush_planes=np.concatenate(sides) if sides else None,
        )
        index = self._add(
            "objects",
            name=name,
            surfaces=surfaces if surfaces.ndim else None,
            placement=_placement(placement),
            clusters=list(clusters),
            translucent=clear.tobytes() if clear.ndim else None,
            keys=_keys(keys),
            **copied,
        )
        self._objects.append(copied | {"faces_like": index, "keys_like": index if keys else None})
        return index

    def add_copy(
        self,
        name: str,
        original: int,
        placement: ArrayLike,
        *,
        keys: Mapping[str, object] | None = None,
    ) -> int:
        """An earlier object again, with this placement instead of its own.

        It has that object's mesh, surfaces, flags, layers and system, and its keys unless others
        are given. What they share is sent once.
        """
        if not 0 <= original < len(self._objects):
            raise InvalidError(f"there is no object {original}; the scene has {len(self._objects)}")
        copied = self._objects[original] | ({} if keys is None else {"keys_like": None})
        index = self._add(
            "objects", name=name, placement=_placement(placement), keys=_keys(keys), **copied
        )
        self._objects.append(copied | {"keys_like": index} if keys else copied)
        return index

    def add_terrain(
        self,
        name: str,
        heights: ArrayLike,
        *,
        spacing: float | tuple[float, float] = 1,
        scale: float = 1,
        holes: ArrayLike | None = None,
        flags: int = ObjectFlag.SOLID,
        layers: int = 0,
        surface: int = 0,
        placement: ArrayLike | None = None,
        system: int = 0,
        keys: Mapping[str, object] | None = None,
    ) -> int:
        """An object that is a height field, from `heights` of shape (rows, columns).

        The first sample is over the origin, and columns run along +X. Rows run along +Z with Y up,
        and along -Y with Z up. Each sample is multiplied by `scale`. An array of uint8 or uint16
        is kept in 16 bits, and any other as floats, of which NaN is a hole. `holes` is True for
        each sample that is one, or has a row and a column fewer, and is True for each such cell.
        """
        samples = numbers("heights", heights, None)
        if samples.ndim != 2:
            raise InvalidError(f"heights must have shape (rows, columns), not {samples.shape}")
        steps = each("spacing", spacing, 2)
        field: Fields = {
            "rows": samples.shape[0],
            "columns": samples.shape[1],
            "column_spacing": steps[0],
            "row_spacing": steps[1],
            "scale": scale,
        }
        if samples.dtype.kind == "u" and samples.itemsize <= 2:
            field["samples"] = samples.astype("<u2").tobytes()
        else:
            field["float_samples"] = numbers("heights", samples).flatten()
        if holes is not None:
            mask = numbers("holes", holes, np.bool_)
            cells = (samples.shape[0] - 1, samples.shape[1] - 1)
            if mask.shape not in (samples.shape, cells):
                raise InvalidError(
                    f"holes must have shape {samples.shape} or {cells}, not {mask.shape}"
                )
            field["cell_holes" if mask.shape == cells else "sample_holes"] = mask.tobytes()
        copied: Fields = {
            "height_field": self._add("height_fields", **field),
            "flags": flags,
            "layers": layers,
            "surface": surface,
            "system": system,
        }
        index = self._add(
            "objects", name=name, placement=_placement(placement), keys=_keys(keys), **copied
        )
        self._objects.append(copied | {"keys_like": index if keys else None})
        return index

    def add_volume(
        self,
        name: str,
        kind: Literal["water", "slime", "lava", "trigger"],
        vertices: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        *,
        box: ArrayLike | None = None,
        depth: float = 0,
        target: ArrayLike | None = None,
        keys: Mapping[str, object] | None = None,
        placement: ArrayLike | None = None,
        system: int = 0,
    ) -> int:
        """A box or a closed mesh of any shape, or else a liquid's surface.

        A surface holds all that is under it, or only down to `depth` below its lowest point.
        `target` is the point that a jump pad or teleporter leads to.
        """
        if (vertices is None) == (box is None):
            raise InvalidError("a volume takes either vertices or a box")
        if box is not None:
            ends = _box_ends(box)
            vertices = np.where(np.arange(8)[:, None] >> np.arange(3) & 1, ends[3:], ends[:3])
            triangles = _BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
        return self._add(
            "volumes",
            name=name,
            kind=kind,
            mesh=self._mesh(vertices, triangles),
            depth=depth,
            target=target,
            keys=_keys(keys),
            placement=_placement(placement),
            system=system,
        )

    def add_cluster(
        self,
        name: str,
        vertices: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        *,
        box: ArrayLike | None = None,
        planes: ArrayLike | None = None,
        flags: int = 0,
        placement: ArrayLike | None = None,
        system: int = 0,
    ) -> int:
        """A convex mesh, a box, or planes (a, b, c, d) with ax + by + cz + d negative inside."""
        if sum(shape is not None for shape in (vertices, box, planes)) != 1:
            raise InvalidError("a cluster takes one of vertices, box and planes")
        if box is not None:
            normals = np.vstack([-np.eye(3), np.eye(3)])
            planes = np.column_stack([normals, -normals.sum(axis=1) * _box_ends(box)])
        return self._add(
            "clusters",
            name=name,
            mesh=self._mesh(vertices, triangles),
            planes=None if planes is None else rows("planes", planes, 4, np.float64),
            flags=flags,
            placement=_placement(placement),
            system=system,
        )

    def add_portal(
        self,
        name: str,
        corners: ArrayLike,
        *,
        door: bool = False,
        keep_winding: bool = False,
        clusters: Sequence[int] = (),
        placement: ArrayLike | None = None,
        system: int = 0,
    ) -> int:
        """A flat convex outline. Its two `clusters` are found, unless they are given."""
        return self._add(
            "portals",
            name=name,
            mesh=self._points("corners", corners),
            flags=PortalFlag.DOOR * door | PortalFlag.KEEP_WINDING * keep_winding,
            clusters=list(clusters),
            placement=_placement(placement),
            system=system,
        )

    def add_system(
        self, name: str, *, parent: int | None = None, placement: ArrayLike | None = None
    ) -> int:
        """Its parent is outdoors by default. Its placement is to the world's space."""
        return self._add("systems", name=name, parent=parent, placement=_placement(placement))

    def add_billboards(
        self,
        name: str,
        members: Billboards | None = None,
        *,
        placement: ArrayLike | None = None,
        system: int = 0,
    ) -> int:
        """A named set. It may be empty, for an instance to fill."""
        return self._add(
            "billboard_sets",
            name=name,
            members=members and members._fields(),
            placement=_placement(placement),
            system=system,
        )

    def add_tfrags(
        self,
        name: str,
        spheres: ArrayLike,
        corners: ArrayLike,
        *,
        base_only: ArrayLike | None = None,
        lod_base: float | None = None,
        first_object: int | None = None,
        lod1: Sequence[ArrayLike] | None = None,
        lod2: Sequence[ArrayLike] | None = None,
        mini_spheres: Sequence[ArrayLike] | None = None,
        mini_distances: ArrayLike | None = None,
        mini_textures: ArrayLike | None = None,
        placement: ArrayLike | None = None,
        system: int = 0,
    ) -> int:
        """A block of tfrags, from spheres of shape (n, 4) and corners of shape (n, 8, 3).

        Tfrag i has the triangles of object first_object + i. `lod1` and `lod2` have each tfrag's
        coarser triangles, and `mini_spheres` its spheres. The other `mini_` columns are flat.
        """
        minis = _by_tfrag("spheres", mini_spheres, 4)
        extras = {"distances": mini_distances, "textures": octets("mini_textures", mini_textures)}
        return self._add(
            "tfrag_blocks",
            name=name,
            spheres=rows("spheres", spheres, 4),
            corners=rows("corners", corners, 3),
            base_only=None if base_only is None else np.asarray(base_only, bool).tobytes(),
            lod_base=lod_base,
            first_object=first_object,
            lod1=_by_tfrag("vertices", lod1, 3, per_item=3),
            lod2=_by_tfrag("vertices", lod2, 3, per_item=3),
            mini_spheres=minis and minis | extras,
            placement=_placement(placement),
            system=system,
        )

    def set_ff7(
        self,
        kind: Literal["wm0", "wm2", "wm3", "field"],
        *,
        terrains: ArrayLike | None = None,
        links: ArrayLike | None = None,
    ) -> None:
        """Makes the first objects an FF7 world map's chunks, or a field's walkmesh."""
        self._append(ff7={"kind": kind, "terrains": terrains, "links": links})

    def encode(self) -> bytes:
        """The protocol's Scene message."""
        meshes = {"vertices": np.vstack(self._vertices), "indices": np.vstack(self._indices)}
        return b"".join(self._pieces + _encoding.encode("Scene", meshes))
