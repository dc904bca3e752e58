"""Times every operation in-process, and through the C client, Python and the command."""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from cases import BODY, CASES, UNTIMED, Array, Case, Items

import sightline as sl
from sightline import _frames, _schema

INSTANCE = "survey"  # As in timer.c.
ABOUT_THE_DAEMON = ("worlds", "instances", "stats")
BUDGET_SECONDS = 0.02
random = np.random.default_rng(1)


def standing_places(client: sl.Client) -> Array:
    least, most = client.describe().bounds.reshape(2, 3)
    points = random.uniform(least, most, (200_000, 3)).astype(np.float32)
    floors = client.ground(points, max_slope_degrees=45)
    points[:, 2] = floors.heights
    fitting = client.snap(points[floors.found][:20_000], distance=1, **BODY)
    return np.asarray(fitting.points[fitting.found])


def draw(places: Array, count: int) -> Items:
    feet, others = places[random.integers(len(places), size=(2, count))]
    angles = random.uniform(0, 2 * np.pi, count)
    steps = 5 * np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1).astype(np.float32)
    lift = np.array([0, 0, 50], np.float32)
    ids = np.arange(count, dtype=np.uint64)
    return Items(ids, feet, feet + lift, others + lift, steps, places[0])


def median_seconds(call: Callable[[], Any], least_calls: int) -> float:
    times: list[float] = []
    while len(times) < least_calls or sum(times) < BUDGET_SECONDS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median_low(times)


def time_in_c(timer: "subprocess.Popen[bytes]", case: Case, variants: list[Items]) -> list[float]:
    batch = sl.Batch()
    for items in variants:
        case.ask(batch, items)
    assert timer.stdin and timer.stdout
    timer.stdin.write(b"".join(_frames.request(batch._begin())))
    timer.stdin.flush()
    in_process, client = timer.stdout.readline().split()
    return [float(in_process) / 1e9, float(client) / 1e9]


def time_command(program: Path, folder: Path, case: Case, items: Items) -> float:
    assert case.command
    points = {"center": items.center, "eye": items.eyes[0], "forward": items.steps[0]}
    words = {key: ",".join(map(str, point)) for key, point in points.items()}
    name, *options = case.command.format(**words, count=len(items)).split()
    command: list[str | Path] = [program, name, *options]
    if name not in ABOUT_THE_DAEMON:
        command += ["level"] + ["--instance", INSTANCE] * (name not in ("describe", "tfrags"))
    if case.rows:
        table = np.column_stack(case.rows(items))
        line = ",".join(["%.7g"] * table.shape[1]) + "\n"
        (folder / "rows").write_text(line * len(table) % tuple(table.ravel().tolist()))
        command.append(folder / "rows")

    def run() -> None:
        ended = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert ended.returncode == 0, ended.stderr

    return median_seconds(run, 1)


def survey(programs: Path, level: Path, cases: list[Case], folder: Path) -> None:
    world = folder / "level.json"
    world.write_text(json.dumps({"version": 1, "files": [{"path": str(level.resolve())}],
                                 "billboards": [{"name": "puffs", "members": []}]}))
    address = os.environ["SIGHTLINE_SERVER"] = f"unix:{folder}/socket"
    serve = [f"{programs}/sightlined", "--threads=1", "--log-level=error", "--listen", address]
    pipe = subprocess.PIPE
    client = sl.Client(instance=INSTANCE)
    with subprocess.Popen([*serve, world], stderr=pipe) as daemon, client:
        try:
            assert daemon.stderr and b"listening" in daemon.stderr.readline()
            client.create_instance()
            places = standing_places(client)
            print(f"{level.name}: {client.describe().triangle_count} triangles; µs a call")
            print(f"{'':20}{'items':>8}{'in-process':>12}{'C':>12}{'Python':>12}{'command':>12}")
            command = [f"{programs}/sightline-survey-timer", str(world), address]
            with subprocess.Popen(command, stdin=pipe, stdout=pipe) as timer:
                for case in cases:
                    for count in sorted({min(count, case.most) for count in (1, 100, 100_000)}):
                        variants = [draw(places, count) for _ in range(64 if count <= 100 else 2)]
                        times = time_in_c(timer, case, variants)
                        turns = itertools.cycle(variants)
                        times.append(median_seconds(lambda: case.ask(client, next(turns)), 2))
                        if case.command:
                            times.append(
                                time_command(programs / "sightline", folder, case, next(turns)))
                        cells = "".join(f"{1e6 * each:12,.1f}" for each in times)
                        print(f"{case.name:20}{count:8,}{cells}", flush=True)
        finally:
            daemon.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of sightlined")
    parser.add_argument("levels", type=Path, nargs="+")
    parser.add_argument("--cases", default="", help="a pattern for their names")
    arguments = parser.parse_args()
    operations = set(_schema.messages["Operation"].DESCRIPTOR.fields_by_name)
    if missing := operations - UNTIMED - {case.name.split(",")[0] for case in CASES}:
        print("the survey has no case for", *sorted(missing), file=sys.stderr)
    cases = [case for case in CASES if re.search(arguments.cases, case.name)]
    for level in arguments.levels:
        with tempfile.TemporaryDirectory(prefix="sightline-survey-") as folder:
            survey(arguments.programs, level, cases, Path(folder))


if __name__ == "__main__":
    main()
