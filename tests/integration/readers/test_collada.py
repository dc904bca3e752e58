"""Collada's primitives, holes, transforms and sloppy text."""

import numpy as np
import pytest

from levels import (
    assert_same,
    generator,
    load,
    moved,
    normals,
    placed,
    refusal,
    rotation,
    scaling,
    translation,
    world_file,
    write,
)

SQUARE = np.array([[0, 0, 0], [0, 0, 2], [2, 0, 2], [2, 0, 0]])
DECK = '<node name="deck"><instance_geometry url="#g"/></node>'
VERTEX = '<input semantic="VERTEX" source="#v" offset="0"/>'
POLYGON = f"<polygons>{VERTEX}<p>0 1 2 3</p></polygons>"


def spell(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def collada(vertices=SQUARE, primitives=POLYGON, nodes=DECK, libraries=""):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">{libraries}
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a"> {spell(vertices)} </float_array><technique_common>
<accessor source="#a" count="{len(vertices)}" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>{primitives}</mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s">{nodes}</visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


@pytest.mark.parametrize(
    "kind, body",
    [
        ("triangles", "<p>9 0 9 1 9 2 9 0 9 2 9 3</p>"),
        ("polylist", "<vcount>3 3</vcount><p>9 0 9 1 9 2 <!-- next --> 9 0 9 2 9 3</p>"),
        ("polygons", "<p>9 0 9 1 9 2</p><p>9 0 9 2 9 3</p>"),
        ("trifans", "<p>9 0 9 1 9 2 9 3</p>"),
        ("tristrips", "<p>9 0 9 1 9 3 9 2</p>"),
    ],
)
def test_every_kind_of_primitive(tmp_path, kind, body):
    inputs = '<input semantic="NORMAL" offset="0"/>' + VERTEX.replace('"0"', '"1"')
    text = collada(primitives=f"<{kind}>{inputs}{body}</{kind}>")
    assert_same(normals(load(write(tmp_path / "level.dae", text)).triangles), [[0, 2, 0]] * 2)


def area(ring):
    return np.cross(ring, np.roll(ring, -1, axis=0)).sum() / 2


def star(random, centre, least, most):
    count = random.integers(5, 9)
    angles = (np.arange(count) + random.uniform(0, 0.4, count)) * 2 * np.pi / count
    radii = random.uniform(least, most, (count, 1))
    return centre + radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)


def block(random, centre):
    """Its corners line up with those of others, as windows' do."""
    return centre + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * random.integers(1, 3, 2) / 2


@pytest.mark.parametrize("aligned", [False, True])
def test_random_holes_are_cut_exactly(tmp_path, aligned):
    random = generator()
    vertices, polygons, areas = [], "", []
    for height in range(300):
        centres = random.permutation([(x, y) for x in range(-6, 7, 3) for y in range(-6, 7, 3)])
        rings = [block(random, 0) * 16 if aligned else star(random, 0, 20, 40)]
        for centre in centres[: random.integers(1, 26)]:
            rings.append(block(random, centre) if aligned else star(random, centre, 0.3, 1.4))
        areas.append(area(rings[0]) - sum(map(area, rings[1:])))
        lists = []
        for ring in rings:
            corners = np.roll(len(vertices) + np.arange(len(ring)), random.integers(9))
            lists.append(spell(corners[:: random.choice([1, -1]) if lists else 1]))
            vertices.extend((x, y, height) for x, y in ring)
        polygons += f"<ph><p>{lists[0]}</p><h>{'</h><h>'.join(lists[1:])}</h></ph>"
    text = collada(vertices, f"<polygons>{VERTEX}{polygons}</polygons>")
    triangles = load(write(tmp_path / "level.dae", text)).triangles
    upward = normals(triangles)[:, 2]
    assert upward.min() >= 0
    assert_same(np.bincount(triangles[:, 0, 2].astype(int), upward), areas, 0.001)


def test_transforms_apply_in_order_and_nodes_may_be_instanced(tmp_path):
    matrix = rotation((1, 2, 3), 40) @ translation((1, 0, 2))
    steps = "<translate>1 2 3</translate><rotate>0 2 1 30</rotate><scale>1 -2 3</scale>"
    nodes = f"""<node>{steps}<node><matrix>{spell(matrix)}</matrix><instance_node url="#n"/></node>
        </node><node><lookat>1 2 3 2 2 3 0 1 0</lookat><instance_node url="#n"/></node>"""
    library = f"""<library_nodes>{DECK.replace("name=", 'id="n" name=')}</library_nodes>"""
    level = load(write(tmp_path / "level.dae", collada(nodes=nodes, libraries=library)))
    outer = translation((1, 2, 3)) @ rotation((0, 2, 1), 30) @ scaling((1, -2, 3))
    triangles = SQUARE[[[0, 1, 2], [0, 2, 3]]]
    assert level.names == ["deck", "deck"]
    assert_same(level.triangles_of(0), placed(outer @ matrix, triangles))
    looking = translation((1, 2, 3)) @ rotation((0, 1, 0), -90)
    assert_same(level.triangles_of(1), moved(looking, triangles))


