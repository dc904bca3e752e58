"""One operation, ready to send, and the methods that make them."""

import functools
import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

from . import _encoding, _schema, columns
from ._viewer_sets import SetQuery, set_query

if TYPE_CHECKING:
    from .async_client import AsyncClient
    from .batch import Batch, Pending
    from .client import Client

P = ParamSpec("P")
T = TypeVar("T")
U = TypeVar("U")

_KINDS = _schema.messages["Operation"].DESCRIPTOR.fields_by_name
_OPERATIONS = _schema.messages["Request"].DESCRIPTOR.fields_by_name["operations"]


@dataclass(frozen=True)
class Operation(Generic[T]):
    kind: str
    chunks: _encoding.Chunks  # As one entry of Request.operations.
    read: Callable[[_schema.Message], T]
    set_query: SetQuery | None = None

    def then(self, convert: Callable[[T], U]) -> "Operation[U]":
        return Operation(self.kind, self.chunks, lambda message: convert(self.read(message)))


def custom(kind: str, read: Callable[[_schema.Message], T], /, **fields: Any) -> Operation[T]:
    query = _encoding.encode(_KINDS[kind].message_type.name, fields)
    chunks = _encoding.nest(_OPERATIONS, _encoding.nest(_KINDS[kind], query))
    return Operation(kind, chunks, read, set_query(kind, fields))


def query(kind: str, result_class: Callable[..., T], /, **fields: Any) -> Operation[T]:
    return custom(kind, functools.partial(columns.read, result_class), **fields)


def command(kind: str, /, **fields: Any) -> Operation[None]:
    return custom(kind, lambda _: None, **fields)


class Method(Generic[P, T]):
    """Offers a function that makes an operation as a method of the two clients and of Batch.

    Each operation is thus written once, and still has its own types in all three.
    """

    def __init__(self, make: Callable[P, Operation[T]]) -> None:
        @functools.wraps(make)
        def method(owner: Any, /, *arguments: Any, **options: Any) -> Any:
            return owner._submit(make(*arguments, **options))

        # For help(), which drops a method's first parameter, and spells ArrayLike out at length.
        self_parameter = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
        own = inspect.signature(make).parameters.values()
        parameters = [self_parameter, *(each.replace(annotation=each.empty) for each in own)]
        method.__dict__["__signature__"] = inspect.Signature(parameters)
        self._method: Any = method

    @overload
    def __get__(self, owner: "Client", owner_class: Any) -> Callable[P, T]: ...

    @overload
    def __get__(
        self, owner: "AsyncClient", owner_class: Any
    ) -> Callable[P, Coroutine[Any, Any, T]]: ...

    @overload
    def __get__(self, owner: "Batch", owner_class: Any) -> Callable[P, "Pending[T]"]: ...

    def __get__(self, owner: Any, owner_class: Any) -> Any:
        return self._method.__get__(owner, owner_class)
