"""`sightline gateway`. The oracle for its JSON is protobuf's own json_format."""

import contextlib
import http.client
import json
import math
import random
import socket
import struct
import subprocess
import threading
from urllib.parse import urlsplit

import pytest
from google.protobuf import descriptor_pb2, json_format, message_factory
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.internal.decoder import _DecodeVarint
from google.protobuf.internal.encoder import _VarintBytes
from harness import PROGRAMS, ROOT, SAMPLE, Server, start_daemon


def compile_schema():
    """As a user would, and not as the Python client does, which takes columns for bytes."""
    command = ["protoc", "-I", ROOT / "proto", "-o", "/dev/stdout", "sightline.proto"]
    files = descriptor_pb2.FileDescriptorSet.FromString(subprocess.check_output(command)).file
    messages = message_factory.GetMessages(files)
    return messages["sightline.v1.Request"], messages["sightline.v1.Reply"]


Request, Reply = compile_schema()
GROUND = {"world": "sample", "operations": [{"ground": {"points": [0, 0, 5]}}]}


def start_gateway(address, *arguments):
    command = [PROGRAMS / "sightline", "--server", address, "gateway", *arguments]
    return Server(command, r"(http://\S+)\s")


@pytest.fixture(scope="module")
def gateway(daemon):
    with start_gateway(daemon.address, "--allow-host", "tools.example") as started:
        yield started


def connect(gateway):
    connection = http.client.HTTPConnection(urlsplit(gateway.address).netloc, timeout=60)
    return contextlib.closing(connection)


def send(connection, body, path="/v1/request", method="POST", **headers):
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
    response = connection.getresponse()
    assert response.headers["Content-Type"] == "application/json"
    return response.status, json.loads(response.read())


def post(gateway, body, **options):
    with connect(gateway) as connection:
        return send(connection, body, **options)


# The mapping, with a stand-in for the daemon that records requests and gives any reply.


class Recorder:
    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = "127.0.0.1:%d" % self.listener.getsockname()[1]
        self.request = self.reply = None
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with self.listener.accept()[0] as connection, connection.makefile("rb") as stream:
            while prefix := stream.read(1):
                while prefix[-1] & 0x80:
                    prefix += stream.read(1)
                self.request = Request.FromString(stream.read(_DecodeVarint(prefix, 0)[0]))
                reply = Reply(results=[{}] * len(self.request.operations))
                reply = Reply.FromString((self.reply or reply).SerializeToString())
                reply.id = self.request.id
                data = reply.SerializeToString()
                connection.sendall(_VarintBytes(len(data)) + data)


@pytest.fixture(scope="module")
def recorded():
    recorder = Recorder()
    with recorder.listener, start_gateway(recorder.address) as started, connect(started) as link:
        yield recorder, link


def random_value(field, chance):
    if field.type == Field.TYPE_ENUM:
        return chance.choice([*field.enum_type.values_by_number, 99])
    if field.type == Field.TYPE_STRING:
        return "".join(chance.choices('a "\\/\n\x01\x7fé門😀', k=chance.randrange(5)))
    if field.type == Field.TYPE_BYTES:
        return chance.randbytes(chance.randrange(8))
    if field.type == Field.TYPE_BOOL:
        return chance.random() < 0.5
    if field.type in (Field.TYPE_FLOAT, Field.TYPE_DOUBLE):
        form = "f" if field.type == Field.TYPE_FLOAT else "d"
        bits, = struct.unpack(form, chance.randbytes(struct.calcsize(form)))
        special = [0, 0.1, -3, 1e9, 1e-5, math.nan, math.inf, -math.inf]
        return chance.choice(special) if math.isnan(bits) or chance.random() < 0.5 else bits
    least, most = {Field.CPPTYPE_INT32: (-2**31, 2**31 - 1), Field.CPPTYPE_UINT32: (0, 2**32 - 1),
                   Field.CPPTYPE_INT64: (-2**63, 2**63 - 1),
                   Field.CPPTYPE_UINT64: (0, 2**64 - 1)}[field.cpp_type]
    return chance.choice([least, most, 0, chance.randint(least, most)])


def fill(message, chance):
    message.SetInParent()
    for field in chance.sample(list(message.DESCRIPTOR.fields), len(message.DESCRIPTOR.fields)):
        if chance.random() < 0.2:
            continue
        if field.label == Field.LABEL_REPEATED:
            items = getattr(message, field.name)
            for _ in range(chance.randrange(4)):
                if field.message_type:
                    fill(items.add(), chance)
                else:
                    items.append(random_value(field, chance))
        elif field.message_type:
            fill(getattr(message, field.name), chance)
        else:
            setattr(message, field.name, random_value(field, chance))


def kinds(message):
    return [field.name for field in message.DESCRIPTOR.fields]


