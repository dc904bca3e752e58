"""The schema through Google's runtime, which shares no code with the codecs under test.

A message's plain form is a dict by field name. Enums are numbers, every column is a flat list, and
a column of runs is a list of such lists, without its offsets.
"""

import math
import re
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from harness import PROGRAMS

(_FILE,) = descriptor_pb2.FileDescriptorSet.FromString(
    (PROGRAMS.parent / "proto/generated/sightline.binpb").read_bytes()).file
_POOL = descriptor_pool.DescriptorPool()
FILE = _POOL.AddSerializedFile(_FILE.SerializeToString())
_make = (getattr(message_factory, "GetMessageClass", None)
         or message_factory.MessageFactory(_POOL).GetPrototype)
CLASSES = {name: _make(each) for name, each in FILE.message_types_by_name.items()}
QUERIES = {each.name: each.message_type for each in CLASSES["Operation"].DESCRIPTOR.fields}
RESULTS = {each.name: each.message_type for each in CLASSES["Result"].DESCRIPTOR.fields}
SCENE = CLASSES["Scene"].DESCRIPTOR

_COMMENTS = {
    (_FILE.message_type[place.path[1]].name, place.path[3]):
        place.leading_comments + place.trailing_comments
    for place in _FILE.source_code_info.location
    if place.path[::2] == [4, 2] and len(place.path) == 4
}


def annotation(field: Field, name: str) -> list[str] | None:
    comments = _COMMENTS[field.containing_type.name, field.index]
    found = re.search(rf"@{name}\b(?:\((.*?)\))?", comments)
    return found and (found[1] or "").split(", ")


def width(field: Field) -> int:
    """The values in each of a column's entries."""
    _, *shape = annotation(field, "per") or annotation(field, "in") or [""]
    return math.prod(map(int, shape))


def is_text(field: Field) -> bool:
    is_name = field.label == Field.LABEL_REPEATED or field.name in ("name", "source", "value")
    return field.type == Field.TYPE_STRING or field.type == Field.TYPE_BYTES and is_name


def is_list(field: Field) -> bool:
    is_byte_column = field.type == Field.TYPE_BYTES and not is_text(field)
    return field.label == Field.LABEL_REPEATED or is_byte_column


def is_offsets(field: Field) -> bool:
    return any((annotation(each, "in") or [""])[0] == field.name
               for each in field.containing_type.fields)


def words(field: Field) -> dict[str, int]:
    """{"all-pairs": 2} for SIGHT_FORM_ALL_PAIRS, and empty if the field has no enum."""
    noted = annotation(field, "enum")
    enum = FILE.enum_types_by_name[noted[0]] if noted else field.enum_type
    skipped = enum and len(re.sub("(?<!^)([A-Z])", r"_\1", enum.name)) + 1
    return {each.name[skipped:].lower().replace("_", "-"): each.number
            for each in (enum.values if enum else [])}


def camel(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def normal(descriptor: Any, given: dict[str, Any]) -> dict[str, Any]:
    """The plain form, from a case's or a driver's spelling of names, enums and numbers."""
    fields = {camel(each.name).lower(): each for each in descriptor.fields}

    def convert(field: Field, value: Any) -> Any:
        if isinstance(value, list):
            return [convert(field, each) for each in value]
        if field.message_type:
            return normal(field.message_type, value)
        if is_text(field):
            return value
        if field.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE):
            return float(value)
        if field.type == Field.TYPE_BOOL:
            return bool(value)
        return words(field)[value] if isinstance(value, str) and value[0].isalpha() else int(value)

    found = ((fields[camel(name).lower()], value) for name, value in given.items())
    return {field.name: convert(field, value) for field, value in found if value is not None}


def to_message(descriptor: Any, plain: dict[str, Any]) -> Any:
    def convert(field: Field, value: Any) -> Any:
        if field.message_type:
            return to_message(field.message_type, value)
        if field.type == Field.TYPE_BYTES:
            return value.encode() if is_text(field) else bytes(value)
        return value

    fields = descriptor.fields_by_name
    return CLASSES[descriptor.name](**{
        name: [convert(fields[name], each) for each in value]
        if fields[name].label == Field.LABEL_REPEATED else convert(fields[name], value)
        for name, value in plain.items()
    })


def to_plain(message: Any) -> dict[str, Any]:
    plain = {}
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if is_offsets(field) or field.containing_oneof and not message.HasField(field.name):
            continue
        if field.message_type:
            value = [*map(to_plain, value)] if is_list(field) else to_plain(value)
        elif is_list(field):
            value = list(value)
        if divided := annotation(field, "in"):
            firsts = [width(field) * each for each in getattr(message, divided[0])]
            value = [value[first:end] for first, end in zip(firsts, firsts[1:])]
        plain[field.name] = value
    return plain


def to_json(descriptor: Any, plain: dict[str, Any]) -> dict[str, Any]:
    """Names are in camel case. A 64-bit id is {"id64": DIGITS}, which a double cannot hold."""
    def convert(field: Field, value: Any) -> Any:
        if isinstance(value, list):
            return [convert(field, each) for each in value]
        if field.message_type:
            return to_json(field.message_type, value)
        if field.type == Field.TYPE_FIXED64:
            return {"id64": str(value)}
        return value

    return {camel(name): convert(descriptor.fields_by_name[name], value)
            for name, value in plain.items()}
