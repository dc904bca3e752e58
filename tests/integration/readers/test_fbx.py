"""FBX in its text and binary forms, against the format's own formula for a model's transform."""

import struct
import zlib

import numpy as np
import pytest
from numpy.linalg import inv

from levels import (
    assert_same,
    generator,
    load,
    moved,
    placed,
    refusal,
    rotation,
    scaling,
    translation,
    world_file,
    write,
)

TRIANGLE = np.array([[0.0, 0, 0], [0, 0.5, 1], [2, 0, 0]])
ORDERS = ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]
FORMS = ["text", 7400, 7500]


def record(name, *values, children=()):
    return name, values, children


def as_text(records):
    def spell(value):
        if isinstance(value, np.ndarray):
            return f"*{value.size} {{\na: " + ",\n".join(map(str, value.ravel())) + "\n}"
        if isinstance(value, tuple):
            return f'"{value[0]}::{value[1]}"'
        return f'"{value}"' if isinstance(value, str) else str(value)

    return "".join(
        f"{name}: {', '.join(map(spell, values))}"
        + (f" {{ ; a comment\n{as_text(children)}}}\n" if children else "\n")
        for name, values, children in records
    )


def pack(value):
    if isinstance(value, np.ndarray):
        code, dtype = (b"d", "<f8") if value.dtype.kind == "f" else (b"i", "<i4")
        deflated = value.size > 4
        data = value.astype(dtype).tobytes()
        data = zlib.compress(data) if deflated else data
        return code + struct.pack("<III", value.size, deflated, len(data)) + data
    if isinstance(value, (tuple, str)):
        text = (value if isinstance(value, str) else f"{value[1]}\0\1{value[0]}").encode()
        return b"S" + struct.pack("<I", len(text)) + text
    form, code = ("<cq", b"L") if type(value) is int else ("<cd", b"D")
    return struct.pack(form, code, value)


def as_binary(records, head, offset):
    data = b""
    for name, values, children in records:
        packed = b"".join(map(pack, values))
        start = offset + len(data) + head.size + len(name) + len(packed)
        nested = as_binary(children, head, start) if children else b""
        data += head.pack(start + len(nested), len(values), len(packed), len(name))
        data += name.encode() + packed + nested
    return data + bytes(head.size)


def properties(values):
    rows = [(key, *np.atleast_1d(value).tolist()) for key, value in values.items()]
    return record("Properties70", children=[record("P", k, "", "", "", *v) for k, *v in rows])


class Fbx:
    def __init__(self, version=7400):
        self.version, self.objects, self.connections, self.defaults = version, [], [], {}
        self.settings = {}

    def add(self, kind, name, subclass, parent, *children):
        number = 2**60 + len(self.objects)  # Too large for a double to tell from the next.
        self.objects.append(record(kind, number, (kind, name), subclass, children=children))
        self.connect(number, parent)
        return number

    def connect(self, child, parent):
        self.connections.append(record("C", "OO", child, parent))

    def model(self, name, parent=0, values={}):
        return self.add("Model", name, "Mesh", parent, properties(values))

    def mesh(self, model, vertices=TRIANGLE, corners=(0, 1, -3), *layers):
        arrays = record("Vertices", vertices), record("PolygonVertexIndex", np.array(corners))
        return self.add("Geometry", "", "Mesh", model, *arrays, *layers)

    def save(self, folder, form="text"):
        template = record("PropertyTemplate", "FbxNode", children=[properties(self.defaults)])
        records = [
            record("FBXHeaderExtension", children=[record("FBXVersion", self.version)]),
            record("Definitions", children=[record("ObjectType", "Model", children=[template])]),
            record("GlobalSettings", children=[properties(self.settings)]),
            record("Objects", children=self.objects),
            record("Connections", children=self.connections),
        ]
        if form == "text":
            return write(folder / "level.fbx", "\ufeff" + as_text(records).replace("\n", "\r\n"))
        mark = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", form)
        head = struct.Struct("<QQQB" if form >= 7500 else "<IIIB")
        return write(folder / "level.fbx", mark + as_binary(records, head, len(mark)))


def euler(degrees, order="xyz"):
    first, second, third = (rotation(np.eye(3)[i], degrees[i]) for i in map("xyz".index, order))
    return third @ second @ first


def linear(matrix):
    return translation(-matrix[:3, 3]) @ matrix


