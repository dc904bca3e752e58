"""Requests and replies as bytes, with no socket in sight."""

import functools

from google.protobuf.message import DecodeError

from . import _encoding, _schema, errors

# Well above the daemon's default for a reply, and what the C client allows.
_REPLY_BYTES = 256 << 20
_PREFIX_BYTES = 5

_EXCEPTIONS = {
    1: errors.InvalidError,
    2: errors.UnsupportedError,
    3: errors.NotFoundError,
    4: errors.LimitError,
    5: errors.NoMemoryError,
    7: errors.TimedOutError,
    8: errors.ProtocolError,
    9: errors.DeniedError,
}


def exception(error: _schema.Message) -> errors.Error:
    return _EXCEPTIONS.get(error.code, errors.Error)(error.message)


@functools.lru_cache(maxsize=1024)
def _own_fields(**fields: str | int | None) -> bytes:
    """They are the same from one tick to the next."""
    return b"".join(_encoding.encode("Request", fields))


def request(operations: _encoding.Chunks, **fields: str | int | None) -> _encoding.Chunks:
    try:
        own = _own_fields(**fields)
    except TypeError:
        own = _own_fields.__wrapped__(**fields)  # It names the field that cannot be hashed.
    return _encoding.delimit(b"", [own, *operations])


def take_reply(received: bytearray, address: str) -> _schema.Message | None:
    """Removes the first reply from the bytes, if they hold all of it.

    An exception means that the connection is of no more use.
    """
    size = 0
    for place, byte in enumerate(received[:_PREFIX_BYTES]):
        size |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            break
    else:
        if len(received) < _PREFIX_BYTES:
            return None
        raise errors.ProtocolError(f"{address} is not a Sightline daemon")
    if size > _REPLY_BYTES:
        raise errors.LimitError(f"a reply of {size} bytes passes the limit, {_REPLY_BYTES}")
    start = place + 1
    if len(received) < start + size:
        return None
    try:
        with memoryview(received) as view:
            reply = _schema.messages["Reply"].FromString(bytes(view[start : start + size]))
    except DecodeError:
        raise errors.ProtocolError(f"{address} is not a Sightline daemon") from None
    del received[: start + size]
    if reply.closing:
        raise exception(reply.error)
    return reply
