"""Time-outs, lost daemons, tokens and concurrency, for both clients."""

import asyncio
import inspect
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from harness import SAMPLE, start_daemon, two_rooms

import sightline as sl

ON_DECK, ON_FLOOR = (7, -4, 2), (0, 0, 2)


@pytest.fixture(params=[sl.Client, sl.AsyncClient])
def form(request):
    """Gives a maker of clients, and what finishes one of their calls."""
    loop = asyncio.new_event_loop()
    clients = []

    def make(*arguments, **options):
        clients.append(request.param(*arguments, **options))
        return clients[-1]

    def finish(call):
        return loop.run_until_complete(call) if inspect.isawaitable(call) else call

    yield make, finish
    for client in clients:
        finish(client.close())
    loop.run_until_complete(asyncio.sleep(0))
    loop.close()


def test_a_time_out_keeps_the_connection_and_its_instance(daemon, form, request):
    make, finish = form
    match = make("rooms", instance=request.node.name, address=daemon.address)
    finish(match.create_instance())
    match.timeout = 0.05
    with daemon.paused():
        # The second is more than the sockets hold, and its reply more than the daemon queues.
        for points in [ON_DECK], np.zeros((600_000, 3)):
            with pytest.raises(TimeoutError, match="did not answer within 0.05 s"):
                finish(match.ground(points, normals=True, ids=True))
    match.timeout = 60
    assert finish(match.ground([ON_FLOOR] * 2)).heights.tolist() == [0, 0]


def test_reads_that_time_out_unsent_are_dropped_and_changes_are_bounded(form):
    make, finish = form
    with start_daemon(SAMPLE) as daemon:
        match = make(instance="match", address=daemon.address)
        finish(match.create_instance())
        match.timeout = 0.001
        points, absent = np.zeros((100_000, 3), np.float32), np.arange(1, 250_001)
        with daemon.paused():
            for _ in range(50):
                with pytest.raises(TimeoutError):
                    finish(match.ground(points))
            changes = 0
            with pytest.raises(sl.LimitError, match="is behind"):
                for changes in range(50):
                    with pytest.raises(TimeoutError):
                        finish(match.set_movers("remove", absent))
        match.timeout = 60
        stats = finish(match.stats())
        # The sockets hold a few megabytes.
        assert 0 < stats['sightline_operations_total{operation="ground"}'] < 15
        assert stats['sightline_operations_total{operation="set_movers"}'] == changes == 17
        finish(match.reset_instance())


def test_a_lost_daemon_is_an_error_and_the_next_call_connects_again(form):
    make, finish = form
    with start_daemon(SAMPLE) as first:
        client = make(address=first.address)
        match = client.on(instance="match")
        finish(match.create_instance())
    for _ in range(2):
        with pytest.raises(sl.DisconnectedError, match=first.address):
            finish(client.ping())
    with start_daemon(SAMPLE, listen=first.address):
        assert finish(client.worlds()).names == ["sample"]
        with pytest.raises(sl.NotFoundError, match="match"):
            finish(match.doors())
        finish(client.close())
        with pytest.raises(sl.DisconnectedError, match="closed"):
            finish(match.doors())


def test_a_restart_between_calls_costs_none(form):
    make, finish = form
    with start_daemon(SAMPLE) as first:
        client = make(address=first.address)
        finish(client.ping())
    with start_daemon(SAMPLE, listen=first.address):
        finish(asyncio.sleep(0.01))  # An event loop notices the end as it runs.
        assert finish(client.worlds()).names == ["sample"]


def test_a_frame_over_the_limit_has_the_daemons_reason(daemon, form):
    make, finish = form
    client = make("rooms", address=daemon.address)
    with pytest.raises(sl.LimitError, match="limit"):
        finish(client.ground(np.zeros((1_500_000, 3), np.float32)))
    assert finish(client.height(ON_DECK)) == 1.75


def test_tokens_over_a_unix_socket(form, tmp_path, monkeypatch):
    make, finish = form
    reader, admin = "r" * 16, "a" * 16
    (tmp_path / "tokens").write_text(f"read {reader}\nadmin {admin}\n")
    with start_daemon(
        "--token-file", tmp_path / "tokens", SAMPLE, listen=f"unix:{tmp_path}/s"
    ) as up:
        monkeypatch.setenv("SIGHTLINE_SERVER", up.address)
        for token in "", "w" * 16:
            with pytest.raises(sl.DeniedError, match="token"):
                finish(make(token=token).ping())
        with pytest.raises(sl.DeniedError):
            finish(make(token=reader).unload("sample"))
        monkeypatch.setenv("SIGHTLINE_TOKEN", admin + "\n")
        client = make("rooms")
        finish(client.upload("rooms", two_rooms()))
        assert finish(client.height(ON_DECK)) == 1.75
        finish(client.unload("rooms"))
        assert finish(client.worlds()).names == ["sample"]


@pytest.mark.parametrize(
    "answer, error",
    [
        (b"\x02\xff\xff", sl.ProtocolError),
        (b"\xff" * 5, sl.ProtocolError),
        (b"\xff\xff\xff\xff\x0f", sl.LimitError),
        (b"\x00", sl.ProtocolError),
        (b"\x09half", sl.DisconnectedError),
    ],
)
def test_a_server_that_is_no_daemon(form, answer, error):
    make, finish = form
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def serve():
            with listener.accept()[0] as accepted:
                accepted.recv(100)
                accepted.sendall(answer)

        thread = threading.Thread(target=serve)
        thread.start()
        with pytest.raises(error):
            finish(make(address=f"127.0.0.1:{listener.getsockname()[1]}").worlds())
        thread.join()


def test_threads_get_their_own_answers(rooms):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rooms.height, [ON_DECK, ON_FLOOR] * 100)) == [1.75, 0] * 100


def test_tasks_get_their_own_answers_though_some_are_cancelled(daemon):
    async def play():
        async with sl.AsyncClient("rooms", address=daemon.address) as client:
            await client.ping()
            with daemon.paused():
                points = [ON_DECK, ON_FLOOR, ON_FLOOR] * 100
                tasks = [asyncio.create_task(client.height(point)) for point in points]
                await asyncio.sleep(0.02)
                for task in tasks[1::3]:
                    task.cancel()
            return await asyncio.gather(*tasks[::3], *tasks[2::3])

    assert asyncio.run(play()) == [1.75] * 100 + [0] * 100
