"""Rectangles that face the screen, sorted by depth for blending."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._arguments import DoorsLike, Fields, doors, each, octets, point, rows, shared_length
from .._generated import BillboardSet, SortedBillboards
from .._operation import Operation, custom, query
from ..cameras import Camera, MatrixCamera
from ..columns import Bytes, column


@dataclass(frozen=True, eq=False)
class Billboards:
    """Each column has an entry for each billboard, or one for all."""

    pivots: ArrayLike | None = None
    """The centres."""
    sizes: ArrayLike | None = None
    """Width and height. Default 1 and 1."""
    atlas_rectangles: ArrayLike | None = None
    """u and v at the top left corner, then at the bottom right. Default 0, 0, 1, 1."""
    colors: ArrayLike | None = None
    """Red, green, blue and alpha, from 0 to 255. Default 255."""

    def _fields(self, count: int | None = None) -> Fields:
        widths = {"pivots": 3, "sizes": 2, "atlas_rectangles": 4, "colors": 4}
        given = {
            name: rows(name, values, widths[name], None if name == "colors" else np.float32)
            for name, values in vars(self).items()
            if values is not None
        }
        count = shared_length(*given.values()) if count is None else count
        fields = {name: each(name, values, count, widths[name]) for name, values in given.items()}
        if "colors" in given:
            fields["colors"] = octets("colors", np.broadcast_to(given["colors"], (count, 4)))
        return fields


def billboards(
    camera: Camera | MatrixCamera,
    own: Billboards | None = None,
    *,
    sets: str | Sequence[str] = (),
    order: Literal["farthest-first", "nearest-first"] = "farthest-first",
    cull_by_view: bool = False,
    cull_by_portals: bool = False,
    system: int | None = None,
    shut: DoorsLike | None = None,
    mesh: bool = False,
    z_ahead: bool = False,
) -> Operation[SortedBillboards]:
    """Sorts the query's own billboards together with those of the named sets.

    In the `mesh`, z is minus the depth, as in OpenGL, unless `z_ahead`.
    """
    return query(
        "billboards",
        SortedBillboards,
        camera=camera._one(),
        sets=[sets] if isinstance(sets, str) else list(sets),
        billboards=own and own._fields(),
        order=order,
        cull_by_view=cull_by_view,
        cull_by_portals=cull_by_portals,
        system=system,
        shut=doors(shut),
        mesh=mesh,
        z_ahead=z_ahead,
    )


def billboard_set(name: str) -> Operation[BillboardSet]:
    """The members of a set, as the instance has changed them."""
    return query("billboard_set", BillboardSet, set=name)


def set_billboards(
    name: str,
    action: Literal["add", "move", "remove"] = "move",
    indices: ArrayLike | None = None,
    members: Billboards | None = None,
    *,
    shift: ArrayLike | None = None,
) -> Operation[Bytes]:
    """Changes members of a set in the instance, and gives an UpdateStatus for each.

    The indices are 0, 1, 2 and so on by default. `shift` is first added to every pivot in the set.
    """
    count = None if indices is None else np.size(np.asarray(indices))
    return custom(
        "set_billboards",
        lambda message: column(message, "statuses"),
        set=name,
        action=action,
        indices=indices,
        members=None if count == 0 else members and members._fields(count),
        shift=None if shift is None else point("shift", shift),
    )
