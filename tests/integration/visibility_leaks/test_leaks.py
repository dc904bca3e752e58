"""`sightlined --check` on clusters and portals that disagree with the walls, and on right ones."""

import json
import os
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from buildings import ROOM, Building, box
from harness import PROGRAMS, SAMPLE, start_daemon

import sightline as sl

HERE = Path(__file__).parent
POINT = r"([-+\d.e]+,[-+\d.e]+,[-+\d.e]+)"
LEAK = re.compile(
    rf'warning: .*: leak: an eye at {POINT}.* object "(.*)" at {POINT}, but .*'
    rf" passes from .* at {POINT}, through no portal"
)
FRAMES = [{}, {"unit": 100, "up": "y", "yaw": 0.5}, {"unit": 0.1, "yaw": 2}]


def check(path, **environment):
    command = [PROGRAMS / "sightlined", "--check", path]
    ended = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def leaks_in(path):
    def point(text):
        return np.array(text.split(","), float)

    output = check(path)
    leaks = [
        SimpleNamespace(text=m[0], eye=point(m[1]), name=m[2], target=point(m[3]), at=point(m[4]))
        for m in LEAK.finditer(output)
    ]
    assert leaks, output
    return leaks


def assert_quiet(path):
    output = check(path)
    assert "leak" not in output.replace(str(path), "")
    assert int(re.search(r"tested: (\d+) sight lines", output)[1]) > 10000


@pytest.fixture
def path(tmp_path):
    return tmp_path / "level.json"


@pytest.mark.parametrize("name", ["narrow-portal", "low-clusters"])
def test_the_daemon_confirms_what_is_reported(name):
    leak = leaks_in(HERE / f"{name}.json")[0]
    assert "but the portals hide it;" in leak.text
    with start_daemon(HERE / f"{name}.json") as daemon:
        with sl.Client(name, address=daemon.address) as client:
            index = list(client.describe().objects.names).index(leak.name)
            forward = leak.target - leak.eye
            assert client.sight(leak.eye, leak.target + forward / 50, hits=True).objects == [index]
            assert index not in client.visible(sl.Camera(leak.eye, forward)).objects
    assert np.linalg.norm(np.cross(leak.at - leak.eye, forward)) < 0.02 * np.linalg.norm(forward)


# Each spoils a building, and gives a box in which the lines must leave the portals.


def narrow_portal(building, by=0.3):
    building.move_corners("west 2 1", [0, 3], (0, by, 0))
    low, high = building.openings["west 2 1"]
    return low, (high[0], low[1] + by, high[2])


def slightly_narrow_portal(building):
    return narrow_portal(building, by=0.05)


def short_portal(building):
    building.move_corners("south 1 1", [2, 3], (0, 0, -0.2))
    low, high = building.openings["south 1 1"]
    return (low[0], low[1], 1.9), high


def portal_beside_its_doorway(building):
    building.move_corners("west 2 1", [0, 1, 2, 3], (0, 2, 0))
    return building.openings["west 2 1"]


def doorway_with_no_portal(building):
    del building.portals["south 1 1"]
    return building.openings["south 1 1"]


def window_with_no_portal(building):
    building.remove_cluster("porch")
    return building.openings["south 0 0"]


def low_cluster(building):
    building.clusters["room 1 1"]["box"]["max"][2] = 1.5
    for name in "west 1 1", "west 2 1", "south 1 1", "south 1 2":
        building.move_corners(name, [2, 3], (0, 0, -0.6))
    return (ROOM, ROOM, 1.5), (2 * ROOM, 2 * ROOM, 2.1)


def room_with_no_cluster(building):
    building.remove_cluster("room 1 1")
    return (ROOM, ROOM, 0), (2 * ROOM, 2 * ROOM, 2.1)


FAULTS = [
    narrow_portal,
    slightly_narrow_portal,
    short_portal,
    portal_beside_its_doorway,
    doorway_with_no_portal,
    window_with_no_portal,
    low_cluster,
    room_with_no_cluster,
]


def assert_found(building, fault, path, **frame):
    low, high = fault(building)
    back = building.write(path, **frame)
    slack = 0.03 + 0.005 / frame.get("unit", 1)
    for leak in leaks_in(path):
        at = back @ leak.at
        assert np.allclose(np.clip(at, low, high), at, atol=slack), leak.text


@pytest.mark.parametrize("frame", FRAMES, ids=str)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_where_it_is(fault, frame, path):
    assert_found(Building(3, 3), fault, path, **frame)


@pytest.mark.parametrize("fault", FAULTS[1:])
def test_one_fault_is_found_among_400_rooms(fault, path):
    assert_found(Building(20, 20), fault, path)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("shape", [{"roof": False}, {"height": 2.4}, {"height": 12}], ids=str)
def test_faults_are_found_under_any_ceiling(fault, shape, path):
    assert_found(Building(3, 3, **shape), fault, path)


@pytest.mark.parametrize("fault", FAULTS)
def test_walls_may_be_sheets_that_face_either_way(fault, path):
    building = Building(3, 3)
    building.flatten_inner_walls()
    building.write(path)
    assert_quiet(path)
    assert_found(building, fault, path)


def state_clusters(building):
    for name, portal in building.portals.items():
        side, x, y = name.split()
        other = f"room {int(x) - 1} {y}" if side == "west" else f"room {x} {int(y) - 1}"
        portal["clusters"] = [f"room {x} {y}", other if other in building.clusters else "porch"]


