"""Stands between a client and a daemon, records their frames, and spoils them on request."""

import contextlib
import socket
import threading
from collections.abc import Callable, Iterator
from typing import Any

import schema

PATIENCE_S = 60  # It turns a hang into a failure, and measures nothing.


def framed(message: bytes) -> bytes:
    prefix, size = bytearray(), len(message)
    while size >= 128:
        prefix.append(size & 127 | 128)
        size >>= 7
    return bytes([*prefix, size]) + message


def messages(connection: socket.socket) -> Iterator[bytes]:
    """Ends when the connection does."""
    with connection.makefile("rb") as stream, contextlib.suppress(OSError):
        size = shift = 0
        while byte := stream.read(1):
            size, shift = size | (byte[0] & 127) << shift, shift + 7
            if byte[0] < 128:
                yield stream.read(size)
                size = shift = 0


def cut(*connections: socket.socket) -> None:
    for each in connections:
        with contextlib.suppress(OSError):
            each.shutdown(socket.SHUT_RDWR)


class Listener(contextlib.AbstractContextManager):
    """Calls `serve` on a thread of its own for each connection to a free port."""

    def __init__(self, serve: Callable[[socket.socket], None]) -> None:
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.socket.getsockname()[1]}"
        threading.Thread(target=self.accept, args=[serve], daemon=True).start()

    def accept(self, serve: Callable[[socket.socket], None]) -> None:
        with contextlib.suppress(OSError):
            while True:
                connection, _ = self.socket.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=serve, args=[connection], daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        cut(self.socket)
        self.socket.close()


class Relay(Listener):
    """The public methods are the actions that cases name."""

    def __init__(self, daemon_address: str) -> None:
        host, port = daemon_address.split(":")
        self.target = host, int(port)
        self.changed = threading.Condition()
        self.replies: list[Any] = []  # Those of the newest connection.
        self.connections: list[socket.socket] = []
        self.held_count = 0
        self.is_holding = self.is_trickling = self.takes_request = False
        self.replacement: bytes | None = None
        self.taken_request = b""
        super().__init__(self._pass_requests)

    def hold_replies(self) -> None:
        self.is_holding = True

    def await_held_reply(self) -> None:
        with self.changed:
            assert self.changed.wait_for(lambda: self.held_count, PATIENCE_S)

    def release_replies(self) -> None:
        with self.changed:
            self.is_holding, self.held_count = False, 0
            self.changed.notify_all()

    def cut(self) -> None:
        """Ends the connections, and with them the replies that are held."""
        with self.changed:
            cut(*self.connections)
            self.connections = []
            self.release_replies()

    def lose_reply(self) -> None:
        """The connection ends in place of the next reply."""
        self.replacement = b""

    def replace_reply(self, hexadecimal: str) -> None:
        """These bytes come in place of the next reply."""
        self.replacement = bytes.fromhex(hexadecimal)

    def trickle(self) -> None:
        """Replies come a byte at a time."""
        self.is_trickling = True

    def take_request(self) -> None:
        """The connection ends before the next request reaches the daemon."""
        self.takes_request = True

    def deliver_taken_request(self) -> None:
        with socket.create_connection(self.target) as far:
            far.sendall(framed(self.taken_request))
            assert next(messages(far))

    def _pass_requests(self, near: socket.socket) -> None:
        with near, socket.create_connection(self.target) as far:
            far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with self.changed:
                self.connections += [near, far]
            self.replies = []
            replies = threading.Thread(target=self._pass_replies, args=[far, near, self.replies],
                                       daemon=True)
            replies.start()
            with contextlib.suppress(OSError):
                for message in messages(near):
                    if self.takes_request:
                        self.takes_request, self.taken_request = False, message
                        break
                    far.sendall(framed(message))
            cut(near, far)
            replies.join()

    def _await_release(self, far: socket.socket, message: bytes) -> bytes:
        """The frame to pass on. It is empty if the connection is to end."""
        with self.changed:
            self.held_count += self.is_holding and far in self.connections
            self.changed.notify_all()
            self.changed.wait_for(lambda: not self.is_holding or far not in self.connections)
            if far not in self.connections:
                return b""
            replacement, self.replacement = self.replacement, None
            return framed(message) if replacement is None else replacement

    def _pass_replies(self, far: socket.socket, near: socket.socket, replies: list[Any]) -> None:
        with contextlib.suppress(OSError):
            for message in messages(far):
                frame = self._await_release(far, message)
                if not frame:
                    break
                replies.append(schema.CLASSES["Reply"].FromString(message))
                step = 1 if self.is_trickling else len(frame)
                for start in range(0, len(frame), step):
                    near.sendall(frame[start:start + step])
        cut(near, far)
