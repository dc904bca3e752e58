"""The bits in the `flags` columns."""

from enum import IntFlag


class ObjectFlag(IntFlag):
    """With none, an object is a marker: it is reported when visible, and no more."""

    BLOCKS_SIGHT = 1
    BLOCKS_MOVEMENT = 2
    GROUND = 4
    """Where it faces up."""
    UNCLUSTERED = 8
    """Tested against the whole view, wherever the camera is."""
    HIDDEN = 16
    """Never reported as visible, and in no tfrag."""
    MOVABLE = 32
    """An instance can move or remove it."""
    TWO_SIDED = 64
    """As ground, it faces up whatever its winding."""
    BLOCKS_SIGHT_BY_LAYER = 128
    """Blocks only the lines whose query names one of its layers, as weapon clip does."""
    TRANSLUCENT = 256
    """Hides nothing from `interest`, though it blocks sight, as glass does."""
    OPAQUE = 512
    INDOORS = 1024
    """Hides movers from `interest`, whatever else it is. Smoke has this flag alone."""
    SOLID = BLOCKS_SIGHT | BLOCKS_MOVEMENT | GROUND


class ClusterFlag(IntFlag):
    PARENT_VISIBLE = 1
    """Passes its view to its parent."""
    VISIBLE_FROM_PARENT = 2
    """Receives its parent's view."""
    PORCH = PARENT_VISIBLE | VISIBLE_FROM_PARENT


class PortalFlag(IntFlag):
    DOOR = 1
    """Can be shut."""
    KEEP_WINDING = 2
    """Faces the side from which its corners run anticlockwise."""
