"""Where the daemon is, and what both clients share around a connection."""

import copy
import os
from abc import ABC, abstractmethod
from typing import TypeVar

from . import _frames
from ._outbox import ABANDONED_BYTES, Request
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

    def _request(self, batch: Batch) -> Request:
        # Naming a world that is not there would fail the operations that are about the daemon.
        names = {"world": self.world, "instance": self.instance}
        fields = {} if batch._is_about_the_daemon() else names
        return Request(_frames.request(batch._begin(), **fields), batch._only_reads())