def random_properties(random):
    values = {"RotationActive": 1, "RotationOrder": int(random.integers(6))}
    values["InheritType"] = int(random.integers(3))
    for key in "Lcl Rotation", "PreRotation", "PostRotation", "GeometricRotation":
        values[key] = random.uniform(-180, 180, 3)
    for key in "Lcl Scaling", "GeometricScaling":
        values[key] = random.uniform(0.5, 1.5, 3) * random.choice([1, 1, 1, -1], 3)
    for key in "Rotation", "Scaling":
        values[key + "Offset"], values[key + "Pivot"] = random.uniform(-3, 3, (2, 3))
    values["Lcl Translation"], values["GeometricTranslation"] = random.uniform(-3, 3, (2, 3))
    return values


def evaluate(values, parent):
    """A model's world matrix, world rotation and own scale, from the same three of its parent."""
    parent_world, parent_rotation, parent_scale = parent
    move = {key: translation(value) for key, value in values.items() if np.size(value) == 3}
    turn = euler(values["Lcl Rotation"], ORDERS[values["RotationOrder"]])
    turn = euler(values["PreRotation"]) @ turn @ inv(euler(values["PostRotation"]))
    scale = scaling(values["Lcl Scaling"])
    local = move["Lcl Translation"] @ move["RotationOffset"]
    local = local @ move["RotationPivot"] @ turn @ inv(move["RotationPivot"])
    local = local @ move["ScalingOffset"] @ move["ScalingPivot"] @ scale @ inv(move["ScalingPivot"])
    inherited = inv(parent_rotation) @ linear(parent_world)
    axes = [
        parent_rotation @ turn @ inherited @ scale,
        parent_rotation @ inherited @ turn @ scale,
        parent_rotation @ turn @ inherited @ inv(parent_scale) @ scale,
    ][values["InheritType"]]
    return translation((parent_world @ local)[:3, 3]) @ axes, parent_rotation @ turn, scale


@pytest.mark.parametrize("form", FORMS)
def test_random_trees_follow_the_formula(tmp_path, form):
    random, fbx = generator(), Fbx()
    parents, expected = [(0, (np.eye(4),) * 3)], {}
    for name in map(str, range(100)):
        parent, around = parents[random.integers(len(parents))]
        values = random_properties(random)
        parents.append((fbx.model(name, parent, values), evaluate(values, around)))
        fbx.mesh(parents[-1][0])
        geometric = translation(values["GeometricTranslation"])
        geometric = geometric @ euler(values["GeometricRotation"])
        geometric = geometric @ scaling(values["GeometricScaling"])
        expected[name] = placed(parents[-1][1][0] @ geometric, [TRIANGLE])
    level = load(fbx.save(tmp_path, form))
    assert sorted(level.names) == sorted(expected)
    assert_same(level.triangles, np.concatenate([expected[name] for name in level.names]), 1e-3)


def test_the_template_gives_defaults_and_inactive_rotations_are_ignored(tmp_path):
    fbx = Fbx()
    fbx.defaults = {"RotationActive": 0, "Lcl Translation": (0, 5, 0)}
    values = {"PreRotation": (0, 90, 0), "RotationOrder": 5, "Lcl Rotation": (10, 20, 30)}
    fbx.mesh(fbx.model("deck", 0, values))
    expected = placed(translation((0, 5, 0)) @ euler((10, 20, 30)), [TRIANGLE])
    assert_same(load(fbx.save(tmp_path)).triangles, expected)


@pytest.mark.parametrize("form", FORMS)
def test_models_that_share_a_mesh_have_their_own_materials_and_properties(tmp_path, form):
    fbx = Fbx()
    first = fbx.model("fence", 0, {"blocks_sight": 0, "layers": "props, thin"})
    second = fbx.model("wall")
    by_polygon = record("MappingInformationType", "ByPolygon")
    indices = record("Materials", np.array([1, 0, 1]))
    layer = record("LayerElementMaterial", 0, children=[by_polygon, indices])
    fbx.connect(fbx.mesh(first, TRIANGLE, (0, 1, -3) * 3, layer), second)
    for model, name in (first, "oak"), (first, "wire"), (second, "brick"):
        fbx.add("Material", name, "", model)
    level = load(fbx.save(tmp_path, form))
    assert level.surfaces == ["wire", "wire", "oak", "default", "default", "brick"]
    assert list(level.world.objects.flags) == [6, 7]
    assert level.world.objects.layers[0] == level.world.layers("props", "thin")


