"""The page in the sample's house, whose floors are at 0.3 and 3.3."""

import colorsys
import re

import numpy as np
import pytest
from browser import start_viewer
from harness import SAMPLE, start_daemon, two_rooms
from selenium.webdriver import ActionChains, Keys

import sightline as sl

KITCHEN_FLOOR = (-2.6, 1.5, 0.3)
HALL_FLOOR = (-0.5, 1, 0.3)
FROM_ABOVE = (0, -1, 16)
CUBE = (-0.5, -0.5, 0, 0.5, 0.5, 1)


@pytest.fixture(scope="module")
def viewer(daemon):
    with start_viewer(daemon, "sample") as started:
        yield started


def stand_in_the_hall(page):
    page.fill("#eye", "-0.5, -2, 1.9")
    page.fill("#forward", "0, 1, 0")
    if not page.find("#cutaway").is_selected():
        page.find("#cutaway").click()
    page.expect("#seen", "From “hall”")
    look_down(page)


def look_down(page):
    page.look_at((-1.5, 0, 0.3), FROM_ABOVE)


@pytest.fixture
def hall(page, viewer):
    page.open(viewer)
    stand_in_the_hall(page)
    yield page
    assert page.errors() == []


@pytest.fixture
def match(sample, request):
    client = sample.on("sample", instance=request.node.name)
    client.create_instance(lasting=True)
    return client


def follow(page, match):
    page.expect("#instance", match.instance)
    page.select("#instance", match.instance)
    count = np.count_nonzero(match.movers().ids)
    page.expect("#seen", f"of {count} mover")
    look_down(page)


def tool(page):
    return page.value("[name=tool]:checked")


def assert_tools_act_on_the_kitchen(page):
    look_down(page)
    page.press("4")
    page.click_at(KITCHEN_FLOOR)
    page.expect("#answer", "Lands at")
    assert ", 0.3 on “foundation”" in page.text("#answer")
    page.press("1")
    page.click_at(KITCHEN_FLOOR)
    page.wait(lambda: page.eye()[0] < -2)
    assert 0.3 < page.eye()[2] < 3.1


def test_the_probe_sinks_through_the_floor_and_comes_back(hall):
    hall.hold_until("PageDown", "z < -3")
    hall.hold_until("PageUp", "z > 1.2")
    assert_tools_act_on_the_kitchen(hall)


def test_a_tall_probe_stays_under_the_ceiling_of_the_floor_clicked(hall):
    hall.fill("#eye", "0, -12, 1.9")
    hall.hold_until("PageUp", "z > 4")
    hall.fill("#eye", "-0.5, -2, 1.9")
    hall.expect("#seen", "From “hall”")
    assert_tools_act_on_the_kitchen(hall)


def test_the_probe_climbs_the_stairs_however_late_the_answers(hall, daemon):
    hall.fill("#eye", "0.85, -2, 1.62")
    with daemon.paused():
        hall.hold_until("ArrowUp", "y > 2.9")
    hall.wait(lambda: hall.eye()[2] != 1.62)
    assert hall.eye()[2] == pytest.approx(3.3 + 1.32, abs=0.02)


@pytest.mark.parametrize(
    "height, flags", [(3.3, 0), (9.5, 0), (0.3, sl.ObjectFlag.HIDDEN)], ids=["up", "roof", "hidden"]
)
def test_movers_that_are_cut_away_or_hidden_are_neither_drawn_nor_clicked(
    hall, match, height, flags
):
    top, beside = (-2.3, 0.3, height + 1), (4, 0, 1.3)
    hall.find("#views").click()
    hall.press("5")
    # What lies behind the mover is left the same colour as when it is far away.
    match.set_movers("add", [7, 8], [(30, 30, 0), (30, 30, 0)], boxes=CUBE, flags=[flags, 0])
    follow(hall, match)
    hall.click_at(top)
    hall.expect("#answer", " is ")
    behind = hall.text("#answer")
    hall.press(Keys.ESCAPE)
    hall.wait(lambda: hall.text("#answer") == "")
    before = hall.colours_at(top, beside)
    match.set_movers("move", [7, 8], [(-2.3, 0.3, height), (4, 0, 0.3)])
    hall.wait(lambda: abs(hall.colours_at(beside)[0] - before[1]).max() > 20)
    assert abs(hall.colours_at(top)[0] - before[0]).max() < 5
    hall.click_at(top)
    hall.expect("#answer", " is ")
    assert hall.text("#answer") == behind


