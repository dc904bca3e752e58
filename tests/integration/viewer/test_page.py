"""The page, used as a person would use it."""

import json
import re

import numpy as np
import pytest
from browser import start_viewer
from harness import SAMPLE, start_daemon, two_rooms
from selenium.webdriver import Keys

import sightline as sl

MARKUP = "<img src=x>"


@pytest.fixture(scope="module")
def viewer(page, daemon):
    with sl.Client(address=daemon.address) as client:
        client.upload("marked", two_rooms(names=MARKUP))
    with start_viewer(daemon, "marked") as started:
        page.open(started)
        yield started


@pytest.fixture
def west(page, viewer):
    """The probe is in the west room, and faces the door."""
    page.fill("#eye", "-5, 0, 1")
    page.fill("#forward", "1 0 0")
    page.expect("#seen", "From “west”")
    page.press("1g")
    yield page
    assert page.errors() == []


def test_a_click_on_the_door_puts_out_the_light_behind_it(west, rooms):
    seen = len(rooms.visible(sl.Camera((-5, 0, 1), (1, 0, 0))).objects)
    west.expect("#seen", f"sees {seen} of 7 objects, through 2 clusters")
    in_beam, beside = (3, -0.5, 0), (3, -3, 0)
    west.wait(lambda: np.subtract(*west.colours_at(in_beam, beside))[2] > 50)
    west.press("2")
    west.click_at((0, 0, 1))
    west.expect("#answer", f"“{MARKUP}” is shut")
    west.expect("#seen", "through 1 cluster.")
    west.wait(lambda: abs(np.subtract(*west.colours_at(in_beam, beside))).max() < 5)

    west.press("5")
    west.click_at((5, 0, 1))
    west.expect("#answer", f"“far” is not visible: the door “{MARKUP}” is shut")
    west.find("#doors input").click()
    west.expect("#answer", "“far” is visible.\nIt is in “east”.\nThe view goes “west” → “east”.")
    assert MARKUP in west.text("#doors")
    assert west.driver.execute_script("return document.images.length") == 1


def test_sight_lines_and_dropped_points(west):
    west.press("3")
    west.click_at((-4, -3, 0))
    west.click_at((-9.5, -3, 0))
    west.expect("#answer", "Blocked by “fence” (stone)\nat -8, ")
    west.press("4")
    west.click_at((3, -3, 0))
    west.expect("#answer", f", 0 on “{MARKUP}” (stone), which slopes 0°")
    assert re.search(r"ground[\d.]+ [µm]s", west.text("#times"))


def test_the_probe_is_placed_and_dragged(west):
    west.click_at((3, 2, 0))
    west.expect("#seen", "From “east”")
    eye = west.eye()
    assert eye[:2] == pytest.approx([3, 2], abs=0.2)
    west.click_at(eye, drag_to=(-4, 2, eye[2]))
    west.expect("#seen", "From “west”")


def test_keys_walk_the_probe_and_fly_the_camera(west):
    with west.holding(Keys.ARROW_UP):
        west.wait(lambda: not west.value("#eye").startswith("-5,"))
    x, y, _ = west.eye()
    assert x > -5 and y == 0

    west.find("label:has([value=fly])").click()
    before = west.place_of((0, 0, 0))
    with west.holding("d"):
        west.wait(lambda: west.place_of((0, 0, 0))[0] < before[0] - 5)
    west.find("label:has([value=orbit])").click()


def test_it_follows_an_instance(west, rooms):
    match = rooms.on("marked", instance=MARKUP)
    match.create_instance()
    west.expect("#instance", MARKUP)
    west.select("#instance", MARKUP)
    match.set_movers("add", 2**64 - 1, (3, 0, 0), boxes=(-0.5, -0.5, 0, 0.5, 0.5, 1))
    west.expect("#seen", "1 of 1 mover")
    match.set_doors(shut=0)
    west.expect("#seen", "0 of 1 mover")
    assert not west.find("#doors input").is_enabled()
    west.press("5")
    west.click_at((3, 0, 1))
    west.expect("#answer", f"mover {2**64 - 1} is not visible: the door")
    west.select("#instance", "")
    west.expect("#seen", "through 2 clusters")


def test_the_sample_through_a_reload_and_the_daemons_end(page):
    with start_daemon(SAMPLE) as daemon, start_viewer(daemon) as viewer:
        with sl.Client(address=daemon.address) as client:
            page.open(viewer)
            page.expect("#times", "billboards")
            page.fill("#eye", "0, -12, 1.7")
            page.fill("#forward", "0, 1, 0")
            page.select("#colouring", "clip")
            modes = client.clip(sl.Camera((0, -12, 1.7), (0, 1, 0))).modes
            clipped = np.count_nonzero(modes == sl.DrawMode.CLIPPED)
            page.expect("#legend", f"drawn: {len(modes) - clipped}clipped: {clipped}culled")
            assert page.errors() == []
            client.upload("sample", two_rooms())
        page.expect("#contents", "6 triangles, 2 clusters, 1 portal")
        assert page.value("#eye") == "0, -12, 1.7"
        daemon.stop()
        page.expect("#trouble", "The daemon is gone")
        with start_daemon(SAMPLE, listen=daemon.address):
            page.wait(
                lambda: page.text("#trouble") == "" and "2 clusters" not in page.text("#contents")
            )
            viewer.stop()
            page.expect("#trouble", "The viewer has stopped")


def test_a_forest_is_drawn_around_the_probe(page, tmp_path):
    np.full((1025, 1025), 7, "<u2").tofile(tmp_path / "land.r16")
    heights = np.linspace(0, 6, 1001)
    corners = "".join(f"v -2 {y} 0\nv 2 {y} 0\n" for y in heights)
    faces = "".join(f"f {i} {i + 1} {i + 3} {i + 2}\n" for i in range(1, 2000, 2))
    (tmp_path / "tree.obj").write_text(corners + faces)
    rows = [f"{x},7,{z},tree {x} {z}" for x in range(10, 1000, 20) for z in range(10, 1000, 20)]
    (tmp_path / "trees.csv").write_text("\n".join(["x,y,z,name", *rows]))
    land = {"path": "land.r16", "height_map": {"spacing": 1, "scale": 1}}
    files = [land, {"path": "tree.obj", "placements": "trees.csv"}]
    (tmp_path / "forest.json").write_text(json.dumps({"version": 1, "files": files}))
    with start_daemon(tmp_path / "forest.json") as daemon, start_viewer(daemon) as viewer:
        page.open(viewer)
        page.expect("#contents", "Only those near the probe")
        page.fill("#eye", "910, 8, 918")
        page.fill("#forward", "0, 0, -1")
        page.expect("#seen", "of 2,501 objects")
        page.press("f5")

        def names(point, name):
            page.click_at(point)
            return name in page.text("#answer")

        # Only the tree's own triangles reach into this corner of its bounds.
        page.wait(lambda: names((911.8, 7.5, 910), "“tree 910 910” is visible"))
        page.wait(lambda: names((911, 7, 914), "“land” is visible"))
        assert page.errors() == []
