"""Several operations in one request, and so in one round trip."""

from typing import Any, Generic, TypeVar, cast

from . import _frames, _schema
from ._generated import ABOUT_THE_DAEMON
from ._operation import Operation
from ._viewer_sets import SentQuery, ViewerSets
from .errors import Error, InvalidError, ProtocolError
from .operations import Operations

T = TypeVar("T")


class Pending(Generic[T]):
    """One operation of a batch."""

    def __init__(self, operation: Operation[T]) -> None:
        self._operation = operation
        self._result: T | None = None
        self._error: Error | None = None
        self._answered = False
        self._unread: tuple[ViewerSets, SentQuery, int] | None = None

    @property
    def result(self) -> T:
        """What the same method of a client returns or raises, once the batch has been sent."""
        if not self._answered:
            raise InvalidError("the batch has not been answered; pass it to the client's send()")
        if self._error:
            raise self._error
        if unread := self._unread:
            sets, sent, instance_id = unread
            with sets.lock:
                if self._unread:
                    self._result, self._unread = sent.read(self._result, instance_id), None
        return cast(T, self._result)

    @property
    def error(self) -> Error | None:
        """Why the operation failed, if it did."""
        return self._error

    def _take(self, result: _schema.Message) -> None:
        kind = result.WhichOneof("kind")
        try:
            if kind == "error":
                raise _frames.exception(result.error)
            if kind != self._operation.kind:
                raise ProtocolError(f"the daemon answered {self._operation.kind} with {kind}")
            self._result = self._operation.read(getattr(result, kind))
        except Error as error:
            self._error = error
        self._answered = True


class Batch(Operations):
    """Has a client's operations, but each only returns a Pending until a client sends the batch.

    They take effect in order, and no other request changes the instance between them. A batch
    copies its arrays, and may be sent again.
    """

    def __init__(self) -> None:
        self._pending: list[Pending[Any]] = []
        self.world_hash = 0
        """Of the world that answered. When it changes, so may the indices in results."""
        self.instance_id = 0
        """Of the instance that answered. When it changes, the name stands for a new instance."""

    def __len__(self) -> int:
        return len(self._pending)

    def _submit(self, operation: Operation[T]) -> Pending[T]:
        self._pending.append(Pending(operation))
        return self._pending[-1]

    def _is_about_the_daemon(self) -> bool:
        return all(pending._operation.kind in ABOUT_THE_DAEMON for pending in self._pending)

    def _begin(self) -> list[bytes]:
        """Forgets the last answers, so that a failure cannot leave them looking fresh."""
        for pending in self._pending:
            pending._answered, pending._result, pending._error = False, None, None
            pending._unread = None
        return [chunk for pending in self._pending for chunk in pending._operation.chunks]

    def _finish(
        self, reply: _schema.Message, check: bool, sets: ViewerSets, sent: dict[int, SentQuery]
    ) -> None:
        if reply.HasField("error"):
            raise _frames.exception(reply.error)
        if len(reply.results) != len(self):
            raise ProtocolError(f"{len(self)} operations got {len(reply.results)} results")
        self.world_hash, self.instance_id = reply.world_hash, reply.instance_id
        for pending, result in zip(self._pending, reply.results, strict=True):
            pending._take(result)
        for index, query in sent.items():
            self._pending[index]._unread = sets, query, reply.instance_id
        for pending in self._pending:
            if check and pending.error:
                raise pending.error