@pytest.mark.parametrize("fault", FAULTS)
def test_stating_the_portals_clusters_excuses_nothing(fault, path):
    building = Building(3, 3)
    state_clusters(building)
    assert_found(building, fault, path)


def test_a_missing_portal_is_found_where_portals_fill_whole_faces(path):
    building = Building(3, 3)
    state_clusters(building)
    for name, portal in building.portals.items():
        along = int(name.startswith("west"))
        start = portal["vertices"][0][along] // ROOM * ROOM
        portal["vertices"] = np.array(portal["vertices"])
        portal["vertices"][:, [along, 2]] = np.add([(0, 0), (6, 0), (6, 3), (0, 3)], (start, 0))
        portal["vertices"] = portal["vertices"].tolist()
    assert_found(building, doorway_with_no_portal, path)


def test_clusters_that_are_all_low_are_found_with_no_roof_to_measure(path):
    building = Building(4, 4, roof=False)
    building.remove_cluster("porch")
    for cluster in building.clusters.values():
        cluster["box"]["max"][2] = 1.2
    for name in building.portals:
        building.move_corners(name, [2, 3], (0, 0, -0.9))
    building.write(path)
    leaks = leaks_in(path)
    assert any("in no cluster" in leak.text and leak.eye[2] > 1.2 for leak in leaks)
    assert len(leaks) == 10 and "there are more leaks" in check(path)


def test_an_object_of_the_wrong_system_is_found(path):
    building = Building(2, 2)
    building.objects.append(box("key", (9, 9, 1), (9, 9, 1), role="marker", system="outdoors"))
    building.write(path)
    assert re.search('leak: .*"key" at 9,9,1.* "room 1 1", to which the object', check(path))


@pytest.mark.parametrize("frame", FRAMES, ids=str)
@pytest.mark.parametrize("shape", [{}, {"roof": False}, {"wall": 1.6}, {"height": 12}], ids=str)
def test_right_buildings_are_quiet(shape, frame, path):
    Building(4, 3, **shape).write(path, **frame)
    assert_quiet(path)


@pytest.mark.parametrize("roof", [True, False])
def test_nobody_stands_in_solids_or_on_top_of_walls(roof, path):
    building = Building(3, 3, wall=1.6, roof=roof)
    building.objects += [
        box("wardrobe", (1, 3, 0), (3, 5, 2.2)),
        box("sunk in the wall", (6.2, 0.85, 0), (7, 0.95, 2)),
        box("beam in the wall", (6.1, 4, 1), (7, 5.5, 1.2)),
        box("crate outside", (-2, 1, 0), (-0.8, 3, 2.5)),
    ]
    building.write(path)
    assert_quiet(path)


def test_a_crack_is_no_leak(path):
    building = Building(3, 3)
    narrow_portal(building, by=0.004)
    building.write(path)
    assert_quiet(path)


def test_two_rooms_with_no_roof_or_outer_walls_are_quiet(path):
    door = [[6, 1.5, 0], [6, 2.5, 0], [6, 2.5, 2], [6, 1.5, 2]]
    level = {
        "clusters": [box("hall", (0, 0, 0), (6, 4, 3)), box("store", (6, 0, 0), (10, 4, 3))],
        "portals": [{"vertices": door, "door": True}],
        "objects": [
            box("floor", (0, 0, -0.2), (10, 4, 0)),
            box("wall", (5.9, 0, 0), (6.1, 1.5, 3)),
            box("wall", (5.9, 2.5, 0), (6.1, 4, 3)),
            box("lintel", (5.9, 1.5, 2), (6.1, 2.5, 3)),
            box("key", (8.9, 1.9, 0.9), (9.1, 2.1, 1.1), role="marker"),
            box("table", (1, 2.75, 0), (3, 3.75, 0.75)),
            box("barrel", (6.5, 0.25, 0), (7, 0.75, 1)),
        ],
    }
    path.write_text(json.dumps({"version": 1, **level}))
    assert_quiet(path)


def test_the_sample_is_quiet():
    assert_quiet(SAMPLE)


# These have brushes that are drawn but do not collide, and cells inside solid brushes.
@pytest.mark.parametrize(
    "name, scale", [("oa_dm1", 1), ("oa_dm1", 0.03), ("oa_koth1", 1), ("oa_shouse", 1)]
)
def test_quake_3_maps_are_quiet(name, scale, path):
    if not os.environ.get("SIGHTLINE_TEST_MAPS"):
        pytest.skip("SIGHTLINE_TEST_MAPS is not set")
    file = {"path": f"{os.environ['SIGHTLINE_TEST_MAPS']}/{name}.bsp", "scale": scale}
    path.write_text(json.dumps({"version": 1, "files": [file]}))
    assert_quiet(path)


def test_every_run_gives_the_same_report():
    level = HERE / "low-clusters.json"
    assert check(level) == check(level, SIGHTLINE_VECTOR="portable")


def test_a_vast_level_stops_at_the_limit(path):
    building = Building(40, 40)
    del building.portals["south 39 39"]
    building.write(path)
    output = check(path)
    assert "up to the limit on work" in output and 'cluster "room 39 39"' in output


def test_clusters_with_no_floor_are_not_said_to_be_tested(path):
    path.write_text(json.dumps({"version": 1, "clusters": [box("void", (0, 0, 0), (1, 1, 1))]}))
    assert "tested: 0 sight lines from 0 standing places" in check(path)
