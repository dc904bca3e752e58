"""Meshes that are placed many times, and tables of placements, from a file to an answer."""

import csv
import io
import json
import re
import subprocess

import numpy as np
import pytest
from test_collada import DECK, VERTEX, collada, spell
from test_fbx import Fbx
from test_gltf import Gltf

import sightline
from harness import PROGRAMS, SAMPLE, start_daemon
from levels import generator, load, refusal, terrain, translation, world_file, write

VERTICES, FACES = terrain(33)
COPIES = 200
SPOTS = np.arange(COPIES)[:, None] * [40.0, 0, 0]
MATRIX = "m11,m12,m13,m21,m22,m23,m31,m32,m33"
ROCK = "o rock\nv 0 0 0\nv 0 0 1\nv 2 0.5 0\nf 1 2 3\n"


def as_obj(vertices, faces):
    half = len(faces) // 2
    lines = [f"v {x} {y} {z}" for x, y, z in vertices] + [f"f {a} {b} {c}" for a, b, c in faces + 1]
    lines.insert(len(vertices) + half, "usemtl moss")
    return "o hill\n" + "\n".join(lines) + "\n"


def table(folder, text, model=ROCK, **entry):
    write(folder / "model.obj", model)
    write(folder / "rows.csv", text)
    return world_file(folder, {"path": "model.obj", "placements": "rows.csv", **entry})


def as_rows(points):
    return "x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in points)


def mebibytes(path):
    checked = subprocess.run([PROGRAMS / "sightlined", "--check", path], capture_output=True)
    return float(re.search(rb"memory: (\S+) MiB", checked.stdout)[1])


