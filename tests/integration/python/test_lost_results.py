"""Whatever happens to a result, applying those that are read gives the set that the daemon sees."""

import asyncio
import random
import select
import socket
import threading

import numpy as np
import pytest
from harness import SAMPLE, start_daemon, two_rooms
from test_connections import form  # noqa: F401

import sightline as sl

VIEWERS = [7, 8, 9]
EYES = np.float32([(-5, 0, 1), (5, 0, 1), (-1, 4, 1)])
MOVERS = range(100, 140)
BOX = (0, 0, 0, 0.1, 0.1, 0.1)


@pytest.fixture(scope="module")
def small_replies():
    with start_daemon("--max-reply-size", "8K", SAMPLE) as started:
        with sl.Client(address=started.address) as client:
            client.upload("rooms", two_rooms())
        yield started


class Relay:
    """Passes bytes to and from a daemon, and cuts a connection when it is told to."""

    def __init__(self, address):
        host, port = address.split(":")
        self.target = host, int(port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.cut = None  # "request" holds the next one back, and "reply" drops the next reply.
        self.held = []
        threading.Thread(target=self.run, daemon=True).start()

    def run(self):
        while True:
            with self.listener.accept()[0] as near, socket.create_connection(self.target) as far:
                while self.pass_on(near, far):
                    pass

    def pass_on(self, near, far):
        source = select.select([near, far], [], [])[0][0]
        data = source.recv(1 << 20)
        if self.cut == ("request" if source is near else "reply"):
            self.held += [data] if source is near else []
            self.cut = None
            return False
        (far if source is near else near).sendall(data)
        return bool(data)

    def deliver_held(self):
        while self.held:
            with socket.create_connection(self.target) as far:
                far.sendall(self.held.pop())
                assert far.recv(1 << 20)


class Watching:
    @staticmethod
    def ask(batch, eyes, **options):
        return batch.watch(VIEWERS, sl.AllRoundCamera(eyes), **options)

    @staticmethod
    def changes(result, index):
        return [
            {*lists.objects[index].tolist(), *lists.movers[index].tolist()}
            for lists in (result.entered.seen, result.left)
        ]

    @staticmethod
    def truth(batch):
        views = batch.views(sl.AllRoundCamera(EYES))
        return lambda index: {
            *views.result.seen.objects[index].tolist(),
            *views.result.seen.movers[index].tolist(),
        }


class Interested:
    @staticmethod
    def ask(batch, eyes, **options):
        return batch.interest(VIEWERS, eyes, range=8, **options)

    @staticmethod
    def changes(result, index):
        return [set(result.entered[index].tolist()), set(result.left[index].tolist())]

    @staticmethod
    def truth(batch):
        others = batch.interest(np.add(VIEWERS, 10), EYES, range=8, whole=True)
        return lambda index: set(others.result.entered[index].tolist())


@pytest.fixture(params=[Watching, Interested])
def operation(request):
    return request.param


class Game:
    """Its sets come from nothing but the results that it reads."""

    def __init__(self, operation):
        self.operation = operation
        self.random = random.Random(1)
        self.sets = [set() for _ in VIEWERS]
        self.change_count = 0

    def start(self):
        batch = sl.Batch()
        batch.create_instance(lasting=True)
        batch.set_movers("add", MOVERS, (0, 0, 1), boxes=BOX)
        return batch

    def tick(self, *, too_large=False, blind=False):
        """Gives a batch, and what reads its result."""
        batch = sl.Batch()
        batch.set_doors(**{self.random.choice(["shut", "open"]): "gate"})
        places = [(self.random.uniform(-7, 9), self.random.uniform(-4, 4), 1) for _ in MOVERS]
        batch.set_movers("move", MOVERS, places)
        eyes = EYES.copy()
        eyes[0, 0] = np.nan if blind else eyes[0, 0]
        if too_large:
            batch.sight(np.zeros((8090, 3)), np.zeros((8090, 3)))
        asked = self.operation.ask(batch, eyes)
        truth = self.operation.truth(batch)

        def read():
            for index, held in enumerate(self.sets):
                entered, left = self.operation.changes(asked.result, index)
                assert not entered & held and left <= held
                held ^= entered | left
                self.change_count += len(entered | left)
                assert not entered | left if blind and index == 0 else held == truth(index)

        return batch, read, asked


def test_no_kind_of_loss_spoils_the_sets(small_replies, form, operation, request):  # noqa: F811
    make, finish = form
    relay = Relay(small_replies.address)
    match = make("rooms", instance=request.node.name, address=relay.address, timeout=60)
    game = Game(operation)
    finish(match.send(game.start()))
    losses = ["none", "none", "blind", "unread", "late", "size", "request", "reply"] * 12
    game.random.shuffle(losses)
    for loss in losses + ["none"]:
        batch, read, asked = game.tick(too_large=loss == "size", blind=loss == "blind")
        if loss == "late":
            match.timeout = 0.005
            with small_replies.paused(), pytest.raises(TimeoutError):
                finish(match.send(batch))
            match.timeout = 60
            finish(match.ping())
        elif loss in ("request", "reply"):
            finish(match.ping())
            relay.cut = loss
            with pytest.raises(sl.DisconnectedError):
                finish(match.send(batch))
        elif loss == "size":
            finish(match.send(batch, check=False))
            assert "reply size" in str(asked.error)
        else:
            finish(match.send(batch))
        if loss in ("none", "blind"):
            read()
            relay.deliver_held()
    assert game.change_count > 200


def test_pipelined_calls_are_right_though_earlier_ones_fail(small_replies, operation, request):
    async def play():
        address = small_replies.address
        async with sl.AsyncClient("rooms", instance=request.node.name, address=address) as match:
            game = Game(operation)
            await match.send(game.start())
            for _ in range(5):
                ticks = [game.tick(too_large=index == 3) for index in range(5)]
                with small_replies.paused():
                    calls = [match.send(batch, check=False) for batch, _, _ in ticks]
                    tasks = [asyncio.create_task(call) for call in calls]
                    await asyncio.sleep(0.01)
                    tasks[1].cancel()
                for index in 0, 2, 4:
                    await tasks[index]
                    ticks[index][1]()

    asyncio.run(play())


def test_forgetting_after_a_loss_still_starts_from_nothing(match, operation):
    match.set_movers("add", MOVERS, (-4, 0, 1), boxes=BOX)
    first = operation.changes(operation.ask(match, EYES), 0)
    assert set(MOVERS) <= first[0]
    unread = sl.Batch()
    operation.ask(unread, EYES)
    match.send(unread)
    assert operation.changes(operation.ask(match, EYES, forgotten=VIEWERS), 0) == first
    assert operation.changes(operation.ask(match, EYES, whole=True), 0) == first
    assert operation.changes(operation.ask(match, EYES), 0) == [set(), set()]
