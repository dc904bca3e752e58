"""What a world holds: the names behind the indices in results, and its geometry."""

from .. import _generated
from .._generated import Mesh
from .._operation import Operation, query
from ..errors import NotFoundError


class Description(_generated.Description):
    """Bounds are the least x, y and z, then the greatest."""

    def layers(self, *names: str) -> int:
        """The mask of the named layers."""
        for name in names:
            if not name or name not in self.layer_names:
                known = ", ".join(filter(None, self.layer_names)) or "none"
                raise NotFoundError(f"there is no layer {name!r}; the world has {known}")
        return sum(1 << bit for bit, name in enumerate(self.layer_names) if name in names)


def describe() -> Operation[Description]:
    """The world's parts, with their names, flags and bounds."""
    return query("describe", Description)


def triangles(first: int = 0, count: int = 0) -> Operation[Mesh]:
    """A run of the world's triangles. A count of 0 is all that remain."""
    return query("triangles", Mesh, first=first, count=count)