def test_a_door_that_is_cut_away_is_neither_drawn_nor_clicked(hall):
    bedroom, front = (-1.5, -2.4, 5), (0, -4, 1.5)
    hall.look_at((0, -3, 3), (8, 3, 8))
    hall.press("2")
    hall.click_at(bedroom)
    hall.click_at(front)
    hall.expect("#answer", "“front” is shut")
    assert not hall.find("#doors label:last-child input").is_selected()
    hall.find("#doors label:last-child input").click()
    hall.find("#doors input").click()

    def is_red(point):
        red, green, _ = hall.colours_at(point)[0]
        return red > 240 and green < 110

    hall.expect("#answer", "“front” is open")
    hall.wait(lambda: not is_red(front))
    assert not is_red(bedroom)


def test_an_instance_is_shown_under_its_own_worlds_name(page, viewer, match):
    page.open(viewer, f"world=rooms&instance={match.instance}")
    page.expect("#contents", "11 clusters")
    assert page.value("#world") == "sample" and page.driver.title.startswith("sample")
    assert "world=sample" in page.driver.current_url
    assert "an instance of “sample”, not of “rooms”" in page.text("#notice")


def test_a_world_that_cannot_be_loaded_shows_nothing_of_the_last(hall):
    choose = """const list = document.getElementById('world');
                list.add(new Option('gone', 'gone', true, true));
                list.dispatchEvent(new Event('change'));"""
    hall.driver.execute_script(choose)
    hall.expect("#trouble", "gone")
    assert hall.text("#contents") == hall.text("#seen") == ""
    hall.errors()


def test_an_instance_that_a_restart_took_leaves_no_results(page):
    def make_match(world):
        with sl.Client(world, address=daemon.address) as client:
            if world == "rooms":
                client.upload(world, two_rooms())
            match = client.on(world, instance="match")
            match.create_instance(lasting=True)
            match.set_movers("add", 7, (0, 2, 0.3), boxes=CUBE)
            match.set_doors(shut=0)

    with start_daemon(SAMPLE) as daemon:
        make_match("sample")
        with start_viewer(daemon, "sample", "--instance", "match") as viewer:
            page.open(viewer)
            page.expect("#seen", "of 1 mover")
            daemon.stop()
            page.expect("#trouble", "The daemon is gone")
            assert page.text("#seen") == ""
            with start_daemon(SAMPLE, listen=daemon.address):
                page.expect("#seen", "objects, through")
                assert "no instance “match”" in page.text("#notice")
                assert not page.find("#doors input").is_selected()
                make_match("sample")
                page.expect("#seen", "of 1 mover")
                assert page.text("#notice") == ""
            with start_daemon(SAMPLE, listen=daemon.address):
                make_match("rooms")
                page.expect("#contents", "2 clusters")
                page.wait(lambda: page.value("#world") == "rooms")


def test_wrong_numbers_get_a_message_and_change_nothing(hall, sample):
    hall.fill("#far", "1")
    near = sample.visible(sl.Camera((-0.5, -2, 1.9), (0, 1, 0), far=1))
    hall.expect("#seen", f"sees {len(near.objects)} of")
    seen = hall.text("#seen")
    for field, text, message in [
        ("#forward", "0,0,0", "Forward: three zeros are no direction"),
        ("#forward", "1x,2y,3z", "Forward: “1x” is not a number"),
        ("#eye", "1x,2y,3z", "Eye: “1x” is not a number"),
        ("#eye", "1,2,", "Eye: give three numbers"),
        ("#eye", "1,2,1e20", "Eye: 1e20 is beyond"),
        ("#far", "-5", "Far: give a number above 0"),
        ("#far", "1e-60", "Far: give a number above 0"),
        ("#lod-base", "0x10", "LOD base: “0x10” is not a number"),
    ]:
        hall.fill(field, text)
        assert message in hall.text("aside")
        assert hall.value(field) == text
    hall.press("4")
    hall.click_at(HALL_FLOOR)
    hall.expect("#answer", "Lands at")
    assert hall.text("#seen") == seen
    for field in "#eye", "#forward", "#far", "#lod-base":
        hall.find(field).send_keys(Keys.ESCAPE)
    assert hall.text("#field-errors") == ""
    assert (hall.eye(), hall.value("#far")) == ([-0.5, -2, 1.9], "1")


