"""Where the daemon is, and what both clients share around a connection."""

import copy
import os
import secrets
from abc import ABC, abstractmethod
from typing import TypeVar

from . import _frames, _schema
from ._generated import READING
from ._outbox import ABANDONED_BYTES, Request
from ._viewer_sets import SentQuery, ViewerSets
from .batch import Batch
from .errors import DisconnectedError, InvalidError, LimitError, TimedOutError
from .operations import Operations

DEFAULT_ADDRESS = "127.0.0.1:7370"

Self = TypeVar("Self", bound="BaseClient")


class Endpoint:
    def __init__(self, address: str | None, token: str | None) -> None:
        self.address = address or os.environ.get("SIGHTLINE_SERVER") or DEFAULT_ADDRESS
        token = (os.environ.get("SIGHTLINE_TOKEN", "") if token is None else token).strip()
        self.greeting = b"".join(_frames.request([], token=token)) if token else b""
        self.path = self.address[len("unix:") :] if self.address.startswith("unix:") else None
        if self.path and self.path.startswith("@"):
            self.path = "\0" + self.path[1:]  # Linux's abstract namespace.
        host, _, port = self.address.rpartition(":")
        if not self.path and not (host and port.isdecimal() and int(port) < 1 << 16):
            raise InvalidError(f"the address must be HOST:PORT or unix:PATH, not {self.address!r}")
        self.host, self.port = host.strip("[]"), 0 if self.path else int(port)
        self.viewer_sets = ViewerSets()
        self.client_id = secrets.randbits(64)
        self.connection_count = 0

    def unreachable(self, cause: OSError) -> DisconnectedError:
        return DisconnectedError(f"cannot connect to {self.address}: {cause.strerror or cause}")

    def lost(self) -> DisconnectedError:
        return DisconnectedError(f"the connection to {self.address} ended before the reply")

    def closed(self) -> DisconnectedError:
        return DisconnectedError("the client has been closed")

    def behind(self) -> LimitError:
        return LimitError(
            f"{self.address} is behind: the changes that timed out unsent have reached their limit,"
            f" {ABANDONED_BYTES} bytes"
        )

    def late(self, timeout: float | None) -> TimedOutError:
        return TimedOutError(f"{self.address} did not answer within {timeout:g} s")


class Exchange:
    """One sending of a batch."""

    def __init__(
        self, endpoint: Endpoint, batch: Batch, world: str | None, instance: str | None
    ) -> None:
        self._endpoint = endpoint
        self._batch = batch
        self._chunks = batch._begin()
        self._operations = [pending._operation for pending in batch._pending]
        # Naming a world that is not there would fail the operations that are about the daemon.
        self._world, self._instance = (
            (None, None) if batch._is_about_the_daemon() else (world, instance)
        )
        self._sent: dict[int, SentQuery] = {}

    def request(self) -> Request:
        """Call it once connected, in the order of sending."""
        endpoint = self._endpoint
        steps = ((each.kind, each.set_query) for each in self._operations)
        self._sent = endpoint.viewer_sets.send(self._instance or "", steps)
        fields: dict[str, str | int | None] = {"world": self._world, "instance": self._instance}
        if self._sent:
            fields["whole_sets"] = any(each.asked_for_whole for each in self._sent.values())
            fields["client_id"] = endpoint.client_id
            fields["connection_number"] = endpoint.connection_count - 1
        only_reads = all(each.kind in READING for each in self._operations)
        return Request(_frames.request(self._chunks, **fields), only_reads)

    def finish(self, reply: _schema.Message, check: bool) -> None:
        self._batch._finish(reply, check, self._endpoint.viewer_sets, self._sent)


class BaseClient(Operations, ABC):
    def __init__(
        self,
        world: str | None = None,
        *,
        instance: str | None = None,
        address: str | None = None,
        token: str | None = None,
        timeout: float | None = 30,
    ) -> None:
        self._attach(Endpoint(address, token))
        self.world = world
        self.instance = instance
        self.timeout = timeout
        """Seconds for each request, connecting included. None waits for ever."""
        self.world_hash = 0
        """Of the world that last answered. When it changes, so may the indices in results."""

    @abstractmethod
    def _attach(self, endpoint: Endpoint) -> None:
        """Makes the connection that this client and its copies share."""

    def on(self: Self, world: str | None = None, *, instance: str | None = None) -> Self:
        """A client that shares this connection, for another world or for an instance."""
        other = copy.copy(self)
        other.world, other.instance, other.world_hash = world or self.world, instance, 0
        return other