def test_each_instance_binds_its_own_materials(tmp_path):
    library = '<library_materials><material id="m" name="old oak"/><material id="n"/>'
    nodes = "".join(
        f"""<node><instance_geometry url="#g"><bind_material><technique_common>
        <instance_material symbol="top" target="#{target}"/></technique_common></bind_material>
        </instance_geometry></node>"""
        for target in "mn"
    )
    primitives = POLYGON.replace("<polygons>", '<polygons material="top">')
    text = collada(SQUARE, primitives, nodes + DECK, library + "</library_materials>")
    level = load(write(tmp_path / "level.dae", text))
    assert level.surfaces[::2] == ["old oak", "n", "default"]
    assert level.names == ["level", "level", "deck"]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("utf-8", "utf-16").encode("utf-16"),
        lambda text: ("\n" + text).replace("\n", "\r\n").encode(),
        lambda text: text.replace("café", "R&D & more&nbsp;").encode(),
        lambda text: text.replace("0.5", "0,5").encode(),
    ],
)
def test_sloppy_text_and_broken_effects_do_not_matter(tmp_path, encode):
    library = """<library_images><image id="i"><init_from>café.png</init_from></image>
        </library_images><library_effects><effect><color> 1.#IND </color></effect>
        </library_effects>"""
    level = load(write(tmp_path / "level.dae", encode(collada(SQUARE + 0.5, libraries=library))))
    assert_same(level.world.bounds, [0.5, 0.5, 0.5, 2.5, 0.5, 2.5])


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("0 1 2 3", "0 1 2 4", "level.dae:6: <p>: uses vertex 4 of 4"),
        ("0 1 2 3", "0 1 two", '"two" is not a number'),
        ('count="4"', 'count="5"', "lacks three numbers for vertex 4"),
        ('url="#g"', 'url="props.dae#g"', '"props.dae#g" is no <geometry> of this file'),
        ("</COLLADA>", "", "is cut short or is not XML"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, old, new, cause):
    assert cause in refusal(write(tmp_path / "level.dae", collada().replace(old, new)))


@pytest.mark.parametrize("method, expected", [("NORMALIZED", 2), ("RELATIVE", 2.25)])
def test_a_morph_has_its_stored_weights(tmp_path, method, expected):
    raised = collada(SQUARE + (0, 5, 0)).replace('id="g"', 'id="raised"')
    library = raised[raised.index("<library_geo") : raised.index("<library_visual")]
    library += f"""<library_controllers><controller id="c"><morph source="#g" method="{method}">
        <source id="t"><IDREF_array>g raised</IDREF_array></source>
        <source id="w"><float_array>0 0.25</float_array></source><targets>
        <input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#w"/>
        </targets></morph></controller></library_controllers>"""
    nodes = '<node><instance_controller url="#c"/></node>' + DECK
    text = collada(SQUARE + (0, 1, 0), nodes=nodes, libraries=library)
    level = load(write(tmp_path / "level.dae", text))
    assert_same(level.triangles_of(0)[..., 1], expected)
    assert_same(level.triangles_of(1)[..., 1], 1)


QUARTER_TURN = {"quaternion": [0, 0, 0.5**0.5, 0.5**0.5]}


@pytest.mark.parametrize("keys", [None, {}, QUARTER_TURN, {"system": "turned"}])
def test_x_up_is_turned_upright_once(tmp_path, keys):
    floor = SQUARE + (0, 3, 0)
    asset = "<asset><up_axis>X_UP</up_axis></asset>"
    text = collada(moved(rotation((0, 0, 1), -90), floor), libraries=asset)
    path = write(tmp_path / "level.dae", text)
    if keys is not None:
        systems = [{"name": "turned"} | QUARTER_TURN]
        path = world_file(tmp_path, {"path": path.name} | keys, systems=systems)
    assert_same(load(path).triangles, floor[[[0, 1, 2], [0, 2, 3]]])
