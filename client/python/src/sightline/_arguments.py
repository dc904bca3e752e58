"""From what callers pass to checked columns and fields."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import InvalidError

Fields = dict[str, Any]

# A door by its name or its portal's index, or several.
DoorsLike = str | SupportsIndex | Iterable[str | SupportsIndex]


def numbers(name: str, values: ArrayLike, dtype: DTypeLike | None = np.float32) -> NDArray[Any]:
    if type(values) is np.ndarray and values.dtype == dtype:
        return values
    try:
        # What is too large for a float becomes infinite, and the daemon calls that item invalid.
        with np.errstate(over="ignore"):
            return np.asarray(values, dtype=dtype)
    except (TypeError, ValueError, OverflowError) as cause:
        raise InvalidError(f"{name} must be an array of numbers: {cause}") from None


def integers(name: str, values: ArrayLike, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Refuses what a cast would change in silence: fractions, masks and numbers out of range."""
    if type(values) is np.ndarray and values.dtype == dtype:
        return values
    given: Any = list(values) if isinstance(values, (set, frozenset)) else values
    try:
        array = np.asarray(given)
        if array.dtype.kind == "b":
            raise TypeError("it holds booleans")
        if array.dtype.kind not in "iu":
            # NumPy makes floats of a list that has ids on both sides of 2^63.
            array = np.array(
                [operator.index(each) for each in np.array(given, object).flat], object
            )
    except (TypeError, ValueError) as cause:
        raise InvalidError(f"{name} must be whole numbers: {cause}") from None
    limits = np.iinfo(dtype)
    if array.size and not limits.min <= int(array.min()) <= int(array.max()) <= limits.max:
        raise InvalidError(f"{name} must be from {limits.min} to {limits.max}")
    return array.astype(dtype, copy=False)


def octets(name: str, values: ArrayLike | None) -> bytes | None:
    return None if values is None else integers(name, values, np.dtype(np.uint8)).tobytes()


def rows(
    name: str, values: ArrayLike, width: int, dtype: DTypeLike | None = np.float32
) -> NDArray[Any]:
    """Gives shape (n, width), from one row or an array of rows with any leading axes."""
    array = numbers(name, values, dtype)
    if array.shape != (0,) and array.shape[-1:] != (width,):
        raise InvalidError(f"{name} must have shape (n, {width}) or ({width},), not {array.shape}")
    return array if array.ndim == 2 else array.reshape(-1, width)


def point(name: str, value: ArrayLike) -> NDArray[np.floating[Any]]:
    array = rows(name, value, 3)
    if len(array) != 1:
        raise InvalidError(f"{name} must be one point, not {len(array)}")
    return array


def shared_length(*columns: Any) -> int:
    """The length of those that are neither None nor one entry for all."""
    lengths = [len(column) for column in columns if column is not None]
    return next((length for length in lengths if length != 1), min(len(lengths), 1))


def each(name: str, values: ArrayLike | None, count: int, width: int = 1) -> Any:
    """A column with an entry for each of `count` items, where one entry may stand for all."""
    if values is None:
        return None
    if width > 1:
        array: NDArray[Any] = rows(name, values, width)
    else:
        # Python's own numbers are kept, since only the column's type says how to convert them.
        array = np.asarray(values, None if isinstance(values, np.ndarray) else object).reshape(-1)
    if len(array) not in (1, count):
        raise InvalidError(f"{name} has {len(array)} entries for {count} items")
    return array if len(array) == count else np.broadcast_to(array, (count, *array.shape[1:]))


def doors(given: DoorsLike | None) -> Fields | None:
    if given is None:
        return None
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return {
        "names": [door for door in listed if isinstance(door, str)],
        "portals": [door for door in listed if not isinstance(door, str)],
    }


def selection(
    owner: str, objects: ArrayLike | None, movers: ArrayLike | None, count: int
) -> Fields | None:
    if objects is None and movers is None:
        return None
    return {
        "objects": each(f"{owner}_objects", objects, count),
        "movers": each(f"{owner}_movers", movers, count),
    }
