"""The package covers all of sightline.proto, so a field that is added there cannot be forgotten."""

import dataclasses
import enum
import re

import numpy as np

import sightline as sl
from sightline import _encoding, _frames, _schema

P = (0, 0, 0)
MATRIX = sl.MatrixCamera(np.eye(4), "zero-to-one")
CAMERAS = sl.Camera(P, P), sl.AllRoundCamera(P), MATRIX


def descriptor(name):
    return _schema.messages[name].DESCRIPTOR


def fields_under(message):
    for field in message.fields:
        yield f"{message.name}.{field.name}"
        if field.message_type:
            yield from fields_under(field.message_type)


def use_everything():
    batch = sl.Batch()
    for camera in CAMERAS:
        batch.views(camera), batch.explain(camera, 0)
    batch.sight(P, P, shut=0), batch.ground(P, ff7=sl.Ff7Options()), batch.walk(P, P), batch.snap(P)
    batch.watch(0, MATRIX), batch.locate(P), batch.clip(MATRIX), batch.clip_views(MATRIX)
    batch.tfrags(), batch.triangles(), batch.doors(), batch.set_doors(), batch.set_movers("add", 0)
    batch.create_instance(), batch.set_locks(), batch.billboard_set(""), batch.set_billboards("")
    batch.billboards(MATRIX, sl.Billboards(P, (1, 1), [0] * 4, [0] * 4))
    batch.sweep(P, P), batch.move(P, P, radius=1, height=2), batch.random_points(P, 1)
    batch.interest(0, P), batch.viewers()
    batch.volume_triangles()
    batch.describe_part(), batch.placements(), batch.samples()
    scene = sl.Scene()
    scene.add_object("", [P], [P]), scene.add_cluster("", box=P + P), scene.add_portal("", [P])
    scene.add_system(""), scene.add_billboards(""), scene.set_ff7("field")
    scene.add_volume("", "water", box=P + P, keys={"": ""})
    scene.add_terrain("", [P, P], holes=[[0, 0]]), scene.add_terrain("", np.ones((2, 3), "u2"))
    scene.add_terrain("", [P, P], holes=[P, P])
    scene.add_copy("", 0, [[1, 0, 0, 0]] * 3)
    scene.add_tfrags("", [], [], lod1=[], mini_spheres=[])
    list(sl.operations.served.upload(scene.encode()))


def test_every_operation_is_a_method():
    for field in descriptor("Operation").fields:
        assert callable(getattr(sl.Client, field.name)), field.name
        assert callable(getattr(sl.AsyncClient, field.name)), field.name


def test_every_option_can_be_given(monkeypatch):
    offered = set()
    convert_all = _encoding._convert_all

    def spy(message_name, fields):
        offered.update(f"{message_name}.{name}" for name in fields)
        return convert_all(message_name, fields)

    monkeypatch.setattr(_encoding, "_convert_all", spy)
    use_everything()
    roots = [field.message_type for field in descriptor("Operation").fields] + [descriptor("Scene")]
    missing = {name for root in roots for name in fields_under(root)} - offered
    # Sources and warnings are for file readers, and the rest have another way to be said.
    assert {name for name in missing if not name.endswith(".source")} == {
        "Scene.warnings",
        "SceneVolume.keys_like",
        "ViewsQuery.layers",
        "Billboards.count",
    }


def test_every_result_column_is_read():
    classes = [kind for kind in map(vars(sl).get, sl.__all__) if dataclasses.is_dataclass(kind)]
    shapes = [{field.name for field in dataclasses.fields(kind)} for kind in classes]
    shapes.append(
        {field.name for kind in (sl.Sight, sl.AllPairs) for field in dataclasses.fields(kind)}
    )

    def check(message):
        # The runs of a move's contacts are shared by several columns, and named after none.
        names = {field.name for field in message.fields} - {"first_contacts"}
        assert any(
            shape <= names <= shape | {f"first_{name}" for name in shape} for shape in shapes
        ), message.name
        for field in message.fields:
            if field.message_type:
                check(field.message_type)

    for field in descriptor("Result").fields:
        # One column alone is returned as it is, and stats as a dictionary.
        if len(field.message_type.fields) > 1 and field.name not in ("error", "stats"):
            check(field.message_type)


def test_enums_have_the_schemas_numbers():
    declared = descriptor("Request").file.enum_types_by_name
    ours = [kind for kind in vars(sl).values() if isinstance(kind, enum.EnumMeta)]
    checked = [kind for kind in ours if not issubclass(kind, enum.Flag)]
    assert len(checked) > 10
    for kind in checked:
        prefix = re.sub("(?<!^)([A-Z])", r"_\1", kind.__name__).upper()
        assert {f"{prefix}_{member.name}": member.value for member in kind} == {
            value.name: value.number for value in declared[kind.__name__].values
        }
    assert set(_frames._EXCEPTIONS) == set(declared["ErrorCode"].values_by_number) - {0}
