"""The blocking client."""

import selectors
import socket
import threading
import time
from collections import deque
from typing import TypeVar

from . import _frames, _schema
from ._endpoint import BaseClient, Endpoint, Exchange
from ._operation import Operation
from ._outbox import Outbox, Request
from .batch import Batch
from .operations import served
from .scene import Scene

T = TypeVar("T")

_READ_BYTES = 1 << 18


class _Link:
    """One socket. It outlives a time-out, since instances may end with it."""

    def __init__(self, endpoint: Endpoint, timeout: float | None) -> None:
        self.endpoint = endpoint
        self.socket = self._connect(timeout)
        endpoint.connection_count += 1
        self.socket.setblocking(False)
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.socket, selectors.EVENT_READ)
        self.chunk = memoryview(bytearray(_READ_BYTES))
        self.received = bytearray()
        self.outbox = Outbox()
        self.unsent: deque[memoryview] = deque()  # The rest of one request.
        self.unanswered = 0
        if endpoint.greeting:
            self.outbox.add(Request([endpoint.greeting], only_reads=False))

    def _connect(self, timeout: float | None) -> socket.socket:
        endpoint = self.endpoint
        try:
            if not endpoint.path:
                opened = socket.create_connection((endpoint.host, endpoint.port), timeout)
                opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return opened
            with socket.socket(socket.AF_UNIX) as opened:
                opened.settimeout(timeout)
                opened.connect(endpoint.path)
                return opened.dup()
        except OSError as cause:
            raise endpoint.unreachable(cause) from None

    def close(self) -> None:
        self.selector.close()
        self.socket.close()

    def ended_while_idle(self) -> bool:
        """With no request open, the socket is readable only if the connection has ended."""
        return self.unanswered == 0 and any(
            events & selectors.EVENT_READ for _, events in self.selector.select(0)
        )

    def _write(self) -> None:
        try:
            while self.unsent or self.outbox:
                if not self.unsent:
                    self.unsent.extend(map(memoryview, filter(None, self.outbox.take().chunks)))
                    self.unanswered += 1
                self.unsent[0] = self.unsent[0][self.socket.send(self.unsent[0]) :]
                if not self.unsent[0]:
                    self.unsent.popleft()
        except BlockingIOError:
            pass
        except OSError:
            # The daemon may have said why it closed, and reading will tell.
            self.unsent.clear()

    def _read(self) -> None:
        try:
            size = self.socket.recv_into(self.chunk)
        except BlockingIOError:
            return
        except OSError:
            size = 0
        if size == 0:
            raise self.endpoint.lost()
        self.received += self.chunk[:size]

    def last_reply(self, deadline: float | None) -> _schema.Message | None:
        """Drops the replies that came too late for earlier requests. None after the deadline."""
        while True:
            self._write()
            while (reply := _frames.take_reply(self.received, self.endpoint.address)) is not None:
                self.unanswered -= 1
                if self.unanswered == 0 and not self.outbox:
                    return reply
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return None
            # Reading goes on while writing, or unread replies would stop the daemon from reading.
            writing = selectors.EVENT_WRITE if self.unsent else 0
            self.selector.modify(self.socket, selectors.EVENT_READ | writing)
            if any(events & selectors.EVENT_READ for _, events in self.selector.select(left)):
                self._read()


class _Connection:
    """A link that is made when it is needed, and again after it has failed."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.lock = threading.RLock()
        self.link: _Link | None = None
        self.closed = False

    def drop(self) -> None:
        if self.link:
            self.link.close()
        self.link = None

    def call(self, exchange: Exchange, timeout: float | None) -> _schema.Message:
        with self.lock:
            if self.closed:
                raise self.endpoint.closed()
            deadline = None if timeout is None else time.monotonic() + timeout
            if self.link and self.link.ended_while_idle():
                self.drop()
            self.link = self.link or _Link(self.endpoint, timeout)
            outbox, request = self.link.outbox, exchange.request()
            try:
                if not outbox.has_room_for(request):
                    self.link.last_reply(deadline)  # Only a call moves the earlier requests on.
                is_added = outbox.add(request)
                reply = self.link.last_reply(deadline) if is_added else None
            except BaseException:
                # Ctrl-C too, which may have come between a write and its bookkeeping.
                self.drop()
                raise
            if reply is None:
                outbox.abandon(request)
                raise self.endpoint.late(timeout) if is_added else self.endpoint.behind()
            return reply


class Client(BaseClient):
    """A connection to a daemon, made by the first call. Threads that share it take turns.

    `world` may be left out when the daemon serves only one. `address` is HOST:PORT or unix:PATH,
    and defaults to $SIGHTLINE_SERVER, then 127.0.0.1:7370. `token` defaults to $SIGHTLINE_TOKEN.
    """

    def _attach(self, endpoint: Endpoint) -> None:
        self._connection = _Connection(endpoint)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the connection, for every client that shares it."""
        with self._connection.lock:
            self._connection.closed = True
            self._connection.drop()

    def send(self, batch: Batch, *, check: bool = True) -> None:
        """Answers the batch. With `check`, raises the first error among its operations."""
        exchange = Exchange(self._connection.endpoint, batch, self.world, self.instance)
        reply = self._connection.call(exchange, self.timeout)
        self.world_hash = reply.world_hash or self.world_hash
        exchange.finish(reply, check)

    def ping(self) -> None:
        """Returns once the daemon has answered an empty request."""
        self.send(Batch())

    def upload(self, world: str, scene: Scene) -> int:
        """Serves the scene under that name, in place of any that had it. Returns its hash."""
        with self._connection.lock:
            return [self.on(world)._submit(part) for part in served.upload(scene.encode())][-1]

    def unload(self, world: str) -> None:
        """Stops serving the world. Its instances keep it until they end."""
        self.on(world)._submit(served.unload())

    def _submit(self, operation: Operation[T]) -> T:
        batch = Batch()
        pending = batch._submit(operation)
        self.send(batch)
        return pending.result