def test_requests_are_read_as_protobuf_writes_them(recorded):
    recorder, link = recorded
    recorder.reply = None
    for seed in range(8):
        chance = random.Random(seed)
        request = Request(id=2**64 - 1 - seed, world="é\0", instance="i", client_id=seed)
        for kind in kinds(Request().operations.add()):
            fill(getattr(request.operations.add(), kind), chance)
        text = json_format.MessageToJson(
            request, preserving_proto_field_name=seed & 1, use_integers_for_enums=seed & 2,
            ensure_ascii=seed & 4)
        status, reply = send(link, text)
        assert (status, reply["id"]) == (200, str(request.id)), seed
        recorder.request.id = request.id
        assert str(recorder.request) == str(request), seed


def test_replies_are_written_as_protobuf_writes_them(recorded):
    recorder, link = recorded
    for seed in range(8):
        chance = random.Random(seed)
        recorder.reply = Reply(world_hash=chance.getrandbits(64))
        for kind in kinds(Reply().results.add()):
            fill(getattr(recorder.reply.results.add(), kind), chance)
        status, reply = send(link, {"operations": [{}] * len(recorder.reply.results)})
        assert status == 200, seed
        assert str(json_format.ParseDict(reply, Reply())) == str(recorder.reply), seed
        assert same_json(reply, json_format.MessageToDict(recorder.reply)), seed


def same_json(ours, theirs):
    """Two shortest forms of one float may differ in their last digit."""
    if isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(same_json(ours[k], theirs[k]) for k in ours)
    if isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(same_json, ours, theirs))
    return ours == (pytest.approx(theirs, 2e-7, 2e-45) if isinstance(theirs, float) else theirs)


@pytest.mark.parametrize("operation", [
    {"ground": {"points": ["1.5", "-Infinity", 1e2], "layers": "7", "pick": 3, "above": None}},
    {"ground": {"layers": 4.0, "memories": ["4294967295"], "ids": False}},
    {"sight": {"ignored": {"movers": [5, "18446744073709551615"], "objects": [-1, "-2"]}}},
    {"upload": {"slice": "-_8"}},
    {"upload": {"slice": "+/8="}},
    {"sight": None, "worlds": {}},
])
def test_other_spellings_mean_what_they_do_to_protobuf(recorded, operation):
    recorder, link = recorded
    recorder.reply = None
    assert send(link, "\ufeff" + json.dumps({"operations": [operation]}) + "\r\n")[0] == 200
    expected = json_format.ParseDict({"operations": [operation]}, Request())
    assert recorder.request.operations == expected.operations


@pytest.mark.parametrize("operation, message", [
    ({"ground": {"point": []}}, "operations[0].ground.point is not a field of GroundQuery"),
    ({"ground": {"points": 1}}, "points must be a list"),
    ({"ground": {"points": [[0, 0, 0]]}}, "points[0] must be a number: write points end to end"),
    ({"ground": {"points": [0, None]}}, "points[1] must be a number"),
    ({"ground": {"points": ["1,5"]}}, "must be a number"),
    ({"ground": {"points": [1e39]}}, "too large for a float"),
    ({"ground": {"layers": -1}}, "whole number from 0 to 4294967295"),
    ({"ground": {"layers": 1.5}}, "whole number"),
    ({"ground": {"pick": "all"}}, "one of GROUND_PICK_HIGHEST, "),
    ({"ground": {"ids": 1}}, "true or false"),
    ({"explain": {"mover": str(2**64)}}, "to 18446744073709551615"),
    ({"visible": {"system": 2**31}}, "from -2147483648 to 2147483647"),
    ({"billboardSet": {"set": 5}}, "must be a string"),
    ({"upload": {"slice": "A"}}, "base 64"),
    ({"ground": {}, "sight": {}}, "sight cannot be in one object with ground"),
    ({"ground": 5}, "must be an object"),
])
def test_what_protobuf_refuses_is_refused_with_its_place(gateway, operation, message):
    with pytest.raises(json_format.ParseError):
        json_format.ParseDict({"operations": [operation]}, Request())
    status, reply = post(gateway, {"operations": [operation]})
    assert status == 400 and message in reply["error"]["message"]


# With a daemon.


def test_answers_are_the_daemons(gateway, sample):
    points = [0, 0, 5, 4, 2, 10, 500, 0, 0]
    operations = [{"ground": {"points": points}}, {"ground": {"points": [1]}}]
    status, reply = post(gateway, {"world": "sample", "operations": operations})
    ours = json_format.ParseDict(reply, Reply())
    theirs = sample.ground([points[0:3], points[3:6], points[6:9]])
    assert status == 200 and ours.results[1].HasField("error")
    assert ours.results[0].ground.heights[:2] == list(theirs.heights[:2])
    assert ours.results[0].ground.statuses == bytes([0, 0, 1])
    _, reply = post(gateway, {"world": "sample", "operations": operations},
                    path="/v1/request?bytes=list")
    assert reply["results"][0]["ground"]["statuses"] == ["found", "found", "none"]


