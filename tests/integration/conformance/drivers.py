"""One interface over the clients of every language.

A driver is a program that reads a command and prints an answer, each as a line of JSON. It holds
one client and 16 numbered batches. An answer with "error" names the kind of error that came.

    connect  address, token, reconnect_ms, reply_bytes        It also pings.
    send     batch, world, instance, timeout_ms, operations   It does not wait.
    wait     batch                                            Gives the world's hash.
    read     batch, index                                     Gives that operation's result.
    upload   world, scene                                     Gives the world's hash.
    unload   world
"""

import json
import subprocess
from typing import Any

import schema

Plain = dict[str, Any]
Operations = list[tuple[str, Plain]]


class Failure(Exception):
    """Its arguments are the kind of error, such as "NotFound", and the message."""


class Program:
    """A driver that takes queries and gives results as JSON."""

    def __init__(self, *command: Any) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def close(self) -> None:
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0

    def ask(self, do: str, **fields: Any) -> Plain:
        given = {name: value for name, value in fields.items() if value is not None}
        print(json.dumps({"do": do, **given}), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        if "error" in answer:
            raise Failure(answer["error"], answer["message"])
        return answer

    def connect(self, **options: Any) -> None:
        self.ask("connect", **options)

    def send(self, batch: int, operations: Operations, **options: Any) -> None:
        listed = [
            {"kind": schema.camel(kind), "query": schema.to_json(schema.QUERIES[kind], query)}
            for kind, query in operations
        ]
        self.ask("send", batch=batch, operations=listed, **options)

    def wait(self, batch: int) -> int:
        return int(self.ask("wait", batch=batch)["hash"])

    def read(self, batch: int, index: int, kind: str) -> Plain:
        result = self.ask("read", batch=batch, index=index)["result"]
        return schema.normal(schema.RESULTS[kind], result)

    def upload(self, world: str, scene: Plain) -> int:
        answer = self.ask("upload", world=world, scene=schema.to_json(schema.SCENE, scene))
        return int(answer["hash"])

    def unload(self, world: str) -> None:
        self.ask("unload", world=world)


class ProtobufProgram(Program):
    """A driver that takes and gives them as hexadecimal protobuf."""

    def send(self, batch: int, operations: Operations, **options: Any) -> None:
        plain = {"operations": [{kind: query} for kind, query in operations]}
        request = schema.to_message(schema.CLASSES["Request"].DESCRIPTOR, plain)
        self.ask("send", batch=batch, encoded=request.SerializeToString().hex(), **options)

    def read(self, batch: int, index: int, kind: str) -> Plain:
        encoded = bytes.fromhex(self.ask("read", batch=batch, index=index)["encoded"])
        return schema.to_plain(schema.CLASSES[schema.RESULTS[kind].name].FromString(encoded))

    def upload(self, world: str, scene: Plain) -> int:
        encoded = schema.to_message(schema.SCENE, scene).SerializeToString()
        return int(self.ask("upload", world=world, encoded=encoded.hex())["hash"])
