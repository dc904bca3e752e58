"""glTF, against NumPy's reading of the specification and through the real compressors."""

import base64
import json
import struct
import subprocess

import numpy as np
import pytest

from levels import (
    assert_same,
    assert_same_in_any_order,
    generator,
    load,
    moved,
    normals,
    placed,
    refusal,
    rotation,
    scaling,
    terrain,
    translation,
    write,
)

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
VERTICES, FACES = terrain()
TRIANGLES = VERTICES[FACES]


class Gltf(dict):
    def __init__(self):
        super().__init__(asset={"version": "2.0"}, scenes=[{"nodes": []}])
        self.data = b""

    def add(self, kind, **item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, data, **keys):
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **keys)

    def accessor(self, values, dtype="f4", gap=None, **keys):
        """With a gap, so many bytes of junk come before each element."""
        rows = np.asarray(values).astype(dtype).reshape(len(values), -1)
        data, stride = rows.tobytes(), {}
        if gap is not None:
            padding = b"\x7f" * (-rows[0].nbytes % 4)
            data = b"".join(b"\x7f" * gap + row.tobytes() + padding for row in rows)
            stride = {"byteStride": len(data) // len(rows)}
        return self.add(
            "accessors",
            bufferView=self.view(data, **stride),
            byteOffset=gap or 0,
            componentType=COMPONENT_TYPES[dtype],
            count=len(rows),
            type={1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
            **keys,
        )

    def mesh(self, positions=None, faces=FACES, index_type="u2", attributes={}, **keys):
        positions = self.accessor(VERTICES) if positions is None else positions
        indices = self.accessor(faces.ravel(), index_type)
        primitive = {"attributes": {"POSITION": positions, **attributes}, "indices": indices}
        return self.add("meshes", primitives=[primitive | keys])

    def root(self, **node):
        self["scenes"][0]["nodes"].append(self.add("nodes", **node))

    def save(self, folder):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = [{"byteLength": len(self.data), "uri": uri}]
        return write(folder / "level.gltf", json.dumps(self | {"buffers": buffers}))


@pytest.fixture
def gltf():
    return Gltf()


def random_transform(random, even=False):
    """A node's keys, and their matrix."""
    offset, factors = random.uniform(-9, 9, 3), random.uniform(0.5, 2, 3)
    factors[1:] = factors[0] if even else factors[1:]
    axis, degrees = random.normal(size=3), random.uniform(0, 360)
    half = np.radians(degrees) / 2
    quaternion = [*(axis / np.linalg.norm(axis) * np.sin(half)), np.cos(half)]
    keys = {"translation": list(offset), "rotation": quaternion, "scale": list(factors)}
    return keys, translation(offset) @ rotation(axis, degrees) @ scaling(factors)


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2"])
def test_quantized_positions(gltf, tmp_path, dtype, normalized):
    limits = np.iinfo(dtype)
    stored = generator().integers(limits.min, limits.max, VERTICES.shape)
    stored[0] = limits.min, limits.max, 0
    gltf["extensionsRequired"] = ["KHR_mesh_quantization"]
    positions = gltf.accessor(stored, dtype, gap=4, normalized=normalized)
    gltf.root(mesh=gltf.mesh(positions, index_type="u1"))
    expected = np.maximum(stored / limits.max, -1) if normalized else stored
    assert_same(load(gltf.save(tmp_path)).triangles, expected[FACES], 1e-7)


@pytest.mark.parametrize("index_type", ["u1", "u2", "u4"])
@pytest.mark.parametrize("has_view", [False, True])
def test_sparse_accessors(gltf, tmp_path, has_view, index_type):
    places, values = [1, 7, 24], generator().uniform(1, 9, (3, 3))
    sparse = {
        "count": 3,
        "indices": {
            "bufferView": gltf.view(b"junk" + np.array(places, index_type).tobytes()),
            "byteOffset": 4,
            "componentType": COMPONENT_TYPES[index_type],
        },
        "values": {"bufferView": gltf.view(values.astype("f4").tobytes())},
    }
    positions = gltf.accessor(VERTICES, gap=8, sparse=sparse)
    if not has_view:
        del gltf["accessors"][positions]["bufferView"], gltf["accessors"][positions]["byteOffset"]
    gltf.root(mesh=gltf.mesh(positions))
    expected = VERTICES * has_view
    expected[places] = values
    assert_same(load(gltf.save(tmp_path)).triangles, expected[FACES])


@pytest.mark.parametrize("dtype, tolerance", [("f4", 1e-4), ("i2", 0.01), ("i1", 1)])
def test_each_instance_is_an_object(gltf, tmp_path, dtype, tolerance):
    random = generator()
    outer, outer_matrix = random_transform(random)
    instances = [random_transform(random) for _ in range(4)]
    rotations = np.array([keys["rotation"] for keys, _ in instances])
    if dtype != "f4":
        rotations = np.round(rotations * np.iinfo(dtype).max)
    attributes = {
        "TRANSLATION": gltf.accessor([keys["translation"] for keys, _ in instances], gap=4),
        "ROTATION": gltf.accessor(rotations, dtype, normalized=dtype != "f4"),
        "SCALE": gltf.accessor([keys["scale"] for keys, _ in instances]),
    }
    child = gltf.add("nodes", name="sign", mesh=gltf.mesh())
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    gltf.root(name="tree", mesh=0, children=[child], extensions=extensions, **outer)
    level = load(gltf.save(tmp_path))
    assert level.names == ["tree"] * 4 + ["sign"]
    for index, matrix in enumerate([matrix for _, matrix in instances] + [np.eye(4)]):
        assert_same(level.triangles_of(index), placed(outer_matrix @ matrix, TRIANGLES), tolerance)


def test_a_rounded_quarter_turn_only_exchanges_axes(gltf, tmp_path):
    half = 0.7071068286895752  # As Blender writes it. Its square is 0.50000007.
    gltf.root(mesh=gltf.mesh(), rotation=[half, 0, 0, half])
    turned = TRIANGLES.astype(np.float32)[..., [0, 2, 1]] * [1, -1, 1]
    np.testing.assert_array_equal(load(gltf.save(tmp_path), "--up", "y").triangles, turned)


def test_morph_targets_take_their_default_weights(gltf, tmp_path):
    offsets = generator().uniform(-1, 1, (2, *VERTICES.shape))
    mesh = gltf.mesh(targets=[{"POSITION": gltf.accessor(each)} for each in offsets])
    gltf["meshes"][mesh]["weights"] = [0.5, 0]
    gltf.root(mesh=mesh)
    gltf.root(mesh=mesh, weights=[1, -0.25])
    level = load(gltf.save(tmp_path))
    assert_same(level.triangles_of(0), (VERTICES + offsets[0] / 2)[FACES])
    assert_same(level.triangles_of(1), (VERTICES + offsets[0] - offsets[1] / 4)[FACES])


@pytest.mark.parametrize("has_inverses", [False, True])
def test_joints_alone_place_a_skinned_mesh(gltf, tmp_path, has_inverses):
    random = generator()
    (hip, hip_matrix), (knee, knee_matrix), (ignored, _) = map(random_transform, [random] * 3)
    inverses = [random_transform(random)[1] if has_inverses else np.eye(4) for _ in range(2)]
    shares = random.integers(0, 256, len(VERTICES))
    attributes = {}
    for joint, weights in enumerate([shares, 255 - shares]):
        attributes[f"JOINTS_{joint}"] = gltf.accessor([[0, 0, joint, 0]] * len(shares), "u2")
        rows = np.outer(weights, [0, 0, 1, 0])
        attributes[f"WEIGHTS_{joint}"] = gltf.accessor(rows, "u1", normalized=True)
    gltf.root(children=[gltf.add("nodes", **knee)], **hip)
    skin = {"inverseBindMatrices": gltf.accessor([each.T for each in inverses])}
    gltf.add("skins", joints=[1, 0], **skin if has_inverses else {})
    gltf.root(mesh=gltf.mesh(attributes=attributes), skin=0, **ignored)
    share = shares[:, None] / 255
    expected = share * moved(hip_matrix @ inverses[0], VERTICES)
    expected += (1 - share) * moved(hip_matrix @ knee_matrix @ inverses[1], VERTICES)
    assert_same(load(gltf.save(tmp_path)).triangles, expected[FACES])


def test_a_mirrored_skin_keeps_its_floor_facing_up(gltf, tmp_path):
    weights = gltf.accessor([[1, 0, 0, 0]] * len(VERTICES))
    attributes = {"JOINTS_0": gltf.accessor([[0] * 4] * len(VERTICES), "u1"), "WEIGHTS_0": weights}
    gltf.root(scale=[-1, 1, 1])
    gltf.root(mesh=gltf.mesh(attributes=attributes), skin=gltf.add("skins", joints=[0]))
    assert_same(load(gltf.save(tmp_path)).triangles, placed(scaling([-1, 1, 1]), TRIANGLES))


def test_meshes_that_share_an_accessor_cost_only_their_own_size(gltf, tmp_path):
    vertices, faces = terrain(200)
    positions = gltf.accessor(vertices)
    for face in faces[::100]:
        gltf.root(mesh=gltf.mesh(positions, face, "u4"))
    level = load(gltf.save(tmp_path), "--max-reader-memory", "50M")
    assert_same(level.triangles, vertices[faces[::100]])


@pytest.mark.parametrize("suffix", [".gltf", ".glb"])
@pytest.mark.parametrize(
    "options", ["", "-c", "-cc", "-cf", "-mi", "-mi -cc", "-mm", "-noq -cc", "-vpn", "-vp 12 -c"]
)
def test_what_gltfpack_makes(gltf, tmp_path, options, suffix):
    random = generator()
    mesh = gltf.mesh(attributes={"NORMAL": gltf.accessor([[0, 1, 0]] * len(VERTICES))})
    expected = []
    for _ in range(4):
        # gltfpack 0.18 gives an instance the wrong rotation if its scale is uneven.
        keys, matrix = random_transform(random, even="-mi" in options)
        gltf.root(mesh=mesh, **keys)
        expected.extend(placed(matrix, TRIANGLES))
    packed = tmp_path / f"packed{suffix}"
    command = ["gltfpack", "-i", gltf.save(tmp_path), "-o", packed, *options.split()]
    subprocess.run(command, check=True)
    assert_same_in_any_order(load(packed).triangles, expected, 0.02)


def test_names_roles_and_extras_survive_gltfpack(gltf, tmp_path):
    gltf.root(name="fence", mesh=gltf.mesh(), translation=[9, 0, 0])
    gltf.root(name="key-marker", mesh=0)
    gltf["nodes"][0]["extras"] = {"layers": "props"}
    packed = tmp_path / "packed.glb"
    subprocess.run(["gltfpack", "-i", gltf.save(tmp_path), "-o", packed, "-kn", "-ke"], check=True)
    world = load(packed).world
    assert world.objects.names == ["fence", "key"]
    assert list(world.objects.flags) == [7, 0]
    assert world.objects.layers[0] == world.layers("props")


@pytest.mark.parametrize("index_type", ["u1", "u2", "u4"])
@pytest.mark.parametrize("options", ["-cl 0", "-cl 10", "-qp 0"])
def test_what_draco_makes(gltf, tmp_path, options, index_type):
    lines = [f"v {x} {y} {z}\n" for x, y, z in VERTICES]
    lines += [f"f {a} {b} {c}\n" for a, b, c in FACES + 1]
    source, packed = write(tmp_path / "level.obj", "".join(lines)), tmp_path / "level.drc"
    subprocess.run(["draco_encoder", "-i", source, "-o", packed, *options.split()], check=True)
    compressed = {"bufferView": gltf.view(packed.read_bytes()), "attributes": {"POSITION": 0}}
    gltf["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    extensions = {"KHR_draco_mesh_compression": compressed}
    gltf.root(mesh=gltf.mesh(index_type=index_type, extensions=extensions))
    for accessor in gltf["accessors"]:
        del accessor["bufferView"]
    assert_same_in_any_order(load(gltf.save(tmp_path)).triangles, TRIANGLES, 0.005)

    gltf["bufferViews"][0]["byteLength"] //= 2
    assert "KHR_draco_mesh_compression: its data is damaged" in refusal(gltf.save(tmp_path))


def test_how_a_file_looks_never_matters(gltf, tmp_path):
    gltf["extensionsRequired"] = [
        "KHR_materials_unlit",
        "KHR_texture_basisu",
        "KHR_texture_transform",
        "EXT_texture_webp",
        "KHR_lights_punctual",
    ]
    gltf["extensionsUsed"] = ["ACME_anything"]
    gltf["images"] = [{"uri": "missing.png"}, {"uri": "data:image/png;base64,?"}, {"bufferView": 9}]
    gltf["animations"] = [{"channels": "odd"}]
    material = gltf.add("materials", name="moss", normalTexture={"index": 7})
    gltf.root(mesh=gltf.mesh(material=material, attributes={"TEXCOORD_3": 99}))
    level = load(gltf.save(tmp_path))
    assert set(level.surfaces) == {"moss"} and not level.world.warnings
    assert (normals(level.triangles)[:, 1] > 0).all()


@pytest.mark.parametrize(
    "edit, cause",
    [
        (lambda gltf: gltf.update(extensionsRequired=["CESIUM_RTC"]), "extension CESIUM_RTC"),
        (lambda gltf: gltf.update(extensionsRequired=["KHR_materials_displacement"]), "displace"),
        (lambda gltf: gltf.update(asset={"version": "3.0"}), "is glTF 3.0, but only 1.0 and 2.0"),
        (lambda gltf: gltf["accessors"][0].update(count=9), "indices: index 23 uses vertex 9 of 9"),
        (lambda gltf: gltf["accessors"][0].update(count=26), "accessors[0]: ends at byte 312"),
        (lambda gltf: gltf["accessors"][0].pop("bufferView"), "have no data"),
        (lambda gltf: gltf["nodes"][0].update(children=[0]), "none may contain itself"),
        (lambda gltf: gltf["nodes"][0].update(mesh=1), "nodes[0].mesh: 1 is not one of the 1"),
    ],
)
def test_a_refusal_names_its_cause(gltf, tmp_path, edit, cause):
    gltf.root(mesh=gltf.mesh())
    edit(gltf)
    assert cause in refusal(gltf.save(tmp_path))


@pytest.mark.parametrize("form", ["gltf", "glb"])
def test_version_1_has_ids_and_strides_in_accessors(gltf, tmp_path, form):
    gltf.mesh(gltf.accessor(VERTICES, gap=4))
    in_body = {"buffer": "binary_glTF"}
    views = {f"view{i}": view | in_body for i, view in enumerate(gltf["bufferViews"])}
    positions, indices = gltf["accessors"]
    positions.update(bufferView="view0", byteStride=views["view0"].pop("byteStride"))
    primitive = {"attributes": {"POSITION": "xyz"}, "indices": "corners"}
    keys, matrix = random_transform(generator())
    old = {
        "asset": {"version": "1.0"},
        "bufferViews": views,
        "accessors": {"corners": indices | {"bufferView": "view1"}, "xyz": positions},
        "materials": {"moss": {}, "sand": {}},
        "meshes": {
            name: {"primitives": [primitive | {"material": name}]} for name in ("sand", "moss")
        },
        "nodes": {
            "hill": {"meshes": ["sand"], "children": ["both"], **keys},
            "both": {"meshes": ["moss", "sand"]},
        },
        "skins": {},
        "scenes": {"unused": {}, "main": {"nodes": ["hill"]}},
        "scene": "main",
    }
    if form == "gltf":
        uri = "data:application/octet-stream;base64," + base64.b64encode(gltf.data).decode()
        contents = json.dumps(old | {"buffers": {"binary_glTF": {"uri": uri}}})
    else:
        text = json.dumps(old).encode()
        body = text + bytes(-len(text) % 4) + gltf.data
        contents = b"glTF" + struct.pack("<4I", 1, 20 + len(body), len(text), 0) + body
    level = load(write(tmp_path / f"level.{form}", contents))
    assert level.names == ["hill", "both"]
    assert level.surfaces[:: len(FACES)] == ["sand", "moss", "sand"]
    assert_same(level.triangles, np.concatenate([placed(matrix, TRIANGLES)] * 3))


@pytest.mark.parametrize("folder", ["C:\\Users\\me\\", "export/", "/nowhere/", "file://"])
def test_a_buffer_is_found_without_its_writers_folders(gltf, tmp_path, folder):
    gltf.root(mesh=gltf.mesh())
    write(tmp_path / "level.bin", gltf.data)
    gltf["buffers"] = [{"uri": folder + "level.bin"}]
    assert_same(load(write(tmp_path / "level.gltf", json.dumps(gltf))).triangles, TRIANGLES)


def test_base64_may_have_escaped_slashes(gltf, tmp_path):
    gltf.root(mesh=gltf.mesh())
    path = gltf.save(tmp_path)
    assert_same(load(write(path, path.read_text().replace("/", "\\/"))).triangles, TRIANGLES)
