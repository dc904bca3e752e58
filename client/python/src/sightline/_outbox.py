"""Requests that wait for room in a socket."""

from collections import OrderedDict
from dataclasses import dataclass

from ._encoding import Chunks

ABANDONED_BYTES = 32 << 20
_OVERHEAD_BYTES = 256  # Roughly what Python takes for a queued request, besides its bytes.


@dataclass(frozen=True, eq=False)
class Request:
    chunks: Chunks
    only_reads: bool


class Outbox:
    """When a caller stops waiting, a read that is still here is dropped. A change stays."""

    def __init__(self) -> None:
        self._requests: OrderedDict[Request, int] = OrderedDict()  # With its bytes, if abandoned.
        self._abandoned_bytes = 0

    def __bool__(self) -> bool:
        return bool(self._requests)

    def has_room_for(self, request: Request) -> bool:
        return request.only_reads or self._abandoned_bytes < ABANDONED_BYTES

    def add(self, request: Request) -> bool:
        if self.has_room_for(request):
            self._requests[request] = 0
        return request in self._requests

    def take(self) -> Request:
        request, abandoned_bytes = self._requests.popitem(last=False)
        self._abandoned_bytes -= abandoned_bytes
        return request

    def abandon(self, request: Request) -> None:
        if request.only_reads:
            self._requests.pop(request, None)
        elif request in self._requests:
            self._requests[request] = _OVERHEAD_BYTES + sum(map(len, request.chunks))
            self._abandoned_bytes += self._requests[request]
