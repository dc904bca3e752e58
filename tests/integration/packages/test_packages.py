"""What the conformance suite cannot say about the TypeScript and C# packages."""

import os
import subprocess

import pytest
from harness import SAMPLE, start_daemon
from packages import INSTALLED, csharp_tests

runtimes = pytest.mark.parametrize("runtime", ["mono", "dotnet"])


@pytest.fixture(scope="module")
def run():
    with start_daemon(SAMPLE) as daemon:
        def run(*command, cwd=None, **environment):
            environment = os.environ | environment | {"SIGHTLINE_SERVER": daemon.address}
            done = subprocess.run(
                command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        yield run


def test_typescripts_habits(run):
    assert "# fail 0" in run("node", "--test", "--test-reporter=tap", INSTALLED / "habits.test.mjs")


@runtimes
def test_csharps_habits(run, runtime):
    assert run(*csharp_tests(runtime), "habits") == "passed\n"


@runtimes
def test_a_steady_tick_allocates_nothing(run, runtime):
    # .NET would otherwise keep trying other numbers of threads for its pool.
    settings = {"MONO_GC_PARAMS": "nursery-size=16k", "DOTNET_HillClimbing_Disable": "1"}
    lines = run(*csharp_tests(runtime), "allocations", **settings)
    print(lines)
    rows = [line.split() for line in lines.splitlines()]
    tick_bytes = {name: int(size) for name, size, _ in rows}
    assert all(int(change_count) > 1000 for _, _, change_count in rows)
    assert tick_bytes["control"] > 0
    assert tick_bytes["call"] == tick_bytes["pipelined"] == 0
    # Mono itself allocates to resume an async method on another thread.
    assert tick_bytes["await"] == 0 or runtime == "mono"
