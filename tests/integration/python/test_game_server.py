"""The example server in C. What its log tells is checked against the arena."""

import math
import re
import subprocess
from collections import namedtuple
from itertools import pairwise

import numpy as np
import pytest
from harness import PROGRAMS, ROOT, start_daemon

import sightline

Event = namedtuple("Event", "time bot feet what")
LINE = re.compile(r" *([\d.]+) s: bot (\d+) at (\S+) (.*)")
ROUNDING = 0.02  # The log has two decimals.


@pytest.fixture(scope="module")
def arena():
    with start_daemon(ROOT / "examples/c/arena.json") as daemon:
        with sightline.Client("arena", address=daemon.address) as client:
            yield daemon, client


@pytest.fixture(scope="module")
def events(arena):
    log = subprocess.check_output([PROGRAMS / "game_server", arena[0].address], text=True)
    rows = [LINE.fullmatch(line).groups() for line in log.splitlines()]
    return [
        Event(float(time), int(bot), np.array(feet.split(","), float), what)
        for time, bot, feet, what in rows
    ]


def named(events, start):
    return [event for event in events if event.what.startswith(start)]


def sequels(events, start):
    """Pairs of such an event and the same bot's next one, apart from shots."""
    by_bot = sorted((each for each in events if "hits" not in each.what), key=lambda each: each.bot)
    return [(a, b) for a, b in pairwise(by_bot) if a.bot == b.bot and a.what.startswith(start)]


def lift_rise(seconds):
    return 3.9 * min(max(0.5 - 0.7 * math.cos(seconds), 0), 1)


def test_sixteen_bots_spawn_apart_and_never_enter_a_wall(arena, events):
    first = named(events, "spawns")[:16]
    assert [event.bot for event in first] == list(range(16))
    assert np.ptp([event.feet for event in first], axis=0)[:2].min() > 20
    feet = np.array([event.feet for event in events]) + (0, 0, ROUNDING)
    fits = arena[1].sweep(feet, feet, radius=0.4 - ROUNDING, height=1.7)
    assert (fits.statuses == sightline.SweepStatus.CLEAR).all()
    assert np.abs(feet[:, :2]).max() < 20


def test_they_run_and_jump(events):
    runs = [(a, b) for a, b in sequels(events, "stands on the floor") if b.what == "jumps"]
    speeds = [math.dist(a.feet, b.feet) / (b.time - a.time) for a, b in runs if b.time > a.time + 1]
    assert 5.5 < max(speeds) < 6.2
    # At 7 m/s against 20 m/s², a jump on the level takes 0.7 s.
    level = [(a, b) for a, b in sequels(events, "jumps") if a.feet[2] == b.feet[2] == 0]
    flights = [b.time - a.time for a, b in level if b.what == "stands on the floor"]
    assert len(flights) > 20 and np.median(flights) == pytest.approx(0.7, abs=0.03)


def test_the_lift_carries_them_up(events):
    rides = [(a, b) for a, b in sequels(events, "rides") if b.what == a.what]
    rises = [b.feet[2] - a.feet[2] for a, b in rides]
    assert sum(rise > 2 for rise in rises) >= 3
    for event in named(events, "rides"):
        assert event.feet[2] <= 0.1 + lift_rise(event.time) + ROUNDING
        assert event.feet[2] >= 0.1 + lift_rise(event.time) - 0.4  # On its very edge.


def test_the_jump_pad_throws_them_onto_the_tower(events):
    throws = [(a, b) for a, b in sequels(events, "is thrown") if b.what.startswith("stands")]
    assert len(throws) >= 3
    for start, landing in throws:
        assert np.abs(start.feet[:2] - (-12, 0)).max() < 1.5
        assert (landing.what, landing.feet[2]) == ("stands on the tower", 4)


def test_they_shoot_each_other_and_die_of_it_or_of_lava(events):
    health, deaths = {}, {"shot": 0, "burnt": 0}
    for event in events:
        if event.what.startswith("hits"):
            victim = int(event.what.split()[-1])
            assert victim != event.bot
            health[victim] -= 1
            deaths["shot"] += health[victim] == 0
        elif event.what.startswith("burns"):
            assert event.feet[:2].max() < -13.5
            health[event.bot] = 0
            deaths["burnt"] += 1
        elif event.what == "spawns":
            assert health.get(event.bot, 0) <= 0
            health[event.bot] = 10
    assert min(deaths.values()) >= 3 and min(health.values()) > 0


def test_each_is_told_of_all_that_it_sees_and_not_of_everyone(arena, events):
    last = named(events, "is told")
    told = np.array([np.isin(range(16), list(map(int, each.what.split()[4:]))) for each in last])
    match = arena[1].on(instance="replay")
    match.create_instance()
    lift = match.describe().objects.names.index("lift")
    match.set_movers("move", objects=lift, positions=(0, 0, lift_rise(30)))
    eyes = np.array([each.feet for each in last]) + (0, 0, 1.6)
    sees = match.sight(np.repeat(eyes, 16, axis=0), np.tile(eyes, (16, 1))).clear.reshape(16, 16)
    assert told[sees].all() and sees.sum() > 32 and (~told).sum() > 32


def test_a_tick_is_one_request(arena):
    def requests():
        return arena[1].stats()["sightline_requests_total"]

    before = requests()
    subprocess.check_output([PROGRAMS / "game_server", arena[0].address])
    assert requests() - before == 30 * 64 + 2 + 1  # With two to set up, and one for the figure.
