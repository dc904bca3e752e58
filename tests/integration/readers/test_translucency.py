"""What each format's materials and properties make opaque to interest."""

import subprocess

import numpy as np
import pytest
from test_collada import POLYGON, collada
from test_fbx import Fbx, properties, record
from test_gltf import Gltf

import sightline
from harness import PROGRAMS, start_daemon
from levels import load, refusal, world_file, write

CORNERS = np.array([[0, 0, 0], [0, 0, 9], [9, 0, 0]])
GLTF_MATERIALS = [
    ({}, True),
    ({"alphaMode": "BLEND"}, False),
    ({"alphaMode": "OPAQUE"}, True),
    ({"alphaMode": "MASK"}, False),
    ({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.2}}}, False),
    ({"extensions": {"KHR_materials_transmission": {}}}, True),
    ({"extras": {"translucent": 1}}, False),
    ({"alphaMode": "BLEND", "extras": {"opaque": True}}, True),
]


def panes(folder, materials, **node):
    """One object, with a level triangle at x = 20 i for material i."""
    gltf = Gltf()
    for i, material in enumerate(materials):
        points = gltf.accessor(CORNERS + (20 * i, 0, 0))
        gltf.mesh(points, np.arange(3), material=gltf.add("materials", **material))
    gltf["meshes"] = [{"primitives": [mesh["primitives"][0] for mesh in gltf["meshes"]]}]
    gltf.root(name="panes", mesh=0, **node)
    return gltf.save(folder)


def test_gltf_materials_decide_what_interest_sends_even_after_export(tmp_path):
    materials, opaque = zip(*GLTF_MATERIALS)
    materials = [*materials, {"name": "glass", "alphaMode": "BLEND"}]
    over = np.array([(20 * i + 2, 1, 2) for i in range(len(materials))])
    ids = np.arange(len(over))
    with start_daemon(panes(tmp_path, materials)) as daemon:
        command = [PROGRAMS / "sightline", "--server", daemon.address]
        subprocess.run([*command, "export", "level", tmp_path / "copy.obj"], check=True)
        subprocess.run([*command, "upload", tmp_path / "copy.json"], check=True)
        for world in "level", "copy":
            with sightline.Client(world, instance=world, address=daemon.address) as match:
                match.create_instance()
                assert match.describe().objects.names == ["panes"]
                match.set_movers("add", ids, over)
                sets = match.interest(ids + 100, over - (0, 2, 0), range=5).entered
                assert [len(each) == 0 for each in sets] == [*opaque, False]
    assert '"translucent_faces": [1, 3, 4, 6, "glass"]' in (tmp_path / "copy.json").read_text()


STONE_AND_GLASS = [{"name": "stone"}, {"name": "glass", "alphaMode": "BLEND"}]


@pytest.mark.parametrize(
    "stated, opaque",
    [
        ({"translucent": True}, [False, False]),
        ({"opaque": False}, [False, False]),
        ({"translucent": False}, [True, True]),
        ({"opaque": True, "blocks_sight": False}, [True, True]),
    ],
)
def test_extras_and_world_files_outrank_materials(tmp_path, stated, opaque):
    assert load(panes(tmp_path, STONE_AND_GLASS, extras=stated)).opaque == opaque
    path = panes(tmp_path, STONE_AND_GLASS)
    assert load(world_file(tmp_path, {"path": path.name, **stated})).opaque == opaque


def test_material_overrides_keep_the_other_triangles_as_they_are(tmp_path):
    path = panes(tmp_path, [{"name": "net"}, *STONE_AND_GLASS, {"name": "a", "alphaMode": "MASK"}])
    overrides = [{"material": "net", "translucent": True}, {"material": "a", "opaque": True}]
    level = load(world_file(tmp_path, {"path": path.name, "overrides": overrides}))
    expected = {"net": False, "stone": True, "glass": False, "a": True}
    assert dict(zip(level.surfaces, level.opaque)) == expected
    for faces, cause in (["galss"], 'no surface named "galss"'), ([4], "translucent_faces[0]"):
        entry = {"path": path.name, "translucent_faces": faces}
        assert cause in refusal(world_file(tmp_path, entry))


def test_fbx_materials(tmp_path):
    cases = [
        ({}, True),
        ({"Opacity": 0.5}, False),
        ({"TransparencyFactor": 0.3}, False),
        ({"TransparencyFactor": 1.0, "TransparentColor": (0.0, 0.0, 0.0)}, True),
        ({"TransparencyFactor": 1.0, "TransparentColor": (0.0, 0.4, 0.0)}, False),
        ({"TransparencyFactor": 1.0, "TransparentColor": (1.0, 1.0, 1.0), "Opacity": 1.0}, True),
        ({}, False),
    ]
    fbx = Fbx()
    layer = record("LayerElementMaterial", 0, children=[record("Materials", np.array([0]))])
    for values, _ in cases:
        model = fbx.model("pane")
        fbx.mesh(model, CORNERS.astype(float), (0, 1, -3), layer)
        material = fbx.add("Material", "paint", "", model, properties(values))
    mask = fbx.add("Texture", "mask", "", 1)
    fbx.connections.append(record("C", "OP", mask, material, "TransparencyFactor"))
    assert load(fbx.save(tmp_path)).opaque == [opaque for _, opaque in cases]


def test_collada_effects(tmp_path):
    def shader(mode, inside, factor=1):
        return f"""<transparent opaque="{mode}">{inside}</transparent>
                   <transparency><float>{factor}</float></transparency>"""

    cases = [
        ("", True),
        (shader("A_ONE", "<color>0 0 0 1</color>"), True),
        (shader("A_ONE", "<color>0 0 0 0.5</color>"), False),
        (shader("A_ONE", "<color>1 1 1 1</color>", 0.5), False),
        (shader("RGB_ZERO", "<color>0 0 0 1</color>"), True),
        (shader("RGB_ZERO", "<color>0.5 0.5 0.5 1</color>"), False),
        (shader("A_ONE", '<texture texture="leaf"/>'), False),
    ]
    effects = materials = primitives = ""
    for i, (text, _) in enumerate(cases):
        effects += f"""<effect id="e{i}"><profile_COMMON><technique><phong>{text}</phong>
                       </technique></profile_COMMON></effect>"""
        materials += f'<material id="m{i}"><instance_effect url="#e{i}"/></material>'
        primitives += POLYGON.replace("<polygons>", f'<polygons material="m{i}">')
    libraries = f"""<library_effects>{effects}</library_effects>
                    <library_materials>{materials}</library_materials>"""
    level = load(write(tmp_path / "level.dae", collada(primitives=primitives, libraries=libraries)))
    assert level.opaque[::2] == [opaque for _, opaque in cases]


@pytest.mark.parametrize("names", ["my paints.mtl", 'gone.mtl "my paints.mtl"'])
def test_obj_material_files(tmp_path, names):
    cases = {"d 1.0": True, "D .5": False, "Tr 0": True, "Tr 0.2": False, "map_d a.png": False}
    paints = "".join(f"newmtl paint {i} \r\n\t{text}\r\n" for i, text in enumerate(cases))
    write(tmp_path / "my paints.mtl", "\ufeff" + paints)
    faces = "".join(f"usemtl paint {i}\nf 1 2 3\nf 1 2 3\n" for i in range(len(cases)))
    text = f"mtllib {names}\nv 0 0 0\nv 0 0 1\nv 1 0 0\n{faces}"
    assert load(write(tmp_path / "level.obj", text)).opaque[1::2] == list(cases.values())
