"""Every field of the schema passes through the generated codecs, with a stand-in for the daemon."""

import random

import pytest
import schema
from relay import Listener, framed, messages
from schema import Field

ITEMS = 3
UNKNOWN_FIELDS = bytes.fromhex("f87f01" "f97f0102030405060708" "fa7f026869" "fd7f01020304")
RANGES = {
    Field.TYPE_BYTES: (0, 255),
    Field.TYPE_FIXED32: (0, 2**32 - 1),
    Field.TYPE_UINT32: (0, 2**32 - 1),
    Field.TYPE_SFIXED32: (-2**31, 2**31 - 1),
    Field.TYPE_SINT32: (-2**31, 2**31 - 1),
    Field.TYPE_FIXED64: (0, 2**64 - 1),
    Field.TYPE_UINT64: (0, 2**53 - 1),
}

pytestmark = pytest.mark.parametrize("language", ["typescript", "mono", "dotnet"], scope="session")


def random_value(chance, field):
    if field.message_type:
        return random_message(chance, field.message_type)
    if schema.is_text(field):
        return chance.choice(["door", "\ufeffdør 🚪", 'a "b" \\c'])
    if schema.words(field):
        return chance.choice(list(schema.words(field).values()))
    if field.type == Field.TYPE_BOOL:
        return field.name == "whole" or chance.random() < 0.7
    if schema.annotation(field, "boolean"):
        return chance.randint(0, 1)
    if field.type in RANGES:
        return chance.choice([0, *RANGES[field.type], chance.randint(*RANGES[field.type])])
    return chance.choice([0, chance.randint(-2**20, 2**20) / 64])


def random_message(chance, descriptor):
    chosen = [chance.choice(each.fields) for each in descriptor.oneofs]
    made = {}
    for field in descriptor.fields:
        if schema.is_offsets(field):
            made[field.name] = [0, 2, 2, ITEMS]
        elif schema.is_list(field):
            count = ITEMS * schema.width(field)
            made[field.name] = [random_value(chance, field) for _ in range(count)]
        elif not field.containing_oneof or field in chosen:
            made[field.name] = random_value(chance, field)
    return made


class StandIn(Listener):
    """Answers each operation with the result that is set, and keeps the last query."""

    def __init__(self):
        self.query = self.result = None
        super().__init__(self.serve)

    def serve(self, connection):
        for message in messages(connection):
            request = schema.CLASSES["Request"].FromString(message)
            reply = schema.CLASSES["Reply"](id=request.id)
            for operation in request.operations:
                kind = operation.WhichOneof("kind")
                self.query = getattr(operation, kind)
                getattr(reply.results.add(), kind).MergeFromString(self.result + UNKNOWN_FIELDS)
            connection.sendall(framed(reply.SerializeToString() + UNKNOWN_FIELDS))


@pytest.fixture
def stand_in(driver):
    with StandIn() as listening:
        driver.connect(address=listening.address)
        yield listening


def test_queries_and_results(driver, stand_in):
    chance = random.Random(1)
    for kind in sorted(set(schema.QUERIES) - {"upload", "unload"}) * 2:
        query = random_message(chance, schema.QUERIES[kind])
        plain = random_message(chance, schema.RESULTS[kind])
        result = schema.to_message(schema.RESULTS[kind], plain)
        stand_in.result = result.SerializeToString()
        driver.send(0, [(kind, query)], timeout_ms=60000)
        driver.wait(0)
        assert stand_in.query == schema.to_message(schema.QUERIES[kind], query), kind
        assert driver.read(0, 0, kind) == schema.to_plain(result), kind


def test_scenes(driver, stand_in):
    scene = random_message(random.Random(2), schema.SCENE)
    stand_in.result = schema.CLASSES["UploadResult"](hash=2**64 - 2).SerializeToString()
    assert driver.upload("world", scene) == 2**64 - 2
    expected = schema.to_message(schema.SCENE, scene)
    assert type(expected).FromString(stand_in.query.slice) == expected
