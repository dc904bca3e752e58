"""Usage: generate.py SCHEMA PACKAGE_FOLDER

Writes what follows from sightline.proto into the package: `schema.binpb`, a descriptor set that
suits every version of the runtime, and `_generated.py`, with the enums, the result classes and the
regular operations. The schema's head explains its annotations.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2

# Where the package differs from the schema. A class is otherwise its message, less "Result".
CLASS_NAMES = {
    "Billboards": "BillboardMembers",
    "BillboardsResult": "SortedBillboards",
    "ExplainResult": "Explanation",
    "LocateResult": "Locations",
    "TrianglesResult": "Mesh",
}
RETURNED_BARE = {"Done", "Error", "LocksResult", "StatsResult", "UpdateResult", "UploadResult"}
ROWS_ARE_VERTICES = {"BillboardsResult"}
EXTENDED_BY_HAND = {"Axis", "Description"}
OPERATIONS_BY_HAND = set(
    """sight walk sweep move
    trace views watch explain clip clip_views tfrags billboards billboard_set
    set_billboards describe triangles doors locks set_movers create_instance stats upload unload
    interest describe_part snap random_points
    """.split()
)

HEAD = '''"""Generated from sightline.proto by generate.py."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, cameras
from ._operation import Method, Operation, command, query
from .axis import Axis
from .columns import Booleans, Bytes, Counts, Doubles, Floats, Ids, Indices, Runs
'''

Field = descriptor_pb2.FieldDescriptorProto
COLUMNS = {
    Field.TYPE_FLOAT: "Floats",
    Field.TYPE_DOUBLE: "Doubles",
    Field.TYPE_SFIXED32: "Indices",
    Field.TYPE_FIXED32: "Counts",
    Field.TYPE_FIXED64: "Ids",
    Field.TYPE_BYTES: "Bytes",
    Field.TYPE_STRING: "list[str]",
}
# The type and the default of a single value. Any other is an int.
SCALARS = {
    Field.TYPE_FLOAT: ("float", "0"),
    Field.TYPE_BOOL: ("bool", "False"),
    Field.TYPE_STRING: ("str", '""'),
}
ANNOTATION = re.compile(r"@(\w+)(?:\(([^)]*)\))?")


class Comments:
    def __init__(self, text: str) -> None:
        self.annotations = {
            name: arguments.split(", ") for name, arguments in ANNOTATION.findall(text)
        }
        self.prose = " ".join(ANNOTATION.sub("", text).split())


class Member:
    """A field of a message."""

    def __init__(self, wire: Any, comments: Comments) -> None:
        self.name: str = wire.name
        self.type: int = wire.type
        self.type_name: str = wire.type_name.rpartition(".")[2]
        self.is_column: bool = wire.label == Field.LABEL_REPEATED or wire.type == Field.TYPE_BYTES
        self.has_presence: bool = wire.HasField("oneof_index")
        self.notes, self.prose = comments.annotations, comments.prose
        self.dimension, *shape = self.notes.get("per") or self.notes.get("in") or [""]
        self.shape = tuple(map(int, shape))
        self.scalar, self.default = SCALARS.get(self.type, ("int", "0"))


def docstring(*paragraphs: str) -> list[str]:
    filled = [textwrap.fill(each, 88) for each in paragraphs if each]
    text = "\n\n".join(filled).replace("\\", "\\\\").replace('"', '\\"')
    return [textwrap.indent(f'"""{text}"""', "    ")] if text else []


class Generator:
    def __init__(self, file: Any) -> None:
        found = {
            tuple(place.path): place.leading_comments + place.trailing_comments
            for place in file.source_code_info.location
        }
        self.enums = {each.name: each for each in file.enum_type}
        self.prose: dict[str, str] = {}
        self.members: dict[str, list[Member]] = {}
        for i, message in enumerate(file.message_type):
            self.prose[message.name] = Comments(found[4, i]).prose
            # The comments above a oneof that is written on one line belong to the oneof.
            self.members[message.name] = [
                Member(field, Comments(
                    found[4, i, 2, j]
                    or (found[4, i, 8, field.oneof_index] if field.HasField("oneof_index") else "")
                ))
                for j, field in enumerate(message.field)
            ]
        self.definitions: dict[str, list[str]] = {"Axis": []}

    def enum_values(self, name: str) -> dict[str, int]:
        """NEAREST for GROUND_PICK_NEAREST."""
        prefix = re.sub("(?<!^)([A-Z])", r"_\1", name) + "_"
        return {each.name[len(prefix):]: each.number for each in self.enums[name].value}

    def enum(self, name: str) -> str:
        values = [f"    {word} = {number}" for word, number in self.enum_values(name).items()]
        self.definitions.setdefault(name, [f"class {name}(IntEnum):", *values])
        return name

    def result_type(self, owner: str, member: Member) -> str:
        if member.type == Field.TYPE_MESSAGE:
            return self.result_class(member.type_name)
        if member.type == Field.TYPE_ENUM:
            return self.enum(member.type_name)
        if not member.is_column:
            return member.scalar
        hint = "Booleans" if "boolean" in member.notes else COLUMNS[member.type]
        if member.shape:
            hint = f"Annotated[{hint}, {member.shape[owner in ROWS_ARE_VERTICES:]}]"
        if "in" in member.notes:
            hint = f"Annotated[Runs[{hint}], {member.dimension.removeprefix('first_')!r}]"
        return hint

    def result_class(self, message: str) -> str:
        name = CLASS_NAMES.get(message, message.removesuffix("Result"))
        lines = ["@dataclass(frozen=True, eq=False)", f"class {name}:"]
        lines += docstring(self.prose[message])
        held_by_runs = {each.dimension for each in self.members[message]}
        for member in self.members[message]:
            if member.name in held_by_runs or "custom" in member.notes:
                continue
            enum, *tests = member.notes.get("enum", [""])
            lines.append(f"    {member.name}: {self.result_type(message, member)}")
            lines += docstring(member.prose or enum and f"Values of {enum}.")
            if enum:
                self.enum(enum)
            for test in tests:
                lines += [
                    f"    @property\n    def {test}(self) -> Booleans:",
                    f"        return np.asarray(self.{member.name} == {enum}.{test.upper()})",
                ]
        self.definitions[name] = lines
        return name

    def options_class(self, name: str) -> str:
        lines = ["@dataclass(frozen=True)", f"class {name}:"]
        for member in self.members[name]:
            lines += [f"    {member.name}: {member.scalar} = {member.default}"]
            lines += docstring(member.prose)
        self.definitions[name] = lines
        return name

    def parameter(self, member: Member, first_column: str) -> tuple[str, str]:
        """Its declaration after the name, and the value that it gives its field."""
        name, width = member.name, member.shape[0] if member.shape else 1
        if member.type_name == "Camera":
            return "cameras.AnyCamera", f"{name}._one()"
        if member.type_name == "Doors":
            return "_arguments.DoorsLike | None = None", f"_arguments.doors({name})"
        if member.type_name.endswith("Options"):
            kind = self.options_class(member.type_name)
            return f"{kind} | None = None", f"{name} and vars({name})"
        if member.type == Field.TYPE_MESSAGE:
            sys.exit(f"{name} is a {member.type_name}: add its operation to OPERATIONS_BY_HAND")
        if member.type == Field.TYPE_ENUM:
            words = [each.lower().replace("_", "-") for each in self.enum_values(member.type_name)]
            return f"Literal{words} = {words[0]!r}", name
        if name == first_column:
            return "ArrayLike", f"_arguments.rows({name!r}, {name}, {width})"
        if member.is_column:
            is_required = member.dimension and "optional" not in member.notes
            can_repeat = member.dimension and (width == 1 or member.type == Field.TYPE_FLOAT)
            return (
                "ArrayLike" if is_required else "ArrayLike | None = None",
                f"_arguments.each({name!r}, {name}, len(first), {width})" if can_repeat else name,
            )
        if member.has_presence:
            return f"{member.scalar} | None = None", name
        return f"{member.scalar} = {member.default}", name

    def function(self, operation: Member, result: str) -> list[str]:
        members = self.members[operation.type_name]
        first_column = next((each.name for each in members if each.dimension), "")
        parameters = {each.name: self.parameter(each, first_column) for each in members}
        declared = [f"{name}: {hint}" for name, (hint, _) in parameters.items()]
        required = [each for each in declared if " = " not in each]
        optional = [each for each in declared if " = " in each]
        signature = ", ".join(required + (["*", *optional] if optional else []))
        values = {name: value for name, (_, value) in parameters.items()}
        returned = "None" if result == "Done" else self.result_class(result)
        notes = [f"`{each.name}`: {each.prose}" for each in members if each.prose]
        lines = [f"def {operation.name}({signature}) -> Operation[{returned}]:"]
        lines += docstring(self.prose[operation.type_name], *notes)
        if first_column:
            lines.append(f"    first = {values[first_column]}")
            values[first_column] = "first"
        fields = "".join(f", {name}={value}" for name, value in values.items())
        if result == "Done":
            return [*lines, f"    return command({operation.name!r}{fields})"]
        return [*lines, f"    return query({operation.name!r}, {returned}{fields})"]

    def module(self) -> str:
        results = {each.name: each.type_name for each in self.members["Result"]}
        for message in results.values():
            if message not in RETURNED_BARE:
                self.result_class(message)
        self.enum("UpdateStatus")
        operations = self.members["Operation"]
        regular = [each for each in operations if each.name not in OPERATIONS_BY_HAND]
        functions = [self.function(each, results[each.name]) for each in regular]
        methods = [f"    {each.name} = Method({each.name})" for each in regular]
        no_world = [each.name for each in operations if {"read", "no_world"} <= set(each.notes)]
        reading = [each.name for each in operations if "read" in each.notes]
        blocks = [
            [HEAD, f"__all__ = {sorted(set(self.definitions) - EXTENDED_BY_HAND)}"],
            [f"ABOUT_THE_DAEMON = {tuple(no_world)}", f"READING = frozenset({reading})"],
            *filter(None, self.definitions.values()),
            *functions,
            ["class RegularOperations:", *methods],
        ]
        return "\n\n\n".join("\n".join(block) for block in blocks) + "\n"


def main(schema: Path, package: Path) -> None:
    protoc = ["protoc"] if shutil.which("protoc") else [sys.executable, "-m", "grpc_tools.protoc"]
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder) / "schema.binpb"
        options = [f"--proto_path={schema.parent}", f"--descriptor_set_out={compiled}"]
        subprocess.run([*protoc, *options, "--include_source_info", schema.name], check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(compiled.read_bytes())
    (package / "_generated.py").write_text(Generator(files.file[0]).module(), encoding="utf-8")
    files.file[0].ClearField("source_code_info")
    (package / "schema.binpb").write_bytes(files.SerializeToString())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
