"""Each viewer's set as the user last read it, so that a lost result loses nothing.

An operation such as watch reports what entered and left a set that the daemon keeps. That is the
user's set only if the user has read every earlier result. Whenever one is unread, the request asks
for whole sets instead, and reading its result turns them into changes.
"""

import dataclasses
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import numpy as np

from . import _arguments, _schema
from .columns import Runs

# Instances can end without this client's knowledge, so the least recently used one goes.
_MOST_INSTANCES = 4096
_STATUSES = _schema.messages["Request"].DESCRIPTOR.file.enum_types_by_name["ViewStatus"]
_INVALID = _STATUSES.values_by_name["VIEW_STATUS_INVALID"].number

# Where each result has its statuses, and what entered and left each of its lists.
_SHAPES = {
    "watch": (
        "entered.statuses",
        [("entered.seen.objects", "left.objects"), ("entered.seen.movers", "left.movers")],
    ),
    "interest": ("statuses", [("entered", "left")]),
}


@dataclass(frozen=True)
class SetQuery:
    """The part of a query that bears on sets."""

    viewers: list[int]
    forgotten: list[int]
    whole: bool


def set_query(kind: str, fields: _arguments.Fields) -> SetQuery | None:
    def ids(name: str) -> list[int]:
        given = [] if fields[name] is None else fields[name]
        return list(_arguments.integers(name, given, np.dtype(np.uint64)).ravel().tolist())

    return SetQuery(ids("viewers"), ids("forgotten"), fields["whole"]) if kind in _SHAPES else None


@dataclass
class _Viewer:
    last_sent: int  # Operations that name it are numbered from 1.
    last_read: int = 0  # When they are equal, the daemon's set is the user's.
    instance_id: int = 0
    sets: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))


@dataclass
class _Instance:
    viewers: dict[tuple[str, int], _Viewer] = field(default_factory=dict)
    has_forgotten: bool = False  # So the daemon may have a set for a viewer that is new here.


def _replace(result: Any, path: str, value: Any) -> Any:
    name, _, rest = path.partition(".")
    inner = _replace(getattr(result, name), rest, value) if rest else value
    return dataclasses.replace(result, **{name: inner})


def _lists(runs: Runs[Any]) -> list[list[int]]:
    firsts, values = runs.firsts.tolist(), runs.values.tolist()
    return [values[first:end] for first, end in zip(firsts, firsts[1:])]


def _runs(lists: list[list[int]], like: Runs[Any]) -> Runs[Any]:
    firsts = np.cumsum([0, *map(len, lists)], dtype=np.uint32)
    return Runs(firsts, np.array([each for ids in lists for each in ids], like.values.dtype))


class SentQuery:
    """One sending of an operation that has viewers."""

    def __init__(self, kind: str, query: SetQuery, instance: _Instance) -> None:
        self._kind = kind
        self._user_wants_whole = query.whole
        self.asked_for_whole = False
        self._viewers: list[tuple[_Viewer, int, bool]] = []
        for forgotten in query.forgotten:
            instance.viewers.pop((kind, forgotten), None)
            instance.has_forgotten = True
        for id in query.viewers:
            viewer = instance.viewers.get((kind, id))
            if not viewer:
                viewer = instance.viewers[kind, id] = _Viewer(int(instance.has_forgotten))
            was_current = viewer.last_read == viewer.last_sent
            viewer.last_sent += 1
            self._viewers.append((viewer, viewer.last_sent, was_current))

    def is_behind(self) -> bool:
        return not all(was_current for _, _, was_current in self._viewers)

    def read(self, result: Any, instance_id: int) -> Any:
        """Gives the changes since the user last read a result. Call it once, under the lock."""
        statuses, paths = _SHAPES[self._kind]
        valid = (attrgetter(statuses)(result) != _INVALID).tolist()
        # If the user has read a later result, that had these changes too.
        news = [number > viewer.last_read for viewer, number, _ in self._viewers]
        for (viewer, number, was_current), is_valid, is_news in zip(self._viewers, valid, news):
            if is_news and viewer.instance_id != instance_id:
                viewer.instance_id = instance_id
                viewer.sets.clear()
            if is_news and (is_valid or was_current):
                viewer.last_read = number
        for entered_path, left_path in paths:
            given = attrgetter(entered_path, left_path)(result)
            entered, left = map(_lists, given)
            for index, (viewer, _, _) in enumerate(self._viewers):
                held = viewer.sets[entered_path]
                if not (news[index] and valid[index]):
                    entered[index], left[index] = [], []
                    continue
                if self.asked_for_whole or self._user_wants_whole:
                    whole = set(entered[index])
                    entered[index], left[index] = sorted(whole - held), sorted(held - whole)
                held.difference_update(left[index])
                held.update(entered[index])
            if (self.asked_for_whole or not all(news)) and not self._user_wants_whole:
                result = _replace(result, entered_path, _runs(entered, given[0]))
                result = _replace(result, left_path, _runs(left, given[1]))
        return result


class ViewerSets:
    """Those of one connection, which outlast its sockets."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._instances: OrderedDict[str, _Instance] = OrderedDict()

    def _find(self, name: str) -> _Instance:
        self._instances.setdefault(name, _Instance())
        self._instances.move_to_end(name)
        if len(self._instances) > _MOST_INSTANCES:
            self._instances.popitem(last=False)
        return self._instances[name]

    def send(
        self, name: str, operations: Iterable[tuple[str, SetQuery | None]]
    ) -> dict[int, SentQuery]:
        """Call it for each request, in the order of sending. The keys are operations' indices."""
        sent = {}
        with self.lock:
            for index, (kind, query) in enumerate(operations):
                if query:
                    sent[index] = SentQuery(kind, query, self._find(name))
                elif kind == "reset_instance":
                    self._find(name).viewers.clear()
                    self._find(name).has_forgotten = True
                elif kind == "drop_instance":
                    self._instances.pop(name, None)
        whole = any(each.is_behind() for each in sent.values())
        for each in sent.values():
            each.asked_for_whole = whole
        return sent
