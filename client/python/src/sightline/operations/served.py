"""What the daemon serves. These need no world."""

from collections.abc import Iterator
from dataclasses import dataclass

from .._operation import Operation, command, custom, query
from ..columns import Booleans, Bytes, Counts, Ids, column

# Small enough that the daemon's other clients are not held up by one.
_SLICE_BYTES = 1 << 18


@dataclass(frozen=True, eq=False)
class Worlds:
    names: list[str]
    hashes: Ids
    up_axes: Bytes
    """An Axis for each."""
    triangle_counts: Counts
    object_counts: Counts
    cluster_counts: Counts
    portal_counts: Counts
    tfrag_counts: Counts


@dataclass(frozen=True, eq=False)
class Instances:
    names: list[str]
    worlds: list[str]
    world_hashes: Ids
    lasting: Booleans
    idle_ms: Ids
    shut_door_counts: Counts
    mover_counts: Counts
    viewer_counts: Counts
    memory_bytes: Ids


def worlds() -> Operation[Worlds]:
    """The worlds that the daemon serves."""
    return query("worlds", Worlds)


def instances() -> Operation[Instances]:
    """The instances of every world."""
    return query("instances", Instances)


def stats() -> Operation[dict[str, float]]:
    """The daemon's counters and gauges, by name."""
    return custom(
        "stats",
        lambda message: dict(zip(message.names, column(message, "values").tolist(), strict=True)),
    )


def upload(scene: bytes) -> Iterator[Operation[int]]:
    """Each must be alone in a request. The last gives the new world's hash."""
    for offset in range(0, len(scene), _SLICE_BYTES):
        yield custom(
            "upload",
            lambda message: int(message.hash),
            total_bytes=len(scene),
            offset=offset,
            slice=scene[offset : offset + _SLICE_BYTES],
        )


def unload() -> Operation[None]:
    return command("unload")
