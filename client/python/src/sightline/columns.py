"""The types of the columns in results, and how a result's dataclass is filled from a message."""

import functools
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from enum import Enum
from typing import Annotated, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _schema

T = TypeVar("T")

# An annotation is the shape of one item or, for Runs, the column whose division they share.
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.int32]
Counts = NDArray[np.uint32]
Ids = NDArray[np.uint64]
Bytes = NDArray[np.uint8]
Booleans = NDArray[np.bool_]

# In place of an index.
NONE = -1
OUTDOORS = -1
MOVER = -2
AUTOMATIC = -2
SPHERE = -2


@dataclass(frozen=True, eq=False)
class Runs(Generic[T]):
    """A list for each item: `runs[i]` is `values[firsts[i]:firsts[i + 1]]`."""

    firsts: Counts
    values: T

    def __len__(self) -> int:
        return max(len(self.firsts) - 1, 0)

    def __getitem__(self, item: int) -> T:
        item = range(len(self))[item]
        values: Any = self.values
        return typing.cast(T, values[self.firsts[item] : self.firsts[item + 1]])

    def __iter__(self) -> Iterator[T]:
        return (self[item] for item in range(len(self)))


def column(message: _schema.Message, name: str) -> NDArray[Any]:
    """A read-only array over the field's bytes."""
    dtype = _schema.column_types.get((message.DESCRIPTOR.name, name), np.dtype(np.uint8))
    return np.frombuffer(getattr(message, name), dtype)


def _column_reader(
    message_name: str, name: str, dtype: Any = None, item_shape: tuple[int, ...] = ()
) -> Callable[[_schema.Message], Any]:
    dtype = dtype or _schema.column_types.get((message_name, name), np.dtype(np.uint8))
    # Most columns are not asked for. Being read-only, one empty array serves all results.
    empty = np.frombuffer(b"", dtype).reshape(0, *item_shape)

    def read_column(message: _schema.Message) -> NDArray[Any]:
        if not (data := getattr(message, name)):
            return empty
        array = np.frombuffer(data, dtype)
        return array.reshape(-1, *item_shape) if item_shape else array

    return read_column


def _reader(
    message_name: str, name: str, hint: Any, divided_like: str = ""
) -> Callable[[_schema.Message], Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint == Booleans:
        return _column_reader(message_name, name, np.bool_)
    if origin is Annotated and isinstance(arguments[1], str):
        return _reader(message_name, name, arguments[0], arguments[1])
    if origin is Annotated:
        return _column_reader(message_name, name, item_shape=tuple(arguments[1]))
    if origin is Runs:
        firsts = _column_reader(message_name, f"first_{divided_like or name}")
        values = _reader(message_name, name, arguments[0])
        return lambda message: Runs(firsts(message), values(message))
    if hint in (Floats, Doubles, Indices, Counts, Ids, Bytes):
        return _column_reader(message_name, name)
    if is_dataclass(hint):
        return lambda message: read(typing.cast(Any, hint), getattr(message, name))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return lambda message: hint(getattr(message, name))
    return lambda message: (origin or hint)(getattr(message, name))


@functools.cache
def _readers(result_class: Any, message_name: str) -> dict[str, Callable[[_schema.Message], Any]]:
    hints = typing.get_type_hints(result_class, include_extras=True)
    return {name: _reader(message_name, name, hint) for name, hint in hints.items()}


def read(result_class: Callable[..., T], message: _schema.Message, **given: Any) -> T:
    """Fills each field that is not given from the message's field of the same name."""
    for name, reader in _readers(result_class, message.DESCRIPTOR.name).items():
        if name not in given:
            given[name] = reader(message)
    # A frozen dataclass's own __init__ takes as long as all the rest.
    result: T = object.__new__(typing.cast(Any, result_class))
    vars(result).update(given)
    return result
