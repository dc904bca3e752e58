"""`sightline view` as a web server, without a browser."""

import http.client
import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import numpy as np
import pytest
from browser import start_viewer
from harness import PROGRAMS, SAMPLE, start_daemon, two_rooms

import sightline as sl


@pytest.fixture(scope="module")
def viewer(daemon):
    with start_viewer(daemon) as started:
        yield started


def fetch(viewer, path, body=None, **headers):
    host = urlsplit(viewer.address).netloc
    headers = {"Origin": f"http://{host}" if body else None} | headers
    connection = http.client.HTTPConnection(host, timeout=60)
    given = {name: value for name, value in headers.items() if value is not None}
    connection.request("POST" if body else "GET", path, body, given)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def question(operation, query, **names):
    return json.dumps({"world": "rooms", "operations": [{operation: query}]} | names)


def answer(response):
    assert response.status == 200, response.body

    def column(value):
        if "column" not in value:
            return value
        dtype = value["column"].removeprefix("Big").removesuffix("Array").lower()
        assert value["offset"] % 8 == 0
        return np.frombuffer(response.body, dtype, value["length"], value["offset"]).tolist()

    start = int.from_bytes(response.body[-4:], "little")
    reply = json.loads(response.body[start:-4], object_hook=column)
    result, = filter(None, reply["results"][0].values())
    return {"hash": reply["world_hash"], "result": result}


def test_the_page_and_three_js_are_served(viewer):
    page = fetch(viewer, "/?world=rooms")
    assert b"<title>Sightline</title>" in page.body
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    three = fetch(viewer, "/three/build/three.module.js")
    assert b"WebGLRenderer" in three.body and "javascript" in three.headers["Content-Type"]


@pytest.mark.parametrize(
    "path",
    ["/../eslint.config.js", "/%2e%2e/eslint.config.js", "/three.d.ts", "/none.js", "/three/"],
)
def test_nothing_else_is(viewer, path):
    assert fetch(viewer, path).status == 404


def test_answers_are_the_daemons(viewer, match):
    match.set_movers("add", [2**64 - 1], (-3, 0, 0), boxes=(-1, -1, 0, 1, 1, 2), flags=1)
    line = {"origins": [-5, 0, 1], "targets": [5, 0, 1], "hits": True, "shut": {"names": ["gate"]}}
    reply = answer(fetch(viewer, "/v1/request", question("sight", line, instance=match.instance)))
    assert reply["hash"] == str(match.world_hash)
    assert reply["result"]["movers"] == [2**64 - 1]
    assert reply["result"]["fractions"] == [np.float32(0.1)]
    line["ignored"] = {"movers": [str(2**64 - 1)]}
    reply = answer(fetch(viewer, "/v1/request", question("sight", line, instance=match.instance)))
    assert (reply["result"]["doors"], reply["result"]["statuses"]) == ([0], [1])


def test_only_its_own_page_may_ask(viewer):
    port = urlsplit(viewer.address).port
    asked = question("worlds", {})
    for origin in None, "null", "http://site.example", f"http://127.0.0.1:{port + 1}":
        assert fetch(viewer, "/v1/request", asked, Origin=origin).status == 403
    for host in f"site.example:{port}", "localhost.site.example", "127.0.0.1:1.site.example":
        assert fetch(viewer, "/v1/request", asked, Host=host, Origin=f"http://{host}").status == 403
        assert fetch(viewer, "/", Host=host).status == 403
    host = "localhost:9000"
    tunnel = fetch(viewer, "/v1/request", asked, Host=host, Origin=f"http://{host}")
    assert "rooms" in answer(tunnel)["result"]["names"]


@pytest.mark.parametrize(
    "body, status, message",
    [
        (question("unload", {}), 403, "does not pass on 'unload'"),
        (question("set_doors", {}), 403, "does not pass on 'set_doors'"),
        ('{"operations": [{"doors": {}}, {"createInstance": {}}]}', 403, "'create_instance'"),
        (question("describe", {}, world="nowhere"), 404, "nowhere"),
    ],
)
def test_a_change_or_a_wrong_world_is_refused(viewer, body, status, message):
    response = fetch(viewer, "/v1/request", body)
    assert response.status == status and message in response.body.decode()


def test_it_passes_on_the_token_and_outlives_the_daemon(tmp_path, monkeypatch):
    (tmp_path / "tokens").write_text(f"read {'r' * 16}\n")
    monkeypatch.setenv("SIGHTLINE_TOKEN", "r" * 16)
    arguments = "--token-file", tmp_path / "tokens", SAMPLE
    asked = question("doors", {}, world="sample")
    with start_daemon(*arguments) as daemon, start_viewer(daemon) as viewer:
        before = answer(fetch(viewer, "/v1/request", asked))
        daemon.stop()
        assert fetch(viewer, "/v1/request", asked).status == 502
        with start_daemon(*arguments, listen=daemon.address):
            assert answer(fetch(viewer, "/v1/request", asked))["result"] == before["result"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("guard, status", [("none", 200), ("token", 403), ("socket file", 403)])
def test_it_lends_other_users_no_access_that_they_lack(guard, status, tmp_path, monkeypatch):
    (tmp_path / "tokens").write_text(f"read {'r' * 16}\n")
    if guard == "token":
        monkeypatch.setenv("SIGHTLINE_TOKEN", "r" * 16)
    tokens = ["--token-file", tmp_path / "tokens"] if guard == "token" else []
    listen = f"unix:{tmp_path}/socket" if guard == "socket file" else "127.0.0.1:0"
    script = """import http.client, sys
connection = http.client.HTTPConnection(sys.argv[1], timeout=60)
connection.request("POST", "/v1/request", sys.argv[2], {"Origin": "http://" + sys.argv[1]})
print(connection.getresponse().status)"""
    asked = question("doors", {}, world="sample")
    with start_daemon(*tokens, SAMPLE, listen=listen) as daemon, start_viewer(daemon) as viewer:
        assert fetch(viewer, "/v1/request", asked).status == 200
        command = [sys.executable, "-I", "-c", script, urlsplit(viewer.address).netloc, asked]
        assert int(subprocess.check_output(command, user=65534, cwd="/", timeout=60)) == status


def test_the_address_names_the_world(daemon):
    with sl.Client(address=daemon.address) as client:
        client.upload("a b&é", two_rooms())
        with start_viewer(daemon, "a b&é") as viewer:
            assert viewer.address.endswith("/?world=a%20b%26%C3%A9")


def test_the_command_says_why_it_cannot_start(daemon, viewer):
    taken = str(urlsplit(viewer.address).port)
    for arguments, message in [
        (["nowhere"], "nowhere"),
        (["--instance", "nobody"], "nobody"),
        (["--port", "70000"], "at most 65535"),
        (["--port", taken], "Address already in use"),
    ]:
        command = [PROGRAMS / "sightline", "--server", daemon.address, "view", *arguments]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert ended.returncode == 1 and message in ended.stderr