def test_shortcuts_work_after_a_field_was_used(hall):
    def point_at(selector):
        ActionChains(hall.driver, duration=0).move_to_element(hall.find(selector)).perform()

    hall.type_into("#far", "25", Keys.ENTER)
    hall.press("3")
    assert (hall.value("#far"), tool(hall)) == ("25", "sight")

    hall.type_into("#far", "26")
    point_at("#canvas")
    hall.press("4")
    assert (hall.value("#far"), tool(hall)) == ("26", "ground")

    before = hall.place_of((0, 0, 0))
    hall.type_into("#eye", "0, 1, 2", "g")
    assert hall.eye() == [0, 1, 2] and hall.place_of((0, 0, 0)) != before

    hall.find("#fov").click()
    angle = hall.value("#fov")
    hall.press("2" + Keys.ARROW_UP)
    assert (hall.value("#fov"), tool(hall)) == (angle, "door")

    # A pointer that is moved out of the way before typing leaves the keys to the field.
    hall.find("#far").click()
    point_at("#canvas")
    hall.press(Keys.END + "1")
    assert (hall.value("#far"), tool(hall)) == ("261", "door")


def test_a_sight_line_gives_its_ends(hall):
    hall.press("3")
    hall.click_at(KITCHEN_FLOOR)
    hall.click_at(HALL_FLOOR)
    hall.expect("#answer", "Blocked by “lower inner walls”")
    ends = re.match(r"From (.*) to (.*)\.\n", hall.text("#answer")).groups()
    ends = np.array([end.split(",") for end in ends], float)
    assert np.allclose(ends[:, :2], [KITCHEN_FLOOR[:2], HALL_FLOOR[:2]], atol=0.1)
    hall.wait(lambda: np.min(hall.colours_at(*ends.tolist())) > 200)


@pytest.mark.parametrize("key", "345")
def test_choosing_an_instance_keeps_the_answer(hall, match, key):
    match.set_movers("add", 7, (30, 30, 0), boxes=CUBE)
    hall.press(key)
    hall.click_at(KITCHEN_FLOOR)
    hall.click_at(HALL_FLOOR)
    hall.expect("#answer", {"3": "Blocked", "4": "Lands at -0.", "5": "is visible"}[key])
    answer = hall.text("#answer")
    follow(hall, match)
    assert hall.text("#answer") == answer


def test_a_lit_object_keeps_the_colour_of_its_kind(hall, match):
    def hue(colour):
        return 360 * colorsys.rgb_to_hsv(*colour)[0]

    script = """return Array.from(document.querySelectorAll('#legend li'),
                                  (item) => [item.textContent, item.firstChild.style.background])"""
    match.set_movers("add", 7, (-0.6, 1.5, 0.3), boxes=CUBE)
    follow(hall, match)
    legend = {
        name: hue(map(int, re.findall(r"\d+", colour)))
        for name, colour in hall.driver.execute_script(script)
    }
    coat_stand, mover = (-0.7, 3.5, 2.1), (-0.6, 1.5, 1.3)
    hall.wait(lambda: hall.colours_at(coat_stand)[0][0] > 250)
    for colour, kind in zip(hall.colours_at(coat_stand, mover), ["seen", "seen marker"]):
        distances = {name: abs(hue(colour) - legend[name]) for name in ("seen", "seen marker")}
        other = max(distances, key=distances.get)
        assert other != kind and distances[other] > 30


def test_explain_says_when_the_eye_is_in_no_cluster(page, viewer, sample):
    sample.upload("roofless", two_rooms())
    page.open(viewer, "world=roofless")
    page.fill("#eye", "-5, 0, 3.5")
    page.fill("#forward", "1, 0, 0")
    page.press("5g")
    page.click_at((5, 0, 1))
    page.expect("#answer", "“far” is not visible: the eye is in no cluster")


def test_a_players_set_is_shown_live_and_left_alone(hall, match):
    def is_sent(point):
        red, green, _ = hall.colours_at(point)[0]
        return green > red

    eye, kitchen, upstairs = (-0.5, -2, 1.9), (-4, 2, 0.3), (4, 0, 3.3)
    match.set_movers("add", [7, 8], [HALL_FLOOR, upstairs], boxes=CUBE, meshes=[sl.SPHERE, sl.NONE])
    assert match.interest(2**63 + 1, eye, teams=4).entered[0].tolist() == [7]
    follow(hall, match)
    hall.expect("#player", str(2**63 + 1))
    hall.select("#player", str(2**63 + 1))
    hall.expect("#told", f"Player {2**63 + 1}, of team 4, is told about 1 of 2 movers")
    hall.wait(lambda: is_sent((-0.5, 1, 0.8)) and not is_sent((4, 0, 3.8)))

    match.set_movers("move", 8, kitchen, teams=4)
    assert match.interest(2**63 + 1, eye, teams=4).entered[0].tolist() == [8]
    hall.expect("#told", "2 of 2 movers")
    hall.wait(lambda: is_sent((-4, 2, 0.8)))
    match.interest([], [], forgotten=2**63 + 1)
    hall.expect("#told", "has left")
