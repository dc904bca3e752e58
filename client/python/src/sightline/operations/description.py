"""What a world holds: the names behind the indices in results, and its geometry."""

import numpy as np

from .. import _generated
from .._generated import Mesh
from .._operation import Operation, query
from ..errors import NotFoundError


def _keys_of(table: _generated.Keys, owner: int) -> dict[str, str]:
    run = int(np.searchsorted(table.owners, np.int32(owner)))
    if run == len(table.owners) or table.owners[run] != owner:
        return {}
    own = slice(table.first_keys[run], table.first_keys[run] + table.key_counts[run])
    return dict(zip(table.names[own], table.values[own]))


class Description(_generated.Description):
    """Bounds are the least x, y and z, then the greatest."""

    def layers(self, *names: str) -> int:
        """The mask of the named layers."""
        for name in names:
            if not name or name not in self.layer_names:
                known = ", ".join(filter(None, self.layer_names)) or "none"
                raise NotFoundError(f"there is no layer {name!r}; the world has {known}")
        return sum(1 << bit for bit, name in enumerate(self.layer_names) if name in names)

    def keys_of_object(self, index: int) -> dict[str, str]:
        """What the level's file says of an object, such as a spawn point's angle."""
        return _keys_of(self.object_keys, index)

    def keys_of_volume(self, index: int) -> dict[str, str]:
        """The same for a volume, such as a trigger's class and target."""
        return _keys_of(self.volume_keys, index)


def describe() -> Operation[Description]:
    """The world's parts, with their names, flags and bounds."""
    return query("describe", Description)


def describe_part(first_object: int = 0, object_count: int = 0) -> Operation[Description]:
    """The same with only a run of the objects, for a world that has too many for one reply."""
    return query(
        "describe_part", Description, first_object=first_object, object_count=object_count
    )


def triangles(first: int = 0, count: int = 0, *, mesh_of: int | None = None) -> Operation[Mesh]:
    """A run of the world's triangles. A count of 0 is all that remain.

    With `mesh_of`, they are those of the mesh which that object shares, in the mesh's own space.
    """
    return query("triangles", Mesh, first=first, count=count, mesh_of=mesh_of)
