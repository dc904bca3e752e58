"""Runs cases/*.yaml through every client. README.md describes their format."""

import contextlib
import os
import re
from pathlib import Path

import pytest
import schema
import yaml
from drivers import Failure
from harness import SAMPLE, start_daemon
from relay import PATIENCE_S, Relay

CASES = [case for path in sorted(Path(__file__).parent.glob("cases/*.yaml"))
         for case in yaml.safe_load(path.read_text())]
TOKENS = "read reader-0123456789\nadmin admin-0123456789\n"


def kind_of(operation):
    (kind,) = set(operation) - {"gives", "has", "fails"}
    return kind


def expanded(value):
    """Writes out each {repeat: LIST, times: N}."""
    if isinstance(value, dict) and "repeat" in value:
        return value["repeat"] * value["times"]
    if isinstance(value, dict):
        return {name: expanded(each) for name, each in value.items()}
    return [*map(expanded, value)] if isinstance(value, list) else value


def matches(actual, expected, tolerance):
    """Fields that are not expected may have any value."""
    if isinstance(expected, dict):
        return all(matches(actual[name], each, tolerance) for name, each in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(
            matches(*pair, tolerance) for pair in zip(actual, expected))
    both_nan = actual != actual and expected != expected
    is_near = isinstance(expected, float) and abs(actual - expected) <= tolerance
    return actual == expected or both_nan or is_near


def includes(actual, expected):
    if isinstance(expected, dict):
        return all(includes(actual[name], each) for name, each in expected.items())
    return all(each in actual for each in expected)


@contextlib.contextmanager
def failing(expected):
    """`expected` is None, "Kind" or "Kind: a pattern of the message"."""
    if not expected:
        yield
        return
    kind, _, pattern = expected.partition(": ")
    with pytest.raises(Failure) as caught:
        yield
    assert caught.value.args[0] == kind and re.search(pattern, caught.value.args[1]), caught.value


class Run:
    """Each method do_ACTION takes a step that has that key."""

    def __init__(self, case, driver, folder, cleanup):
        self.driver = driver
        self.instance = case.get("instance")
        (folder / "tokens").write_text(TOKENS)
        names = {"folder": folder, "unique": f"sightline-test-{os.getpid()}"}
        self.options = [str(each).format(**names) for each in case.get("options", [])]
        self.listen = case.get("listen", "127.0.0.1:0").format(**names)
        self.daemon = None
        self.start()
        cleanup.callback(self.stop)
        self.relay = None if "listen" in case else cleanup.enter_context(Relay(self.listen))
        self.sent = {}
        self.hashes = {}

    def start(self):
        self.daemon = start_daemon(*self.options, SAMPLE, listen=self.listen)
        self.listen = self.daemon.address

    def stop(self):
        if self.daemon:
            self.daemon.__exit__()
        self.daemon = None

    def do_daemon(self, step):
        for action in {"restart": ["stop", "start"]}.get(step["daemon"], [step["daemon"]]):
            {"start": self.start, "stop": self.stop}[action]()

    def do_relay(self, step):
        action, *arguments = step["relay"].split()
        getattr(self.relay, action)(*arguments)

    def do_connect(self, step):
        with failing(step.get("fails")):
            address = self.relay.address if self.relay else self.listen
            self.driver.connect(address=address, **step["connect"])

    def do_upload(self, step):
        with failing(step.get("fails")):
            scene = schema.normal(schema.SCENE, step["scene"])
            self.hashes[step["upload"]] = self.driver.upload(step["upload"], scene)

    def do_unload(self, step):
        with failing(step.get("fails")):
            self.driver.unload(step["unload"])

    def do_send(self, step):
        batch = step.get("batch", 0)
        self.sent[batch] = step
        asked = [(kind_of(each), each[kind_of(each)]) for each in step["send"]]
        self.driver.send(
            batch, [(kind, schema.normal(schema.QUERIES[kind], query)) for kind, query in asked],
            world=step.get("world"), instance=step.get("instance", self.instance),
            timeout_ms=step.get("timeout_ms", 1000 * PATIENCE_S))

    def do_wait(self, step):
        sent = self.sent[step["wait"]]
        with failing(step.get("fails")):
            found = self.driver.wait(step["wait"])
            assert found == self.hashes.get(sent.get("world"), found)
        if not step.get("fails") and not step.get("unread"):
            self.do_read({"read": step["wait"]}, self.relay and "call" in step)

    def do_read(self, step, is_last_reply=False):
        for index, operation in enumerate(self.sent[step["read"]]["send"]):
            kind = kind_of(operation)
            with failing(operation.get("fails")):
                result = self.driver.read(step["read"], index, kind)
                gives, has = (schema.normal(schema.RESULTS[kind], operation.get(key, {}))
                              for key in ("gives", "has"))
                assert matches(result, gives, 1e-4) and includes(result, has), (operation, result)
                # A client may rewrite what entered and left, but must pass all else on as it came.
                if is_last_reply and "left" not in result:
                    wire = schema.to_plain(getattr(self.relay.replies[-1].results[index], kind))
                    assert matches(wire, result, 0), (wire, result)

    def do_call(self, step):
        self.do_send(step | {"send": step["call"]})
        self.do_wait(step | {"wait": step.get("batch", 0)})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, language, driver, tmp_path):
    if language in case.get("except", {}):
        pytest.skip(case["except"][language])
    steps = expanded(case["steps"])
    with contextlib.ExitStack() as cleanup:
        run = Run(case, driver, tmp_path, cleanup)
        for step in steps if "connect" in steps[0] else [{"connect": {}}, *steps]:
            print(str(step)[:200])
            getattr(run, "do_" + next(iter(step)))(step | step.get(language, {}))


def test_every_operation_has_a_case_that_checks_its_result():
    steps = [step for case in CASES if "except" not in case for step in case["steps"]]
    checked = {action for step in steps for action in ("upload", "unload") if action in step}
    for operation in (each for step in steps for each in step.get("call", [])):
        kind = kind_of(operation)
        if operation.get("gives") or operation.get("has") or not schema.RESULTS[kind].fields:
            checked.add(kind)
    assert set(schema.QUERIES) - checked == set()
