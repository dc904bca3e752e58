"""OBJ, PLY and STL."""

import numpy as np
import pytest

from levels import assert_same, generator, load, normals, refusal, terrain, write

VERTICES, FACES = terrain()
ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
TYPES = {"uchar": "u1", "short": "i2", "int": "i4", "uint32": "u4", "float": "f4", "double": "f8"}


def ply(form, header, rows, newline="\n"):
    """Each row is a list of types and numbers."""
    head = newline.join(["ply", f"format {form} 1.0", *header, "end_header", ""]).encode()
    if form == "ascii":
        lines = [" ".join(str(n) for _, numbers in row for n in numbers) for row in rows]
        return head + newline.join(lines).encode()
    runs = [np.array(numbers, ORDERS[form] + TYPES[kind]) for row in rows for kind, numbers in row]
    return head + b"".join(run.tobytes() for run in runs)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("first_byte", b"\n\r \0")
@pytest.mark.parametrize("form", ORDERS)
def test_ply_with_other_elements_and_properties(tmp_path, form, first_byte, newline):
    header = ["comment end_header", f"element face {len(FACES)}", "property uchar red"]
    header += ["property list uchar uint32 vertex_index", "property list int float texcoord"]
    header += ["element edge 1", "property short crease", f"element vertex {len(VERTICES)}"]
    header += [f"property double {axis}" for axis in "zyx"]
    rows = [
        [("uchar", [first_byte, 3]), ("uint32", face), ("int", [2]), ("float", [0.5, 1])]
        for face in FACES
    ]
    rows += [[("short", [7])]] + [[("double", vertex[::-1])] for vertex in VERTICES]
    path = write(tmp_path / "level.ply", ply(form, header, rows, newline))
    assert_same(load(path).triangles, VERTICES[FACES])


@pytest.mark.parametrize("form", ORDERS)
def test_ply_strips_restart_join_and_mix_with_faces(tmp_path, form):
    header = ["element vertex 14", *(f"property float {axis}" for axis in "xyz")]
    header += ["element tristrips 2", "property list int int vertex_indices"]
    header += ["element face 1", "property list int int vertex_indices"]
    lists = [0, 1, 2, 3, 4, -1, 4, 3, 5, -1], [4, 5, 6, 7, 7, 6, 6, 7, 8, 9], [8, 9, 11, 10]
    rows = [[("float", (i // 2, 1 - i % 2, 0))] for i in range(14)]
    rows += [[("int", [len(each), *each])] for each in lists]
    triangles = load(write(tmp_path / "level.ply", ply(form, header, rows))).triangles
    assert_same(normals(triangles), [[0, 0, 0.5]] * 10)
    assert len(np.unique(triangles.sum(axis=1), axis=0)) == 10


def stl_solid(name, triangles):
    facets = "".join(
        "facet normal nan nan nan\r\n\touter loop\r\n"
        + "".join(f"\t\tvertex {x:e} {y:e} {z:e}\r\n" for x, y, z in triangle)
        + "\tendloop\r\nendfacet\r\n"
        for triangle in triangles
    )
    return f"solid {name}\r\n{facets}endsolid {name}\r\n"


def test_text_stl_has_an_object_for_each_solid(tmp_path):
    text = stl_solid("hill", VERTICES[FACES]) + stl_solid("", VERTICES[FACES[:2]]).upper()
    level = load(write(tmp_path / "level.stl", "\ufeff" + text))
    assert level.names == ["hill", "level"]
    assert_same(level.triangles_of(0), VERTICES[FACES])
    assert "level.stl:9: is cut short" in refusal(write(tmp_path / "level.stl", text[:230]))


def test_obj_groups_that_interleave_cost_only_their_size(tmp_path):
    count = 10000
    text = "".join(
        f"g part{i % count}\nv {i} 0 0\nv {i} 0 1\nv {i + 1} 0 0\nf -3 -2 -1\n"
        for i in range(2 * count)
    )
    level = load(write(tmp_path / "level.obj", text), "--max-reader-memory", "100M")
    assert_same(level.triangles_of(7)[:, 0, 0], [7, count + 7])


def test_an_obj_terrain_with_a_group_for_each_column_costs_only_its_size(tmp_path):
    side = 200
    lines = [f"v {i % side} 0 {i // side}\n" for i in range(side * side)]
    for column in range(1, side):
        corners = range(column, side * (side - 1), side)
        lines += [f"g {column}\n", *(f"f {i} {i + side} {i + side + 1} {i + 1}\n" for i in corners)]
    level = load(write(tmp_path / "level.obj", "".join(lines)), "--max-reader-memory", "50M")
    assert_same(normals(level.triangles), [[0, 0.5, 0]] * 2 * (side - 1) ** 2)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("end", "end "),
        lambda text: text.replace("outer loop", "").replace("endloop", ""),
        lambda text: text.replace("ramp", "ramp by vertex colour"),
        lambda text: text.replace("\n", " "),
    ],
)
def test_text_stl_as_other_writers_spell_it(tmp_path, edit):
    corners = "vertex 0 0 1\nvertex 2 0 1\nvertex 0 2 1\n"
    facet = f"facet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n"
    level = load(write(tmp_path / "level.stl", edit(f"solid ramp\n{facet * 2}endsolid ramp\n")))
    assert level.names == ["ramp"]
    assert_same(level.triangles, [[[0, 0, 1], [2, 0, 1], [0, 2, 1]]] * 2)


def test_numbers_with_exponents_are_rounded_correctly(tmp_path):
    random = generator()
    values = random.uniform(-1, 1, 2700) * 10.0 ** random.integers(-20, 9, 2700)
    words = [f"{value:.{random.integers(17)}{random.choice(['e', 'E'])}}" for value in values]
    facets = ("facet\n" + "vertex {} {} {}\n" * 3 + "endfacet\n") * 300
    level = load(write(tmp_path / "level.stl", f"solid\n{facets.format(*words)}endsolid\n"))
    assert_same(level.triangles.ravel(), np.float32([float(word) for word in words]), 0)
