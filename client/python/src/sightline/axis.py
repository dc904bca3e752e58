"""The one enum that is not generated, as it has a property."""

from enum import IntEnum


class Axis(IntEnum):
    Z = 0
    Y = 1

    @property
    def coordinate(self) -> int:
        """Its place in a point."""
        return 1 if self is Axis.Y else 2
