"""What the conformance suite cannot say about the TypeScript and C# packages."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, SAMPLE, start_daemon
from packages import DOTNET, INSTALLED, csharp_tests, require_dotnet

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


@pytest.mark.parametrize("kind", ["Object", "Cluster", "Portal"])
def test_the_generator_lists_every_flag(run, kind):
    header = (ROOT / "core/include/sightline/description.h").read_text()
    bits = re.findall(rf"SL_{kind.upper()}_(\w+) = 1 << (\d+)", header)
    printed = run("node", "-p", f"JSON.stringify(require('sightline-client').{kind}Flags)",
                  cwd=INSTALLED)
    expected = {(name.title().replace("_", ""), 1 << int(bit)) for name, bit in bits}
    assert expected and expected <= json.loads(printed).items()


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


@pytest.fixture(scope="module")
def pythons_loop(run):
    """What the server loop prints. test_examples.py checks that it is right."""
    printed = run(sys.executable, ROOT / "examples/python/interest_server.py")
    assert "stop telling 1 about 4" in printed
    return printed


def test_the_server_loop_on_node(run, pythons_loop, tmp_path):
    for name in "package.json", "server.js":
        shutil.copy(ROOT / "examples/node" / name, tmp_path)
    run("npm", "install", "--no-audit", *INSTALLED.glob("*.tgz"), cwd=tmp_path)
    assert run("node", "server.js", cwd=tmp_path) == pythons_loop


def test_the_server_loop_on_mono(run, pythons_loop, tmp_path):
    shutil.copy(INSTALLED / "mono/Sightline.dll", tmp_path)
    shutil.copy(ROOT / "examples/csharp/Server.cs", tmp_path)
    run("mcs", "-warnaserror", "-r:Sightline.dll", "Server.cs", cwd=tmp_path)
    assert run("mono", "Server.exe", cwd=tmp_path) == pythons_loop


def test_the_server_loop_on_dotnet(run, pythons_loop, tmp_path):
    require_dotnet()
    for name in "Server.csproj", "Server.cs":
        shutil.copy(ROOT / "examples/csharp" / name, tmp_path)
    run(DOTNET, "build", "-warnaserror", "--source", INSTALLED / "nuget", "--output", "bin",
        cwd=tmp_path, NUGET_PACKAGES=str(tmp_path / "cache"))
    assert run(DOTNET, "bin/Server.dll", cwd=tmp_path) == pythons_loop
