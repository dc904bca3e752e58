"""From dictionaries of fields to the bytes of messages.

An encoding is a list of chunks. Fields may come in any order, so a large column stays a chunk of
its own all the way to the socket, and is not copied again at each level of nesting.
"""

import functools
from collections.abc import Callable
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
    if value < 0x80:
        return bytes((value,))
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


@functools.cache
def _tag(number: int) -> bytes:
    return _varint(number << 3 | _LENGTH_DELIMITED)


def nest(field: FieldDescriptor, chunks: Chunks) -> Chunks:
    """Makes the chunks the value of a field of the message around them."""
    return delimit(_tag(field.number), chunks)


def _choices(field: Any) -> dict[str, int]:
    """An enum's values by the ends of their names: "nearest" for GROUND_PICK_NEAREST."""
    prefix = "".join("_" * letter.isupper() + letter for letter in field.enum_type.name)
    return {
        value.name[len(prefix) :].lower().replace("_", "-"): value.number
        for value in field.enum_type.values
    }


def _converter(field: Any) -> Callable[[Any], Any]:
    name, kind = field.name, field.type
    dtype = _schema.column_types.get((field.containing_type.name, name))
    if dtype is not None:
        check: Any = _arguments.numbers if dtype.kind == "f" else _arguments.integers
        return lambda value: check(name, value, dtype).tobytes()
    choices = _choices(field) if kind == FieldDescriptor.TYPE_ENUM else None

    def convert(value: Any) -> Any:
        if isinstance(value, str) and choices:
            if value not in choices:
                raise InvalidError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
            return choices[value]
        if isinstance(value, dict):
            return _convert_all(field.message_type.name, value)
        if isinstance(value, (np.ndarray, np.generic)):
            return value.tolist()
        if isinstance(value, list):
            return [convert(item) for item in value]
        if isinstance(value, str) and kind == FieldDescriptor.TYPE_BYTES:
            return value.encode()
        return value

    return convert


@functools.cache
def _converters(message_name: str) -> dict[str, Callable[[Any], Any]]:
    fields = _schema.messages[message_name].DESCRIPTOR.fields
    return {field.name: _converter(field) for field in fields}


def _convert_all(message_name: str, fields: Fields) -> Fields:
    converters = _converters(message_name)
    return {name: converters[name](value) for name, value in fields.items() if value is not None}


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
    small: Fields = {}
    chunks: Chunks = []
    for name, value in _convert_all(message_name, fields).items():
        if isinstance(value, bytes) and len(value) >= _LARGE_BYTES:
            chunks += nest(message_class.DESCRIPTOR.fields_by_name[name], [value])
        else:
            small[name] = value
    try:
        return [message_class(**small).SerializeToString(), *chunks]
    except (TypeError, ValueError) as cause:
        raise _name_wrong_field(message_class, small, cause) from None
