"""The client for asyncio."""

import asyncio
from collections import deque
from typing import TypeVar, cast

from . import _frames, _schema
from ._endpoint import BaseClient, Endpoint, Exchange
from ._operation import Operation
from ._outbox import Outbox, Request
from .batch import Batch
from .errors import Error
from .operations import served
from .scene import Scene

T = TypeVar("T")


class _Link(asyncio.Protocol):
    """One socket, with a future for each request that awaits its reply."""

    transport: asyncio.WriteTransport

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.received = bytearray()
        self.outbox = Outbox()
        self.is_writable = True
        self.unanswered: deque[asyncio.Future[_schema.Message] | None] = deque()
        self.waiting: dict[Request, asyncio.Future[_schema.Message]] = {}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.WriteTransport, transport)

    def pause_writing(self) -> None:
        self.is_writable = False

    def resume_writing(self) -> None:
        self.is_writable = True
        self.write()

    def write(self) -> None:
        while self.is_writable and self.outbox and not self.transport.is_closing():
            request = self.outbox.take()
            self.unanswered.append(self.waiting.get(request))
            # Not writelines, which in some versions of Python never pauses the writer.
            for chunk in request.chunks:
                self.transport.write(chunk)

    async def call(self, request: Request) -> _schema.Message:
        if not self.outbox.add(request):
            raise self.endpoint.behind()
        self.waiting[request] = asyncio.get_running_loop().create_future()
        try:
            self.write()
            return await self.waiting[request]
        finally:
            del self.waiting[request]
            self.outbox.abandon(request)

    def data_received(self, data: bytes) -> None:
        self.received += data
        try:
            while (reply := _frames.take_reply(self.received, self.endpoint.address)) is not None:
                # A caller who has stopped waiting keeps a place, so that later replies match.
                if self.unanswered and (future := self.unanswered.popleft()) and not future.done():
                    future.set_result(reply)
        except Error as error:
            self.end(error)

    def connection_lost(self, exc: Exception | None) -> None:
        self.end(self.endpoint.lost())

    def end(self, error: Error) -> None:
        self.transport.abort()
        for future in self.waiting.values():
            if not future.done():
                future.set_exception(error)


class _Connection:
    """A link that is made when it is needed, and again after it has failed."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.connecting = asyncio.Lock()
        self.uploading = asyncio.Lock()
        self.link: _Link | None = None
        self.closed = False

    async def _connect(self) -> _Link:
        endpoint, loop = self.endpoint, asyncio.get_running_loop()
        link = _Link(endpoint)
        try:
            await (
                loop.create_unix_connection(lambda: link, endpoint.path)
                if endpoint.path
                else loop.create_connection(lambda: link, endpoint.host, endpoint.port)
            )
        except OSError as cause:
            raise endpoint.unreachable(cause) from None
        endpoint.connection_count += 1
        if endpoint.greeting:
            link.outbox.add(Request([endpoint.greeting], only_reads=False))
        return link

    async def call(self, exchange: Exchange) -> _schema.Message:
        async with self.connecting:
            if self.closed:
                raise self.endpoint.closed()
            if not self.link or self.link.transport.is_closing():
                self.link = await self._connect()
        return await self.link.call(exchange.request())


class AsyncClient(BaseClient):
    """Client, with every call to be awaited. Calls that overlap share the connection, in order."""

    def _attach(self, endpoint: Endpoint) -> None:
        self._connection = _Connection(endpoint)

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the connection, for every client that shares it."""
        connection = self._connection
        async with connection.connecting:
            connection.closed = True
            if connection.link:
                connection.link.end(connection.endpoint.closed())

    async def send(self, batch: Batch, *, check: bool = True) -> None:
        """Answers the batch. With `check`, raises the first error among its operations."""
        connection = self._connection
        exchange = Exchange(connection.endpoint, batch, self.world, self.instance)
        try:
            reply = await asyncio.wait_for(connection.call(exchange), self.timeout)
        except Error:
            raise  # The daemon's own time-outs are TimeoutErrors too.
        except asyncio.TimeoutError:
            raise connection.endpoint.late(self.timeout) from None
        self.world_hash = reply.world_hash or self.world_hash
        exchange.finish(reply, check)

    async def ping(self) -> None:
        """Returns once the daemon has answered an empty request."""
        await self.send(Batch())

    async def upload(self, world: str, scene: Scene) -> int:
        """Serves the scene under that name, in place of any that had it. Returns its hash."""
        parts = served.upload(scene.encode())
        async with self._connection.uploading:
            return [await self.on(world)._submit(part) for part in parts][-1]

    async def unload(self, world: str) -> None:
        """Stops serving the world. Its instances keep it until they end."""
        await self.on(world)._submit(served.unload())

    async def _submit(self, operation: Operation[T]) -> T:
        batch = Batch()
        pending = batch._submit(operation)
        await self.send(batch)
        return pending.result
