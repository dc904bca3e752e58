"""The Python client behind the interface of drivers.py. Its methods take friendlier arguments than
the schema's, so most of this file translates."""

import asyncio
import threading
from types import SimpleNamespace
from typing import Any

import numpy as np
import schema
from drivers import Failure, Operations, Plain

import sightline

RENAMED = {
    "billboards": {"billboards": "own"},
    "billboard_set": {"set": "name"},
    "doors": {"doors": "which"},
    "interest": {"viewers": "ids", "near_distance": "near"},
    "random_points": {"points_each": "count"},
    "set_billboards": {"set": "name"},
}
SELECTIONS = {"at_origins": "origin", "at_targets": "target", "bodies": "body"}


def camera(plain: Plain) -> Any:
    ((kind, fields),) = plain.items()
    named = {name.removesuffix("_distance"): value for name, value in fields.items()}
    return {"perspective": sightline.Camera, "all_round": sightline.AllRoundCamera}[kind](**named)


def cameras(plain: Plain) -> Any:
    ((kind, fields),) = plain["shared"].items()
    columns = {name[:-1]: np.reshape(plain[name], (-1, 3)) for name in plain if name != "shared"}
    return camera({kind: fields | columns})


def arguments(descriptor: Any, plain: Plain) -> Plain:
    found = {}
    for name, value in plain.items():
        field = descriptor.fields_by_name[name]
        kind = field.message_type and field.message_type.name
        if kind in ("VisibleQuery", "ViewsQuery"):
            found |= arguments(field.message_type, value)
        elif kind == "Selection":
            found |= {f"{SELECTIONS.get(name, name)}_{part}": ids for part, ids in value.items()}
        elif kind == "Doors":
            found[name] = value.get("names", []) + value.get("portals", [])
        elif kind in ("Camera", "Cameras"):
            found[name] = (camera if kind == "Camera" else cameras)(value)
        elif kind:
            found[name] = getattr(sightline, kind)(**arguments(field.message_type, value))
        elif field.enum_type:
            found[name] = {number: word for word, number in schema.words(field).items()}[value]
        else:
            width = schema.width(field)
            found[name] = np.reshape(value, (-1, width)) if width > 1 else value
    return found


def to_plain(descriptor: Any, result: Any) -> Plain:
    def convert(field: Any, value: Any) -> Any:
        if isinstance(value, sightline.Runs):
            return [each.ravel().tolist() for each in value]
        if field.message_type:
            return to_plain(field.message_type, value)
        return value.ravel().tolist() if isinstance(value, np.ndarray) else value

    if isinstance(result, np.ndarray):
        return {descriptor.fields[0].name: result.tolist()}
    if isinstance(result, dict):
        return {"names": list(result), "values": list(result.values())}
    return {field.name: convert(field, getattr(result, field.name))
            for field in descriptor.fields if hasattr(result, field.name)}


class PythonDriver:
    def __init__(self) -> None:
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        self.client = sightline.AsyncClient()
        self.sent: dict[int, Any] = {}

    def close(self) -> None:
        self.run(self.client.close())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()

    @staticmethod
    def checked(action: Any) -> Any:
        try:
            return action()
        except sightline.Error as error:
            raise Failure(type(error).__name__.removesuffix("Error"), str(error)) from None

    def run(self, call: Any) -> Any:
        return self.checked(asyncio.run_coroutine_threadsafe(call, self.loop).result)

    def connect(self, address: str, token: str | None = None, **_: Any) -> None:
        self.run(self.client.close())
        self.client = sightline.AsyncClient(address=address, token=token)
        self.run(self.client.ping())

    def send(self, batch: int, operations: Operations, timeout_ms: int, **target: Any) -> None:
        made, pending = sightline.Batch(), []
        for kind, query in operations:
            given = arguments(schema.QUERIES[kind], query)
            given.pop("form", None)  # It follows from the number of origins.
            named = {RENAMED.get(kind, {}).get(name, name): value for name, value in given.items()}
            pending.append(getattr(made, kind)(**named))
        client = self.client.on(**target)
        client.timeout = timeout_ms / 1000
        outcome = asyncio.run_coroutine_threadsafe(client.send(made, check=False), self.loop)
        self.sent[batch] = SimpleNamespace(batch=made, pending=pending, outcome=outcome)

    def wait(self, batch: int) -> int:
        self.checked(self.sent[batch].outcome.result)
        return self.sent[batch].batch.world_hash

    def read(self, batch: int, index: int, kind: str) -> Plain:
        result = self.checked(lambda: self.sent[batch].pending[index].result)
        return schema.normal(schema.RESULTS[kind], to_plain(schema.RESULTS[kind], result))

    def upload(self, world: str, scene: Plain) -> int:
        encoded = SimpleNamespace(encode=schema.to_message(schema.SCENE, scene).SerializeToString)
        return self.run(self.client.upload(world, encoded))

    def unload(self, world: str) -> None:
        self.run(self.client.unload(world))
