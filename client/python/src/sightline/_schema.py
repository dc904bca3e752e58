"""The protocol's messages, with their columns seen as raw bytes.

A packed column of fixed-size numbers is encoded exactly as a `bytes` field is. Declaring it as one
lets NumPy take it whole, where the runtime would hand over a number at a time.
"""

from importlib import resources
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# The classes are made at run time, so a type checker cannot know their fields.
Message = Any

_Field = descriptor_pb2.FieldDescriptorProto
_PACKED_TYPES = {
    _Field.TYPE_FLOAT: "<f4",
    _Field.TYPE_DOUBLE: "<f8",
    _Field.TYPE_FIXED32: "<u4",
    _Field.TYPE_SFIXED32: "<i4",
    _Field.TYPE_FIXED64: "<u8",
    _Field.TYPE_SFIXED64: "<i8",
}

# By the names of the message and the field.
column_types: dict[tuple[str, str], np.dtype[Any]] = {}


def _load() -> dict[str, Any]:
    compiled = resources.files(__package__).joinpath("schema.binpb").read_bytes()
    (file,) = descriptor_pb2.FileDescriptorSet.FromString(compiled).file
    for message in file.message_type:
        for field in message.field:
            if field.label == _Field.LABEL_REPEATED and field.type in _PACKED_TYPES:
                column_types[message.name, field.name] = np.dtype(_PACKED_TYPES[field.type])
                field.label, field.type = _Field.LABEL_OPTIONAL, _Field.TYPE_BYTES
    # A pool of its own, so that a program may also import a module generated from the schema.
    pool: Any = descriptor_pool.DescriptorPool()
    types = pool.AddSerializedFile(file.SerializeToString()).message_types_by_name
    factory: Any = message_factory
    # The first is missing before protobuf 4.22, and the second from 6 on.
    make = getattr(factory, "GetMessageClass", None) or factory.MessageFactory(pool).GetPrototype
    return {name: make(descriptor) for name, descriptor in types.items()}


messages = _load()