def command(daemon, *words, rows=""):
    words = [PROGRAMS / "sightline", *words, "--server", daemon.address, "--format", "csv"]
    done = subprocess.run(words, input=rows, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def in_table(folder):
    return table(folder, as_rows(SPOTS), as_obj(VERTICES, FACES), translucent_faces=["moss"])


def in_entries(folder):
    write(folder / "model.obj", as_obj(VERTICES, FACES))
    return world_file(folder, *({"path": "model.obj", "position": list(spot)} for spot in SPOTS))


def in_nodes(folder):
    gltf = Gltf()
    mesh = gltf.mesh(gltf.accessor(VERTICES), FACES)
    for spot in SPOTS:
        gltf.root(mesh=mesh, translation=list(spot))
    return gltf.save(folder)


def in_instances(folder):
    gltf = Gltf()
    instancing = {"attributes": {"TRANSLATION": gltf.accessor(SPOTS)}}
    mesh = gltf.mesh(gltf.accessor(VERTICES), FACES)
    gltf.root(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": instancing})
    return gltf.save(folder)


def in_models(folder):
    fbx = Fbx()
    models = [fbx.model("hill", values={"Lcl Translation": spot}) for spot in SPOTS]
    mesh = fbx.mesh(models[0], VERTICES, (FACES * [1, 1, -1] - [0, 0, 1]).ravel())
    for model in models[1:]:
        fbx.connect(mesh, model)
    return fbx.save(folder, 7400)


def in_geometries(folder):
    faces = f"<triangles>{VERTEX}<p>{spell(FACES)}</p></triangles>"
    nodes = "".join(f"<node><translate>{spell(spot)}</translate>{DECK}</node>" for spot in SPOTS)
    return write(folder / "level.dae", collada(VERTICES, faces, nodes))


def assert_hills(client):
    assert set(client.placements().meshes) == {0}
    floors = client.ground(SPOTS + [3, 9, 4], ids=True)
    np.testing.assert_allclose(floors.heights, np.sin(3) * np.cos(4) / 2 + 1, atol=1e-6)
    assert list(floors.objects) == list(range(COPIES))
    assert list(floors.triangles) == list(floors.objects * len(FACES) + floors.object_triangles)


@pytest.mark.parametrize(
    "make", [in_table, in_entries, in_nodes, in_instances, in_models, in_geometries]
)
def test_a_files_mesh_is_stored_once(tmp_path, make):
    path = make(tmp_path)
    assert mebibytes(path) < 1
    with start_daemon(path) as daemon, sightline.Client(address=daemon.address) as client:
        assert_hills(client)


def test_an_uploads_mesh_is_sent_and_stored_once():
    scene = sightline.Scene(up="y", surface_names=["stone", "moss"])
    hill = scene.add_object("hill", VERTICES, FACES, surface=np.arange(len(FACES)) % 2)
    for spot in SPOTS[1:]:
        scene.add_copy("hill", hill, translation(spot))
    assert len(bytes(scene.encode())) < 100_000
    with start_daemon(SAMPLE) as daemon, sightline.Client(address=daemon.address) as client:
        client.upload("sample", scene)
        assert_hills(client)
        assert list(client.triangles(5 * len(FACES), 4).surfaces) == [0, 1, 0, 1]
        mesh = client.triangles(mesh_of=7).vertices
        np.testing.assert_array_equal(mesh, VERTICES[FACES].astype(np.float32))


def test_rows_give_what_entries_do(tmp_path):
    rows = generator().uniform(0.1, 400, (20, 5)).round(3)
    lines = "".join(",".join(map(str, row)) + "\n" for row in rows)
    from_rows = load(table(tmp_path, "x,y,z,yaw_degrees,scale\n" + lines))
    entries = [
        {"path": "model.obj", "position": list(row[:3]), "yaw_degrees": row[3], "scale": row[4]}
        for row in rows
    ]
    from_entries = load(world_file(tmp_path, *entries))
    np.testing.assert_array_equal(from_rows.triangles, from_entries.triangles)


def test_an_entry_sizes_the_model_and_moves_the_table(tmp_path):
    path = table(tmp_path, "x,y,z,yaw_degrees\n10,0,0,90\n", scale=2, position=[0, 0, 100])
    assert load(path).triangles.tolist() == [[[10, 0, 100], [12, 0, 100], [10, 1, 96]]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y,z,scale,name\n1.5,0,3,2,Jörð\n0,0,0,,\n",
        "\ufeffName;X;Y;Z;Scale;Species\r\nJörð;1,5;0;3;2;oak\r\n;0;0;0;1;ash\r\n;;;;;\r\n",
        'Trees,,,,\n"x (m)","y (m)","z (m)",scale,name\n"1.5",0,3,2,"Jörð"\n\n0,0,0,1,\n',
        "x\ty\tz\tscale\tname\r\n1.5\t0\t3\t2\tJörð\r\n0\t0\t0\t1\t\r\n",
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text):
    level = load(table(tmp_path, text))
    assert level.names == ["Jörð", "rock"]
    assert level.triangles[:, 2].tolist() == [[5.5, 1, 3], [2, 0.5, 0]]


@pytest.mark.parametrize(
    "text, message",
    [
        ("x,y,z\n1,2,3\n1,two,3\n", "rows.csv:3: y is 'two', which is not a number"),
        ("x,y,z\n1,2,nan\n", "rows.csv:2: 'nan' is not a number"),
        ("x,y,z,scale\n1,2,3,0\n", "rows.csv:2: a scale of 0"),
        ("x,y,z,rotation\n1,2,3,90\n", "the column 'rotation' cannot be read"),
        ("position_x,position_y,position_z,orientation\n1,2,3,1\n", "column 'orientation' cannot"),
        ("x,y,z,sx,sy,sz\n1,2,3,2,2,2\n", "the column 'sx' cannot be read"),
        ("x,y,z,RZ\n1,2,3,90\n", "the column 'RZ' cannot be read"),
        ("x,y,z,Size\n1,2,3,2\n", "the column 'Size' cannot be read"),
        ("x,y,z,localRot.y\n1,2,3,2\n", "the column 'localRot.y' cannot be read"),
        (f"x,y,z,{MATRIX}\n1,2,3,1,0,0,1,0,0,0,0,1\n", "rows.csv:2: the matrix flattens"),
        ("x,y,z,yaw (rad)\n1,2,3,1\n", "the column 'yaw (rad)' cannot be read"),
        ("x,y,z,name\n1,2,3,Jörð\n".encode("cp1252"), "rows.csv:2: the name is not UTF-8"),
        ("", "rows.csv is empty"),
        ("x,y,z\n1,2,3\nx,y,z,pitch\n1,2,3,4\n", "the column 'pitch' cannot be read"),
        ("1,2,3\nx,y,z,yaw (rad)\n1,2,3,4\n", "the column 'yaw (rad)' cannot be read"),
        ("x,y,z\n1,2,3\nx,y,z,m11\n1,2,3,1\n", "a matrix needs all of m11 to m33"),
        ("x,y,z,m11\n1,2,3,1\n", "a matrix needs all of m11 to m33"),
        ("x;y;z\n1,5;2;3\n1.5;2;3\n", "rows.csv:3: x is '1.5', which is ambiguous"),
        ("x,y,z,scale\n1,2,3,1\n1e9,0,0,1e9\n", "rows.csv:3: model.obj"),
    ],
)
def test_a_bad_table_is_refused_at_its_line(tmp_path, text, message):
    assert message in refusal(table(tmp_path, text))


def test_other_columns_are_ignored_unless_a_word_is_a_turn(tmp_path):
    text = "x,y,z,Yaw (Grad),protected,triangles,aquatic,troll\n0,0,0,90,1,2,3,4\n"
    assert load(table(tmp_path, text)).triangles.tolist() == [[[0, 0, 0], [1, 0, 0], [0, 0.5, -2]]]


def test_tables_that_were_joined_may_have_different_headers(tmp_path):
    level = load(table(tmp_path, "x,y,z\n1,2,3\nscale,z,y,x,owner\n2,6,5,4,me\n"))
    assert level.world.objects.bounds.tolist() == [[1, 2, 3, 3, 2.5, 4], [4, 5, 6, 8, 6, 8]]


def test_a_height_maps_translucent_faces_are_stored_once(tmp_path):
    write(tmp_path / "land.r16", bytes(2 * 257 * 257))
    write(tmp_path / "rows.csv", as_rows(np.arange(2000)[:, None] * [256, 0, 0]))
    land = {"path": "land.r16", "height_map": {"spacing": 1, "scale": 1}, "placements": "rows.csv"}
    path = world_file(tmp_path, land | {"translucent_faces": [1]})
    assert mebibytes(path) < 4
    with start_daemon(path) as daemon, sightline.Client(address=daemon.address) as client:
        assert list(client.triangles(1999 * 2 * 256 * 256, 3).translucent) == [0, 1, 0]


def test_what_is_made_on_first_use_is_refused_past_the_limit_on_memory(tmp_path):
    path = table(tmp_path, as_rows(SPOTS), as_obj(VERTICES, FACES))
    with start_daemon("--max-world-memory", "800K", path) as daemon:
        with sightline.Client(address=daemon.address, instance="match") as match:
            match.create_instance()
            held = match.stats()["sightline_all_worlds_memory_bytes"]
            with pytest.raises(sightline.LimitError, match="tfrags .* limit on world memory"):
                match.tfrags()
            with pytest.raises(sightline.LimitError, match="occluders .* limit on world memory"):
                match.interest(1, (0, 5, 0))
            assert match.stats()["sightline_all_worlds_memory_bytes"] == held
            assert_hills(match)


def test_rows_name_their_clusters_for_other_entries_to_use(tmp_path):
    write(tmp_path / "rows.csv", "x,y,z,name\n0,0,0,inn\n50,0,0,barn\n90,0,0,\n")
    houses = {"path": str(SAMPLE.with_name("house.obj")), "placements": "rows.csv"}
    ghost = {"name": "ghost", "role": "marker", "position": [0, 99, 0], "clusters": ["barn/hall"]}
    path = world_file(tmp_path, houses, up="z", objects=[ghost])
    with start_daemon(path) as daemon:
        halls = command(daemon, "locate", "world", rows="0,0,1\n50,0,1\n90,0,1\n")
        assert [row["cluster_name"] for row in halls] == ["inn/hall", "barn/hall", "hall"]
        with sightline.Client(address=daemon.address) as client:
            shapes = client.shapes()
    assert list(shapes.clusters[-1]) == [int(halls[1]["cluster"])]


def test_too_many_placed_volumes_are_refused_while_reading(tmp_path):
    rows = as_rows(np.zeros((2**24 // len(FACES) + 9, 3)))
    overrides = [{"material": "*", "role": "water"}]
    message = refusal(table(tmp_path, rows, as_obj(VERTICES, FACES), overrides=overrides))
    assert f"rows.csv:{2**24 // len(FACES) + 2}: " in message and "triangles in volumes" in message


def test_overrides_find_parts_before_rows_name_them(tmp_path):
    model = ROCK + "o leaves\nf 1 2 3\n"
    overrides = [{"object": "leaves", "blocks_movement": False}]
    rows = "x,y,z,name\n0,0,0,oak\n5,0,0,\n"
    level = load(table(tmp_path, rows, model, overrides=overrides, prefix="a."))
    assert level.names == ["a.oak/rock", "a.oak/leaves", "a.rock", "a.leaves"]
    assert list(level.world.objects.flags & sightline.ObjectFlag.BLOCKS_MOVEMENT) == [2, 0, 2, 0]


def test_export_keeps_a_mesh_shared_unless_told_to_flatten(tmp_path):
    rows = np.c_[SPOTS, generator().uniform(0.5, 1, (COPIES, 2)) * [360, 1]]
    lines = "".join(f"{','.join(map(str, row))},={i % 3}\n" for i, row in enumerate(rows))
    table(tmp_path, "x,y,z,yaw_degrees,scale,name\n" + lines, as_obj(VERTICES, FACES))
    write(tmp_path / "rock.obj", ROCK)
    write(tmp_path / "more.csv", "x,y,z,name\n0,0,50,far\n0,0,90,\"a, b\"\n")
    path = world_file(
        tmp_path,
        {"path": "rock.obj"},
        {"path": "model.obj", "placements": "rows.csv", "translucent_faces": ["moss"]},
        {"path": "model.obj", "placements": "more.csv", "layers": ["far"], "ground": False},
        layers=["default", "far"],
    )
    (out := tmp_path / "out").mkdir()
    with start_daemon(path) as daemon:
        command(daemon, "export", "world", out / "copy.obj")
        command(daemon, "export", "world", tmp_path / "flat.obj", "--flatten")
    written = sum(file.stat().st_size for file in out.iterdir())
    assert 50 * written < (tmp_path / "flat.obj").stat().st_size
    assert len(json.loads((tmp_path / "flat.json").read_text())["files"]) == 1
    assert "=" not in (out / "copy-1.csv").read_text()
    before, after = load(path), load(out / "copy.json")
    np.testing.assert_array_equal(after.triangles, before.triangles)
    assert (after.surfaces, after.opaque) == (before.surfaces, before.opaque)
    assert after.names[-2:] == ["far", "a, b"]
    assert list(after.world.objects.flags) == list(before.world.objects.flags)
    assert list(after.world.objects.layers) == list(before.world.objects.layers)


def test_the_command_serves_more_triangles_than_32_bits_can_number(tmp_path):
    vertices, faces = terrain(183)
    count = 66_000
    spots = np.c_[np.arange(count) % 256, np.zeros(count), np.arange(count) // 256] * 200
    path = table(tmp_path, as_rows(spots), as_obj(vertices, faces))
    with start_daemon("--max-reply-size", "3M", path) as daemon:
        (world,) = command(daemon, "worlds")
        assert int(world["triangles"]) == count * len(faces) > 2**32
        points = as_rows(spots[[1, -1]] + [0.9, 9, 0.9])
        first, last = command(daemon, "ground", "world", "--ids", rows=points)
        assert (first["triangle"], first["object_triangle"]) == (str(len(faces) + 1), "1")
        assert (last["object"], last["object_name"]) == (str(count - 1), "hill")
        assert (last["triangle"], last["object_triangle"]) == ("", "1")
        with sightline.Client(address=daemon.address) as client:
            with pytest.raises(sightline.LimitError):
                client.describe()
            with pytest.raises(sightline.LimitError, match="has no tfrags"):
                client.tfrags()


def test_the_occluders_of_many_small_meshes_fit_their_estimate():
    scene = sightline.Scene(up="y")
    hill = scene.add_object("hill", VERTICES, FACES, flags=0)
    for spot in SPOTS:
        scene.add_copy("hill", hill, translation(spot))
    for z in range(5000):
        sign = scene.add_object("sign", [[0, 0, z], [0, 1, z], [1, 0, z]])
        scene.add_copy("sign", sign, translation([0, 2, 0]))

    def memory(client):
        return client.stats()["sightline_all_worlds_memory_bytes"]

    def growth(*options):
        with start_daemon(SAMPLE, *options) as daemon:
            with sightline.Client(address=daemon.address) as client:
                client.upload("sample", scene)
                before = memory(client)
                client.on(instance="match").create_instance()
                client.on(instance="match").interest([1], [[0, 5, 0]])
                return before, memory(client) - before

    held, kept = growth()
    assert kept < 1000 * 5000
    with pytest.raises(sightline.LimitError, match="world's occluders"):
        growth("--max-world-memory", str(int(held + kept)))
