"""Height fields through a daemon: from files, from uploads, and back out."""

import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import sightline
from harness import PROGRAMS, SAMPLE, start_daemon
from levels import generator, world_file, write

SPACING, SCALE = (0.7, 1.3), 0.001


def hills(rows, columns):
    y, x = np.mgrid[:rows, :columns]
    return (30000 + 9000 * np.sin(x / 7) * np.cos(y / 5)).astype(np.uint16)


def triangles_of(heights, sample_holes, cell_holes):
    """With Z up, in the order that the manual gives."""
    y, x = np.mgrid[: len(heights), : heights.shape[1]]
    z = np.where(sample_holes, np.nan, heights * SCALE)
    points = np.stack([x * SPACING[0], -y * SPACING[1], z], -1).astype(np.float32)
    first, below, last, beside = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    corners = np.stack([first, below, last, first, last, beside], 2)[~cell_holes].reshape(-1, 3, 3)
    return corners[~np.isnan(corners).any(axis=(1, 2))]


def land_file(folder, heights, sample_holes, cell_holes, **keys):
    write(folder / "land.r16", np.where(sample_holes, 0, heights).astype("<u2").tobytes())
    Image.fromarray(~cell_holes).save(folder / "holes.png")
    size = {"spacing": SPACING, "scale": SCALE, "columns": heights.shape[1]}
    return {"path": "land.r16", "height_map": size | {"hole_value": 0, "holes": "holes.png"}} | keys


def land(rows, columns):
    random = generator()
    sample_holes = random.random((rows, columns)) < 0.01
    return hills(rows, columns), sample_holes, random.random((rows - 1, columns - 1)) < 0.02


def answers(client):
    bounds = client.describe().bounds.reshape(2, 3)
    a, b = generator().uniform(bounds[0], bounds[1] + (0, 0, 3), (2, 300, 3))
    feet = client.snap(a[:60]).points
    body = {"radius": 0.3, "height": 1.8}
    results = [
        client.sight(a, b, hits=True),
        client.ground(a, pick="all", ids=True, normals=True),
        client.ground(a, ids=True),
        client.snap(a[:60], **body),
        client.walk(feet, feet + (3, 2, 0), step=0.5, ids=True, **body),
        client.sweep(a, b, **body),
        client.move(feet + (0, 0, 0.5), (0.5, 0.2, -0.7), step=0.5, **body),
        client.random_points(feet[:3], 4, count=20, seed=1, **body),
        client.tfrags(vertices=True),
        client.triangles(),
    ]
    assert 0 < np.mean(results[0].clear) < 1
    return [
        (type(result).__name__, name, np.asarray(getattr(value, "values", value)))
        for result in results
        for name in result.__dataclass_fields__
        if name not in ("memories", "translucent") and (value := getattr(result, name)) is not None
    ]


def assert_same_answers(found, expected):
    for (kind, name, ours), (_, _, theirs) in zip(found, expected, strict=True):
        assert_array_equal(ours, theirs, f"{kind}.{name}")


def test_a_file_and_an_upload_answer_as_their_triangles_do(tmp_path):
    heights, sample_holes, cell_holes = parts = land(30, 45)
    meshed, sampled = sightline.Scene(), sightline.Scene()
    meshed.add_object("land", triangles_of(*parts).reshape(-1, 3))
    floats = np.where(sample_holes, np.nan, heights)
    sampled.add_terrain("land", floats, spacing=SPACING, scale=SCALE, holes=cell_holes)
    path = world_file(tmp_path, land_file(tmp_path, *parts), up="z")
    with start_daemon(path) as daemon, sightline.Client("world", address=daemon.address) as client:
        client.upload("meshed", meshed), client.upload("sampled", sampled)
        expected = answers(client.on("meshed"))
        assert_same_answers(answers(client), expected)
        assert_same_answers(answers(client.on("sampled")), expected)


def test_an_uploaded_field_is_copied_and_read_back():
    heights, sample_holes, _ = land(9, 12)
    scene = sightline.Scene(up="y")
    tile = scene.add_terrain("west", heights, spacing=2, scale=SCALE, holes=sample_holes)
    scene.add_copy("east", tile, [[1, 0, 0, 100], [0, 1, 0, 5], [0, 0, 1, 0]])
    with start_daemon(SAMPLE) as daemon, sightline.Client("tile", address=daemon.address) as client:
        client.upload("tile", scene)
        row, column = np.argwhere(~sample_holes[1:-1, 1:-1])[0] + 1
        height = client.height((100 + 2 * column, 99, 2 * row))
        assert height == pytest.approx(5 + heights[row, column] * SCALE)
        assert list(client.placements().height_fields) == [0, 0]
        values = client.samples(object=1).values.reshape(heights.shape)
        assert np.isnan(values[sample_holes]).all()
        assert_array_equal(values[~np.isnan(values)], heights[~np.isnan(values)])
        with pytest.raises(sightline.NotFoundError, match="no object 2 that is a height field"):
            client.samples(object=2)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"heights": [1, 2, 3]}, r"shape \(rows, columns\)"),
        ({"heights": [[1, 2, 3]]}, "at least 2 by 2"),
        ({"heights": np.ones((3, 3)), "holes": np.ones((2, 3))}, r"\(3, 3\) or \(2, 2\)"),
        ({"heights": np.ones((3, 3)), "spacing": -1}, 'object "land" .* spacing is -1'),
    ],
)
def test_a_bad_upload_names_its_cause(arguments, message):
    with start_daemon(SAMPLE) as daemon, sightline.Client(address=daemon.address) as client:
        with pytest.raises(sightline.InvalidError, match=message):
            scene = sightline.Scene()
            scene.add_terrain("land", **arguments)
            client.upload("land", scene)


def summary(client):
    """The objects, and every thousandth triangle."""
    world = client.describe()
    objects = world.objects
    firsts = range(0, world.triangle_count, 997)
    runs = [client.triangles(first, 1) for first in firsts]
    return (
        (objects.names, list(objects.flags), list(objects.triangle_counts)),
        objects.bounds.tolist(),
        [(run.vertices.tolist(), world.surface_names[run.surfaces[0]]) for run in runs],
    )


@pytest.mark.parametrize(
    "side, has_sample_holes, written",
    [(20, True, []), (300, False, ["-1.png", "-1.r16"]), (300, True, ["-1.png", "-1.r32"])],
)
def test_large_terrain_is_exported_as_samples(tmp_path, side, has_sample_holes, written):
    heights, sample_holes, cell_holes = land(side, side + 1)
    if not has_sample_holes:
        # A sample with no triangle around it counts as a hole, so these holes stay apart.
        cell_holes[:] = False
        cell_holes[1:-1:7, 1:-1:5] = True
    sample_holes &= has_sample_holes
    west = land_file(tmp_path, heights, sample_holes, cell_holes, surface="grass")
    east = west | {"position": [500, 3, -2], "yaw_degrees": 33, "prefix": "far ", "ground": False}
    (tmp_path / "out").mkdir()
    with start_daemon(world_file(tmp_path, west, east, up="z")) as daemon:
        command = [PROGRAMS / "sightline", "export", "world", tmp_path / "out/copy.obj"]
        subprocess.run([*command, "--server", daemon.address], check=True)
        with sightline.Client(address=daemon.address) as client:
            expected = summary(client)
    names = sorted(path.name.removeprefix("copy") for path in (tmp_path / "out").iterdir())
    assert names == [*written, ".json", ".obj"]
    with start_daemon(tmp_path / "out/copy.json") as daemon:
        with sightline.Client(address=daemon.address) as client:
            assert summary(client) == expected
