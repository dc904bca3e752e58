"""A daemon's log, its default limits, its memory, and odd names and messages."""

import fcntl
import json
import os
import re
import shutil
import socket
import subprocess
import time
import unicodedata
import urllib.request

import numpy as np
import pytest
from harness import PROGRAMS, SAMPLE, Server, start_daemon, two_rooms

import sightline as sl
from sightline import _frames

DAEMON = PROGRAMS / "sightlined"
LISTENING = r"listening on (\S+)\s"
plain_build = pytest.mark.skipif(
    re.search(rb"__[at]san_init", DAEMON.read_bytes()) is not None,
    reason="a sanitizer has its own allocator",
)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def unread():
    """A daemon whose log is a small pipe, read only as far as its address."""
    command = [DAEMON, "--listen", "127.0.0.1:0", "--max-name-size", "4K", "--slow", "1h", SAMPLE]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(LISTENING, line) for line in process.stderr)))
            fcntl.fcntl(process.stderr, fcntl.F_SETPIPE_SZ, 4096)
            with sl.Client(address=address[1], timeout=60) as client:
                yield process, client
        finally:
            process.kill()


def upload_loudly(client, count):
    """Each upload logs a line of about 8 KB."""
    scene = two_rooms()
    for _ in range(count):
        client.upload("\a" * 1900, scene)


def test_an_unread_log_holds_up_neither_serving_nor_stopping(unread):
    process, client = unread
    upload_loudly(client, 20)
    process.terminate()
    assert process.wait(60) == 0


def test_the_log_accounts_for_every_line_that_it_dropped(unread):
    process, client = unread
    upload_loudly(client, 400)
    logged = 0
    for line in process.stderr:
        if dropped := re.search(r"not being read: (\d+)", line):
            break
        logged += "uploaded world" in line
    assert int(dropped[1]) == 400 - logged > 0


def test_what_the_reader_prints_goes_through_the_log(tmp_path):
    (reader,) = PROGRAMS.parent.glob("lib*/**/sightline-reader")
    noisy = tmp_path / reader.relative_to(PROGRAMS.parent)
    noisy.parent.mkdir(parents=True)
    noisy.write_text(f"#!/bin/sh\nseq -f %099g 1000\nprintf '\\033!' >&2\nexec '{reader}' \"$1\"\n")
    noisy.chmod(0o755)
    (tmp_path / "bin").mkdir()
    command = [shutil.copy(DAEMON, tmp_path / "bin"), "--listen", "127.0.0.1:0", SAMPLE]
    with Server([*command, "--log-format", "json"], LISTENING) as daemon:
        messages = [json.loads(line)["message"] for line in daemon.output().splitlines()]
    said = [each.split(" says: ")[1] for each in messages if " says: " in each]
    assert said == [f"{number:099}" for number in range(1, 1001)] + ["\\x1b!"]


def defaults_under(*wrapper, options=()):
    """Gives the threads, and the MiB for worlds, instances, buffers and the reader."""
    command = [*wrapper, DAEMON, "--listen", "127.0.0.1:0", *options, SAMPLE]
    with Server(command, LISTENING) as daemon:
        log = daemon.output()
    memory = re.findall(r"\d+", re.search("memory limits in MiB: .*", log)[0])
    return int(re.search(r"threads: (\d+)", log)[1]), [int(each) for each in memory]


@plain_build
@pytest.mark.parametrize("resource", ["--data", "--as"])
def test_defaults_follow_affinity_and_resource_limits(resource):
    wrapper = ["taskset", "-c", str(min(os.sched_getaffinity(0))), "prlimit", f"{resource}={2**30}"]
    assert defaults_under(*wrapper) == (1, [384, 128, 128, 384])
    options = ["--max-world-memory", "8G", "--threads", "2"]
    assert defaults_under(*wrapper, options=options) == (2, [8192, 128, 128, 384])


@pytest.mark.parametrize(
    "groups, files",
    [
        ("0::/", {"memory.max": 2**30, "cpu.max": "50000 100000"}),
        (
            "0::/pod/box",
            {
                "pod/memory.max": 2**30,
                "pod/cpu.max": "100000 100000",
                "pod/box/memory.max": "max",
                "pod/box/cpu.max": "max 100000",
            },
        ),
        (
            "4:memory:/docker/unseen\n3:cpu,cpuacct:/docker/unseen",
            {
                "memory/memory.limit_in_bytes": 2**30,
                "cpu,cpuacct/cpu.cfs_quota_us": 100000,
                "cpu,cpuacct/cpu.cfs_period_us": 100000,
            },
        ),
    ],
)
def test_defaults_follow_control_groups(groups, files, tmp_path):
    """Plain files stand in for the kernel's, in a mount namespace of the daemon's own."""
    if subprocess.run(["unshare", "-Urm", "true"]).returncode != 0:
        pytest.skip("namespaces are not allowed")
    for name, value in {**files, "groups": groups}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{value}\n")
    script = 'mount -B "$0" /sys/fs/cgroup && mount -B "$0/groups" /proc/$$/cgroup && exec "$@"'
    assert defaults_under("unshare", "-Urm", "sh", "-c", script, tmp_path) == (
        1,
        [384, 128, 128, 384],
    )


