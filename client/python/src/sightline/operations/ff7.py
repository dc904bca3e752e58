"""Final Fantasy VII's world maps and fields, where ground and walk follow the game."""

from dataclasses import dataclass
from enum import IntEnum

from numpy.typing import ArrayLike

from .._operation import Operation, command, custom
from ..columns import Indices, column


class Ff7Kind(IntEnum):
    NONE = 0
    WM0 = 1
    WM2 = 2
    WM3 = 3
    FIELD = 4


@dataclass(frozen=True)
class Ff7Options:
    model: str = ""
    """Who moves on a world map: "on-foot", "gold-chocobo", "buggy" and so on."""
    getting_off: bool = False
    on_bridge: bool = False
    skip_degenerate: bool = False
    wide_fans: bool = False
    plain: bool = False
    """Treat the triangles as those of any other world."""
    stride: float = 0


def locks() -> Operation[Indices]:
    """The triangles of a field that the instance has locked."""
    return custom("locks", lambda message: column(message, "triangles"))


def set_locks(*, lock: ArrayLike | None = None, unlock: ArrayLike | None = None) -> Operation[None]:
    """Locks and unlocks triangles of a field. If one is unknown, none changes."""
    return command("set_locks", lock=lock, unlock=unlock)
