"""From dictionaries of fields to the bytes of messages.

An encoding is a list of chunks. Fields may come in any order, so a large column stays a chunk of
its own all the way to the socket, and is not copied again at each level of nesting.
"""

from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor

from . import _arguments, _schema
from ._arguments import Fields
from .errors import InvalidError

Chunks = list[bytes]

_LARGE_BYTES = 1 << 14
_LENGTH_DELIMITED = 2


def _varint(value: int) -> bytes:
    encoded = bytearray()
    while value >= 0x80:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def delimit(tag: bytes, chunks: Chunks) -> Chunks:
    """Puts the tag and then their length before the chunks."""
    size = sum(map(len, chunks))
    head = tag + _varint(size)
    return [head, *chunks] if size >= _LARGE_BYTES else [b"".join([head, *chunks])]


def nest(field: FieldDescriptor, chunks: Chunks) -> Chunks:
    """Makes the chunks the value of a field of the message around them."""
    return delimit(_varint(field.number << 3 | _LENGTH_DELIMITED), chunks)


def _choice(field: Any, word: str) -> int:
    """An enum's value by the end of its name: "nearest" for GROUND_PICK_NEAREST."""
    prefix = "".join("_" * letter.isupper() + letter for letter in field.enum_type.name)
    choices: dict[str, int] = {
        value.name[len(prefix) :].lower().replace("_", "-"): value.number
        for value in field.enum_type.values
    }
    if word not in choices:
        raise InvalidError(f"{field.name} must be one of {', '.join(choices)}, not {word!r}")
    return choices[word]


def _convert(field: Any, value: Any) -> Any:
    dtype = _schema.column_types.get((field.containing_type.name, field.name))
    if dtype is not None:
        if dtype.kind == "f":
            return _arguments.numbers(field.name, value, dtype).tobytes()
        return _arguments.integers(field.name, value, dtype).tobytes()
    if isinstance(value, (np.ndarray, np.generic)):
        return value.tolist()
    if isinstance(value, list):
        return [_convert(field, item) for item in value]
    if isinstance(value, dict):
        return _convert_all(field.message_type, value)
    if isinstance(value, str) and field.type == FieldDescriptor.TYPE_BYTES:
        return value.encode()
    if isinstance(value, str) and field.type == FieldDescriptor.TYPE_ENUM:
        return _choice(field, value)
    return value


def _convert_all(descriptor: Any, fields: Fields) -> Fields:
    known = descriptor.fields_by_name
    return {
        name: _convert(known[name], value) for name, value in fields.items() if value is not None
    }


def _name_wrong_field(message_class: Any, fields: Fields, cause: Exception) -> InvalidError:
    """The runtime does not say which field it refused, so try each alone."""
    for name, value in fields.items():
        try:
            message_class(**{name: value})
        except (TypeError, ValueError):
            return InvalidError(f"{name} is wrong: {cause}")
    return InvalidError(str(cause))


def encode(message_name: str, fields: Fields) -> Chunks:
    """A field that is None is left out. Arrays are copied, so the caller may reuse them."""
    message_class = _schema.messages[message_name]
    descriptor = message_class.DESCRIPTOR
    small: Fields = {}
    chunks: Chunks = []
    for name, value in _convert_all(descriptor, fields).items():
        if isinstance(value, bytes) and len(value) >= _LARGE_BYTES:
            chunks += nest(descriptor.fields_by_name[name], [value])
        else:
            small[name] = value
    try:
        return [message_class(**small).SerializeToString(), *chunks]
    except (TypeError, ValueError) as cause:
        raise _name_wrong_field(message_class, small, cause) from None