@pytest.mark.parametrize("body, options, status, message", [
    ("", {}, 400, "not JSON"),
    ('{\n"id": }', {}, 400, "line 2"),
    ("[]", {}, 400, "the body must be an object"),
    ('{"id": 1, "id": 2}', {}, 400, "duplicate"),
    ('{"client_id": 1, "clientId": 2}', {}, 400, "clientId is also given as client_id"),
    ('{"id": 18446744073709551615}', {}, 400, "in quotes"),
    pytest.param("[" * 100000, {}, 400, "depth", id="deep"),
    ('{"world": "nowhere"}', {}, 404, "nowhere"),
    ("{}", {"path": "/"}, 404, "/v1/request"),
    ("{}", {"path": "/v1/request?bytes=hex"}, 400, "list"),
    (None, {"method": "GET"}, 405, "POST"),
    ("{}", {"Host": "site.example"}, 403, "--allow-host"),
    ("{}", {"Host": "localhost.site.example:80"}, 403, "--allow-host"),
    ("{}", {"Origin": "http://site.example"}, 403, "origin"),
    ("{}", {"Origin": "null"}, 403, "origin"),
    (None, {"Content-Length": str(2**24 + 1), "Expect": "100-continue"}, 413, "16 MiB"),
])
def test_a_refusal_is_a_reply_that_says_why(gateway, body, options, status, message):
    actual, reply = post(gateway, body, **options)
    assert actual == status and message in json_format.ParseDict(reply, Reply()).error.message


def test_a_body_of_unstated_length_has_the_same_limit(gateway):
    assert post(gateway, iter([b" " * 2**20] * 16 + [b"{}"]))[0] == 413
    assert post(gateway, iter([b"{", b"}"]), Host="Tools.Example:1") == (200, {})


def test_an_instance_ends_with_the_callers_connection(gateway):
    with connect(gateway) as link:
        assert send(link, GROUND | {"instance": "a", "operations": [{"createInstance": {}}]})[1]
        assert send(link, GROUND | {"instance": "a"})[0] == 200
    assert any(post(gateway, GROUND | {"instance": "a"})[0] == 404 for _ in range(2000))


def test_each_request_has_its_own_callers_token(tmp_path, monkeypatch):
    reader, admin = "r" * 16, "a" * 16
    (tmp_path / "tokens").write_text(f"read {reader}\nadmin {admin}\n")
    monkeypatch.setenv("SIGHTLINE_TOKEN", admin)
    change = {"instance": "a", "operations": [{"createInstance": {}}]}
    with start_daemon("--token-file", tmp_path / "tokens", SAMPLE) as daemon, \
            start_gateway(daemon.address) as gateway, connect(gateway) as link:
        assert send(link, GROUND)[0] == 401
        assert send(link, change, Authorization=f"Bearer {admin}")[0] == 200
        assert send(link, GROUND)[0] == 401
        assert send(link, change, Authorization=f"bearer {reader}")[0] == 403
        assert send(link, GROUND, Authorization="Bearer " + "x" * 16)[0] == 401
        assert send(link, GROUND | {"token": reader})[0] == 200


def test_it_reports_a_daemon_that_is_slow_or_gone_and_then_carries_on(tmp_path):
    address = f"unix:{tmp_path}/socket"
    with start_gateway(address, "--timeout", "1") as gateway, connect(gateway) as link:
        assert send(link, GROUND)[0] == 502
        for _ in range(2):
            with start_daemon(SAMPLE, listen=address):
                assert send(link, GROUND)[0] == 200
        with start_daemon(SAMPLE, listen=address) as daemon, daemon.paused():
            assert send(link, GROUND)[0] == 504


def test_slow_callers_hold_up_no_other(gateway, daemon):
    def announce(link, length):
        link.putrequest("POST", "/v1/request")
        link.putheader("Content-Length", length)
        link.putheader("Expect", "100-continue")
        link.endheaders()
        return link.sock.recv(100).split()[1]

    with contextlib.ExitStack() as stack:
        links = [stack.enter_context(connect(gateway)) for _ in range(10)]
        assert [announce(link, 2**20) for link in links[:9]] == [b"100"] * 8 + [b"503"]
        assert post(gateway, GROUND)[0] == 200
        with daemon.paused():
            links[9].request("POST", "/v1/request", "{}")
            assert post(gateway, "{")[0] == 400
        assert links[9].getresponse().status == 200
    assert any(post(gateway, " " * 2**19 + "{}")[0] == 200 for _ in range(100))


def test_it_does_not_open_a_daemon_without_tokens_to_the_network(daemon):
    command = [PROGRAMS / "sightline", "--server", daemon.address, "gateway"]
    ended = subprocess.run([*command, "--listen", "0.0.0.0:0"], capture_output=True, timeout=60)
    assert ended.returncode == 1 and b"--insecure" in ended.stderr


@pytest.mark.parametrize("method, body", [("GET", None), ("POST", "{}"), ("PUT", " " * 100000)],
                         ids=["GET", "POST", "PUT"])
def test_the_daemons_own_port_names_the_gateway(daemon, method, body):
    with contextlib.closing(http.client.HTTPConnection(daemon.address, timeout=20)) as link:
        link.request(method, "/", body)
        response = link.getresponse()
        assert response.status == 400 and b"sightline gateway" in response.read()
