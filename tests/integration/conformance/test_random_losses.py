"""Through a seeded run of losses, the changes that are read add up to the daemon's sets."""

import random

import pytest
from drivers import Failure
from harness import SAMPLE, start_daemon
from relay import Relay

MOVERS = list(range(100, 130))
EYES = [0, -12, 1.7, 0, 2, 1.9, 9, 9, 2]


def test_the_sets_stay_right(driver):
    chance = random.Random(3)
    held = [set(), set(), set()]
    change_count = 0

    def send(batch, *operations):
        driver.send(batch, operations, instance="match", timeout_ms=60000)

    def send_tick(batch):
        places = [chance.uniform(*axis) for _ in MOVERS for axis in [(-12, 12), (-12, 12), (1, 2)]]
        send(batch,
             ("set_movers", {"action": 0, "ids": MOVERS, "positions": places}),
             ("interest", {"viewers": [1, 2, 3], "eyes": EYES, "range": 12}),
             ("viewers", {"sets": [1, 2, 3]}))

    def read_tick(batch):
        nonlocal change_count
        driver.wait(batch)
        changes = driver.read(batch, 1, "interest")
        for ids, entered, left in zip(held, changes["entered"], changes["left"], strict=True):
            assert entered == sorted(set(entered) - ids) and left == sorted(set(left) & ids)
            ids.symmetric_difference_update(entered + left)
            change_count += len(entered + left)
        assert [*map(sorted, held)] == driver.read(batch, 2, "viewers")["movers"]

    with start_daemon(SAMPLE) as daemon, Relay(daemon.address) as relay:
        driver.connect(address=relay.address)
        send(0, ("create_instance", {"lasting": True}))
        driver.wait(0)
        losses = ["none", "none", "unread", "pipelined", "lose_reply", "take_request"] * 6
        for loss in chance.sample(losses, len(losses)) + ["none"]:
            if hasattr(relay, loss):
                getattr(relay, loss)()
                send_tick(0)
                with pytest.raises(Failure, match="Disconnected"):
                    driver.wait(0)
            elif loss == "unread":
                send_tick(0)
                driver.wait(0)
            else:
                batches = range(3 if loss == "pipelined" else 1)
                for action in send_tick, read_tick:
                    for batch in batches:
                        action(batch)
    assert change_count > 200