@pytest.mark.parametrize("form", ["text", 6100])
def test_old_versions_are_refused(tmp_path, form):
    assert "is FBX version 6.1, and 6.1 and older" in refusal(Fbx(6100).save(tmp_path, form))


def test_a_wrong_index_is_refused(tmp_path):
    fbx = Fbx()
    fbx.mesh(fbx.model("deck"), TRIANGLE, (0, 1, -4))
    assert "polygon 0 uses vertex 3 of 3" in refusal(fbx.save(tmp_path))


def arrays(**values):
    return [record(key, np.array(value)) for key, value in values.items()]


@pytest.mark.parametrize("form", FORMS)
def test_a_skinned_mesh_stands_where_its_bones_put_it(tmp_path, form):
    fbx = Fbx()
    model = fbx.model("flag", 0, {"Lcl Translation": (9, 0, 0), "GeometricScaling": (2, 2, 2)})
    skin = fbx.add("Deformer", "", "Skin", fbx.mesh(model))
    hip = fbx.model("hip", 0, {"Lcl Rotation": (0, 30, 0)})
    knee = fbx.model("knee", hip, {"Lcl Translation": (1, 2, 3)})
    bound = rotation((1, 2, 3), 40) @ translation((0, 1, 0))
    for bone, indices, weights in (hip, [0, 1], [1.0, 0.1]), (knee, [1], [0.3]):
        data = arrays(Indexes=indices, Weights=weights, Transform=bound.T)
        fbx.connect(bone, fbx.add("Deformer", "", "Cluster", skin, *data))
    by_hip = moved(euler((0, 30, 0)) @ bound, 2 * TRIANGLE)
    by_knee = moved(euler((0, 30, 0)) @ translation((1, 2, 3)) @ bound, 2 * TRIANGLE)
    expected = by_hip[0], (by_hip[1] + 3 * by_knee[1]) / 4, 2 * TRIANGLE[2] + (9, 0, 0)
    assert_same(load(fbx.save(tmp_path, form)).triangles, [expected])


@pytest.mark.parametrize(
    "percent, full_weights, rises, expected",
    [
        (0, [100], [4], 0),
        (25, [100], [4], 1),
        (25, [50, 50], [4], 0.5),
        (20, [40, 100], [4, 1], 2),
        (80, [40, 100], [4, 1], 2),
        (100, [40, 100], [4, 1], 1),
    ],
)
def test_blend_shapes_have_their_stored_weights(tmp_path, percent, full_weights, rises, expected):
    fbx = Fbx()
    shapes = fbx.add("Deformer", "", "BlendShape", fbx.mesh(fbx.model("deck")))
    data = record("DeformPercent", percent), *arrays(FullWeights=full_weights)
    channel = fbx.add("Deformer", "", "BlendShapeChannel", shapes, *data)
    for rise in rises:
        data = arrays(Indexes=[2, 0], Vertices=[0.0, rise, 0] * 2)
        fbx.add("Geometry", "", "Shape", channel, *data)
    assert_same(load(fbx.save(tmp_path)).triangles[0, :, 1], [expected, 0.5, expected])


@pytest.mark.parametrize("axis, sign", [(0, 1), (0, -1), (1, -1), (2, -1)])
def test_any_declared_up_axis_ends_up(tmp_path, axis, sign):
    fbx = Fbx()
    fbx.settings = {"UpAxis": axis, "UpAxisSign": sign}
    floor = np.roll([[0.0, 0, 3], [2, 0, 3], [0, 2, 3]], axis + 1, axis=1) * sign
    fbx.mesh(fbx.model("deck"), floor[::sign])
    level = load(fbx.save(tmp_path))
    assert not level.world.warnings
    assert_same(level.triangles[..., 1], 3)
    assert_same(load(world_file(tmp_path, {"path": "level.fbx"}, up="z")).triangles[..., 2], 3)


def test_a_lone_cluster_that_is_open_to_its_parent_is_no_accident(tmp_path):
    fbx = Fbx()
    model = fbx.model("tent-cluster", 0, {"parent_visible": 1, "visible_from_parent": 1})
    fbx.mesh(model, np.eye(4)[:, :3], (0, 1, -3, 0, 3, -2, 1, 3, -3, 2, 3, -1))
    assert load(fbx.save(tmp_path)).world.clusters.names == ["tent"]
