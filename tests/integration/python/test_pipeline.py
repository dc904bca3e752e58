"""The `sightline` command between other programs: --keep, --columns and long inputs."""

import csv
import io
import json
import os
import pty
import subprocess

import pytest
from harness import PROGRAMS

BLOCK = 65536
TABLE = 'who,position_x,position_y,position_z,status\n007,7,-4,2.50,alive\n"a,b",99,0,1,-1.5\n'


@pytest.fixture
def command(daemon):
    return [PROGRAMS / "sightline", "--server", daemon.address]


@pytest.fixture
def run(command):
    def run_command(*arguments, rows="", status=0):
        ended = subprocess.run([*command, *arguments], input=rows, capture_output=True, text=True,
                               timeout=120)
        assert ended.returncode == status, ended.stderr
        return ended.stdout if status == 0 else ended
    return run_command


def records(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_kept_columns_come_first_and_stay_as_typed(run):
    assert run("ground", "rooms", "--keep", rows=TABLE) == (
        "who,position_x,position_y,position_z,input_status,index,status,height\n"
        '007,7,-4,2.50,alive,0,found,1.75\n"a,b",99,0,1,-1.5,1,none,\n')
    first = json.loads(run("ground", "rooms", "--keep", "--format", "json", rows=TABLE))[0]
    assert (first["who"], first["input_status"], first["height"]) == ("007", "alive", 1.75)
    assert run("ground", "rooms", "--keep", rows="x,y,z,\"a,b\"\n") == (
        'x,y,z,"a,b",index,status,height\n')


def test_kept_text_stays_text(run):
    notes = ['two\n```\n# lines', 'say "hi"', "room 2 # 3", "é門😀", "=1+1", "-A1", "@a", "\x1b[2J"]
    table = io.StringIO()
    csv.writer(table).writerows([["x", "y", "z", "=note"], *([0, 0, 1, note] for note in notes)])
    kept = records(run("ground", "rooms", "--keep", rows=table.getvalue()))
    assert [row["'=note"] for row in kept] == [*notes[:4], "'=1+1", "'-A1", "'@a", "\\x1b[2J"]
    kept = json.loads(run("ground", "rooms", "--keep", "--format", "json", rows=table.getvalue()))
    assert [row["=note"] for row in kept] == notes


def test_every_kept_column_gets_a_name_of_its_own(run):
    output = run("snap", "rooms", "--keep", rows=",x,y,z,a,a,a,input_x\n1,0,0,1,2,3,4,5\n")
    names = output.splitlines()[0].split(",")
    assert names[:5] == ["column_1", "input_x", "input_y", "input_z", "a"]
    assert len(set(names)) == len(names)


POINT, LINE = (-3, 0, 1), (-3, 0, 0, -2, 0, 0)


@pytest.mark.parametrize("arguments, numbers, key", [
    ("sight rooms --hit", LINE, "index"),
    ("sight rooms --from 0,0,1", POINT, "index"),
    ("ground rooms --pick all", (7, -4, 2), "index"),
    ("walk rooms --paths", LINE, "index"),
    ("snap rooms", POINT, "index"),
    ("locate rooms", POINT, "index"),
    ("views rooms --all-round", POINT, "view"),
    ("clip sample --views", (0, -20, 2, 0, 1, 0), "view"),
    ("billboards rooms --eye -9,0,1 --forward 1,0,0", (*POINT, 1, 1), "index"),
    ("movers rooms --add --instance", (None, *POINT), "id"),
    ("watch rooms --all-round --instance", (None, *POINT), "viewer"),
    ("interest rooms --instance", (None, *POINT), "viewer"),
])
def test_each_command_keeps_and_names_columns(run, rooms, arguments, numbers, key):
    def answer(*options, rows):
        if not arguments.endswith("--instance"):
            return records(run(*arguments.split(), *options, rows=rows))
        match = rooms.on(instance="pipeline")
        match.create_instance()
        output = run(*arguments.split(), "pipeline", *options, rows=rows)
        match.drop_instance()
        return records(output)

    rows = [[str(i if number is None else number) for number in numbers] for i in range(3)]
    names = [f"p[{i}]" for i in range(len(numbers))]
    table = [["tag", *names[::-1]], *([f"row {i}", *row[::-1]] for i, row in enumerate(rows))]
    plain = answer(rows="\n".join(map(",".join, rows)))
    kept = answer("--keep", "--columns", ",".join(names), rows="\n".join(map(";".join, table)))
    assert len(plain) >= 3
    assert [{name: row[name] for name in plain[0]} for row in kept] == plain
    assert [row["tag"] for row in kept] == [f"row {row[key]}" for row in plain]


def test_a_pair_keeps_both_of_its_rows(run):
    rows = "who,x,y,z\nann,-9,0,1\nbob,-3,0,1\n"
    pair, = records(run("sight", "rooms", "--all-pairs", "--keep", rows=rows))
    assert (pair["from_who"], pair["to_who"], pair["status"]) == ("ann", "bob", "blocked")


@pytest.mark.parametrize("options, rows, message", [
    ([], "t,east,north,up\n1,2,3,4\n", "say which they are with --columns"),
    (["--columns", "east,north"], "", "takes 3 names"),
    (["--columns", "east,north,height"], "east,north,up\n1,2,3\n", "has no column 'height'"),
    (["--columns", "a,b,c"], "1,2,3\n", "stdin:1: --columns needs a header"),
    (["--columns", "a,b,c"], "A (m),B (m),C (m)\n1,q,3\n", "stdin:2: b is 'q'"),
    (["--keep"], "a,x,y,z\n1,2,3,4\nx,y,z,a\n1,2,3,4\n", "stdin:3: this header differs"),
])
def test_columns_that_cannot_be_found_are_named(run, options, rows, message):
    ended = run("ground", "rooms", *options, rows=rows, status=1)
    assert message in ended.stderr and ended.stdout == ""


def long_table(count):
    return "n,x,y,z\n" + "".join(f"{i},{7 if i % 3 else 0},-4,2\n" for i in range(count))


@pytest.mark.parametrize("count", [BLOCK, BLOCK + 3])
def test_rows_keep_their_places_across_blocks(run, tmp_path, count):
    (tmp_path / "rows").write_text(long_table(count))
    output = run("ground", "rooms", "--keep", rows=long_table(count))
    assert output.splitlines()[1:] == [
        f"{i},7,-4,2,{i},found,1.75" if i % 3 else f"{i},0,-4,2,{i},found,0" for i in range(count)]
    assert run("ground", "rooms", "--keep", tmp_path / "rows") == output


def test_memories_keep_their_places_across_blocks(run, tmp_path):
    memory = tmp_path / "memory"
    run("ground", "rooms", "--memory", memory, rows=long_table(BLOCK + 3))
    saved = memory.read_text()
    lines = saved.splitlines()
    assert lines[0] != lines[1] and lines == [lines[i % 3] for i in range(BLOCK + 3)]
    ended = run("ground", "rooms", "--memory", memory, rows=long_table(BLOCK + 4), status=1)
    assert f"has {BLOCK + 3} memories for {BLOCK + 4} rows" in ended.stderr
    assert memory.read_text() == saved


def test_a_file_of_several_blocks_is_checked_before_any_output(run, tmp_path):
    rows = "x,y,z,note\n" + "".join(f"0,0,1,{i:a<500000}\n" for i in range(40))
    (tmp_path / "rows").write_text(rows)
    lines = run("ground", "rooms", "--keep", tmp_path / "rows").splitlines()
    assert lines[1:] == [f"0,0,1,{i:a<500000},{i},found,0" for i in range(40)]
    (tmp_path / "rows").write_text(rows + "1,two,3\n")
    ended = run("ground", "rooms", "--keep", tmp_path / "rows", status=1)
    assert "rows:42: y is 'two'" in ended.stderr and ended.stdout == ""


def test_a_late_bad_row_stops_a_pipe_where_it_is(run):
    rows = long_table(BLOCK + 3) + "0,1,two,3\n"
    ended = run("ground", "rooms", rows=rows, status=1)
    assert f"only the first {BLOCK} rows were answered" in ended.stderr
    assert ended.stdout.count("\n") == BLOCK + 1 and ended.stdout.endswith("\n")


def test_answers_and_progress_come_before_the_input_ends(command, tmp_path):
    screen, terminal = pty.openpty()
    with open(tmp_path / "out", "w") as output, subprocess.Popen(
            [*command, "ground", "rooms"], stdin=subprocess.PIPE, stdout=output, stderr=terminal,
            text=True) as process:
        os.close(terminal)
        process.stdin.write(long_table(BLOCK + 20000))
        process.stdin.flush()
        shown = b""
        while f"answered {BLOCK} rows".encode() not in shown:
            shown += os.read(screen, 100)
        assert (tmp_path / "out").read_text().count("\n") == BLOCK + 1
    assert process.returncode == 0 and os.read(screen, 100) == b"\r\x1b[K"
    os.close(screen)