def statistic(client, name):
    stats = client.stats()
    return stats[f"sightline_{name}"]


def start_of_match():
    frame = sl.Batch()
    frame.create_instance()
    positions = np.random.default_rng(1).uniform(-20, 20, (200, 3))
    frame.set_movers("add", range(1, 201), positions, boxes=(0, 0, 0, 1, 1, 1))
    return frame


def test_instances_that_end_together_do_not_get_a_thread_each():
    frame = start_of_match()
    with start_daemon(SAMPLE) as daemon, sl.Client(address=daemon.address) as client:
        tasks = f"/proc/{daemon.process.pid}/task"
        with sl.Client(address=daemon.address) as host:
            for number in range(300):
                host.on(instance=str(number)).send(frame)
            before = len(os.listdir(tasks))
        wait_until(lambda: statistic(client, "instances") == 0)
        assert len(os.listdir(tasks)) < before + 16


@plain_build
def test_memory_is_returned_when_instances_end():
    frame = start_of_match()
    with start_daemon(SAMPLE) as daemon, sl.Client(address=daemon.address) as client:
        before = statistic(client, "resident_memory_bytes")
        with sl.Client(address=daemon.address) as host:
            for number in range(600):
                # A few outlast the rest, and pin the top of the heap.
                (client if number % 100 == 99 else host).on(instance=str(number)).send(frame)
            assert statistic(client, "resident_memory_bytes") > before + (32 << 20)
        wait_until(lambda: statistic(client, "resident_memory_bytes") < before + (8 << 20))
        assert statistic(client, "instances") == 6


def controls(text):
    return {each for each in text if unicodedata.category(each) in ("Cc", "Cf", "Zl")} - {"\n"}


def test_names_stay_text_in_metrics_the_log_and_the_command():
    odd = "a\x1b[2J\t\r\x7f\x9b\u202e\u2028"
    with start_daemon("--metrics", "127.0.0.1:0", SAMPLE) as daemon:
        with sl.Client(address=daemon.address) as client:
            for name in odd, "\x1b", "\\x1b":
                client.upload(name, two_rooms(odd))
            client.on(odd, instance=odd).create_instance(lasting=True)
        monitor = re.search(r"metrics on (\S+)", daemon.output())[1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        metrics = direct.open(f"http://{monitor}/metrics").read().decode()
        assert re.findall(r'{world="(.*)"}', metrics) == [
            "sample",
            r"a\\x1b[2J\\x09\\x0d\\x7f\\x9b\\u202e\\u2028",
            r"\\x1b",
            r"\\x5cx1b",
        ]
        commands = ["worlds"], ["instances"], ["stats"], ["doors", odd], ["ping", odd + "?"]
        for words in commands:
            for form in "table", "csv", "json":
                command = [PROGRAMS / "sightline", "--server", daemon.address, *words]
                ended = subprocess.run([*command, "--format", form], capture_output=True)
                printed = (ended.stdout + ended.stderr).decode()
                assert "[2J" in printed and not controls(printed), printed
        wait_until(lambda: daemon.output().count("uploaded world") == 3)
        assert not controls(daemon.output())


def test_an_operation_in_two_parts_is_refused(daemon):
    def field(number, body):
        return bytes([number << 3 | 2, len(body)]) + body

    shut = field(6, field(2, b"gate"))
    line = field(2, np.float32([-1, 0, 1]).tobytes()) + field(3, np.float32([1, 0, 1]).tobytes())

    def ask(operation):
        request = field(2, b"rooms") + field(4, operation)
        host, port = daemon.address.split(":")
        with socket.create_connection((host, port), 60) as link:
            link.sendall(bytes([len(request)]) + request)
            link.shutdown(socket.SHUT_WR)
            return _frames.take_reply(bytearray(link.makefile("rb").read()), daemon.address)

    assert ask(field(2, shut + line)).results[0].sight.statuses == bytes([sl.SightStatus.BLOCKED])
    for operation in field(2, shut) + field(2, line), field(2, shut + line + shut):
        with pytest.raises(sl.ProtocolError, match="twice; send each in one part"):
            ask(operation)


@pytest.mark.parametrize("limit", ["200", "1000", "3000"])
def test_stats_that_pass_the_limit_on_replies_name_it(limit):
    with start_daemon("--max-reply-size", limit, SAMPLE) as daemon:
        with sl.Client(address=daemon.address) as client:
            with pytest.raises(sl.LimitError, match=f"limit on reply size, {limit} bytes"):
                client.stats()
