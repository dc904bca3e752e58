"""What the daemon serves. These need no world."""

from collections.abc import Iterator

from .._operation import Operation, command, custom
from ..columns import column

# Small enough that the daemon's other clients are not held up by one.
_SLICE_BYTES = 1 << 18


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
