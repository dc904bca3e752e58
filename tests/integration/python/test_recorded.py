"""The wire format: requests recorded from a released client still get the replies they got then."""

import socket
from pathlib import Path

from harness import SAMPLE, start_daemon

from sightline import _frames

ADDED_FIELDS = {
    "describe": ["volumes", "object_keys", "volume_keys"],
    "locate": ["first_volumes", "volumes"],
    "explain": ["occluder_object", "occluder_triangle", "occluder_door"],
    **dict.fromkeys(["sight", "ground", "walk", "snap"], ["object_triangles"]),
    "worlds": ["large_triangle_counts"],
    "movers": ["velocities", "teams"],
}


def frame(paragraph, mark):
    return bytearray.fromhex("".join(line[1:] for line in paragraph.split("\n") if line[0] == mark))


def without_hashes(reply):
    """Hashes may change between versions, and an instance's id is random. Clients ignore fields
    that were added after them."""
    reply.world_hash, reply.instance_id = bool(reply.world_hash), bool(reply.instance_id)
    for result in reply.results:
        if result.HasField("upload"):
            result.upload.hash = bool(result.upload.hash)
        for kind, names in ADDED_FIELDS.items():
            for name in names if result.HasField(kind) else ():
                getattr(result, kind).ClearField(name)
    return reply


def test_recorded_requests_get_their_recorded_replies():
    recording = Path(__file__).with_name("recorded_frames.txt")
    _, *exchanges = recording.read_text().strip().split("\n\n")
    assert len(exchanges) >= 7
    with start_daemon(SAMPLE) as daemon:
        host, port = daemon.address.split(":")
        with socket.create_connection((host, int(port)), timeout=30) as connection:
            for exchange in exchanges:
                connection.sendall(frame(exchange, ">"))
                received = bytearray()
                while (reply := _frames.take_reply(received, daemon.address)) is None:
                    received += (chunk := connection.recv(1 << 16))
                    assert chunk
                recorded = _frames.take_reply(frame(exchange, "<"), "the recording")
                assert without_hashes(reply) == without_hashes(recorded), exchange.split("\n")[0]
