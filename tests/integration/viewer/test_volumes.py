"""The page's volumes, keys and sweeps, in the example server's arena."""

import json
import re

import numpy as np
import pytest
from browser import start_viewer
from harness import ROOT, start_daemon

MARKUP = "<img src=x>"
DRY, POOL, LAVA = (12, 6, 0), (12, 15, 0), (-17, -17, 0.05)


@pytest.fixture(scope="module")
def viewer(page, tmp_path_factory):
    world = json.loads((ROOT / "examples/c/arena.json").read_text()) | {"sea_level": -2}
    world["volumes"][0]["keys"] = {"sound": MARKUP}
    path = tmp_path_factory.mktemp("arena") / "arena.json"
    path.write_text(json.dumps(world))
    with start_daemon(path) as daemon, start_viewer(daemon) as started:
        page.open(started)
        page.find("#views").click()
        yield started


@pytest.fixture
def arena(page, viewer):
    page.look_at((0, 4, 0), (0, -8, 75))
    yield page
    assert page.errors() == []


def test_liquids_are_drawn_in_their_colours_until_switched_off(arena):
    def blueness():
        return [int(colour[2]) - int(colour[0]) for colour in arena.colours_at(DRY, POOL, LAVA)]

    arena.expect("#contents", "4 volumes")
    arena.expect("#legend", "triggerwaterlava")
    dry, pool, lava = blueness()
    assert pool > dry + 40 and lava < dry - 40
    arena.find("#volumes").click()
    arena.wait(lambda: np.ptp(blueness()) < 20)
    arena.find("#volumes").click()


def test_a_click_shows_the_keys_of_a_volume_or_an_object(arena):
    arena.press("7")
    arena.click_at((-12, 0, 0.1))
    arena.expect("#answer", f"trigger “jump pad”, which leads to -5, 0, 6.\nsound: {MARKUP}")
    assert arena.driver.execute_script("return document.images.length") == 1
    arena.click_at((6, 0, 0.1))
    arena.expect("#answer", "is “lift”.\nheight: 3.9")
    arena.look_at((22, 0, 0), (5, -1, 30))
    arena.click_at((23, -5, -2))
    arena.expect("#answer", "is the water “sea”.\nIt has no keys.")


def test_a_dropped_point_tells_of_the_liquid(arena):
    arena.press("4")
    arena.click_at((12, 12, -0.3))
    arena.expect("#answer", "It is under 0.25 of the water “pool”.")


@pytest.mark.parametrize("shape", ["sphere", "capsule", "box"])
def test_a_sweep_stops_its_radius_short_of_a_wall(arena, shape):
    arena.press("6")
    arena.select("#shape", shape)
    arena.fill("#radius", "1.5")
    arena.click_at((10, -6, 0))
    arena.click_at((10, -17, 0))
    arena.expect("#answer", "Blocked by “screen”")
    stop = np.array(re.search("stops at (.*), after", arena.text("#answer"))[1].split(","), float)
    assert stop[1] == pytest.approx(-10.5, abs=0.02)
    arena.wait(lambda: np.subtract(*arena.colours_at((stop + (0.9, 0, 1)).tolist(), DRY))[0] > 30)

    arena.click_at((10, -11, 0))
    arena.click_at((15, 5, 0))
    arena.expect("#answer", "It starts inside “screen”")
    arena.fill("#radius", "0.5")
    arena.expect("#answer", "Clear, for all its length")
