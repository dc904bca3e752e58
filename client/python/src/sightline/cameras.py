"""Cameras. For views() and watch(), one holds many: give it arrays with an entry for each."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Fields, each, numbers, point, rows, shared_length
from .errors import InvalidError


def _split(value: ArrayLike | None) -> tuple[Any, Any]:
    """A number that all cameras share, or else a column."""
    return (None, value) if np.ndim(np.asarray(value)) else (value, None)


@dataclass(frozen=True, eq=False)
class Camera:
    """A perspective camera. Directions may have any length."""

    eye: ArrayLike
    forward: ArrayLike
    up: ArrayLike | None = None
    """Default: the world's."""
    fov_degrees: ArrayLike | None = None
    """Horizontal. Default 90."""
    aspect: float | None = None
    """Width over height. Default 16/9."""
    near: float = 0
    far: ArrayLike | None = None

    def _lens(self, fov_degrees: Any, far: Any) -> Fields:
        return {
            "fov_degrees": fov_degrees,
            "aspect": self.aspect,
            "near_distance": self.near,
            "far_distance": far,
        }

    def _one(self) -> Fields:
        pose = {
            "eye": point("eye", self.eye),
            "forward": point("forward", self.forward),
            "up": None if self.up is None else point("up", self.up),
        }
        return {"perspective": pose | self._lens(self.fov_degrees, self.far)}

    def _many(self) -> Fields:
        eyes, forwards = rows("eye", self.eye, 3), rows("forward", self.forward, 3)
        ups = None if self.up is None else rows("up", self.up, 3)
        (fov, fovs), (far, fars) = _split(self.fov_degrees), _split(self.far)
        count = shared_length(eyes, forwards, ups, fovs, fars)
        return {
            "shared": {"perspective": self._lens(fov, far)},
            "count": count,
            "eyes": each("eye", eyes, count, 3),
            "forwards": each("forward", forwards, count, 3),
            "ups": each("up", ups, count, 3),
            "fovs_degrees": each("fov_degrees", fovs, count),
            "distances": each("far", fars, count),
        }


@dataclass(frozen=True, eq=False)
class AllRoundCamera:
    """Looks in every direction, up to a straight-line distance. For visibility only."""

    eye: ArrayLike
    range: ArrayLike | None = None

    def _one(self) -> Fields:
        return {"all_round": {"eye": point("eye", self.eye), "range_distance": self.range}}

    def _many(self) -> Fields:
        eyes = rows("eye", self.eye, 3)
        shared, ranges = _split(self.range)
        count = shared_length(eyes, ranges)
        return {
            "shared": {"all_round": {"range_distance": shared}},
            "count": count,
            "eyes": each("eye", eyes, count, 3),
            "distances": each("range", ranges, count),
        }


@dataclass(frozen=True, eq=False)
class MatrixCamera:
    """A perspective view-projection of shape (4, 4), where clip = matrix @ (x, y, z, 1).

    Transpose one that was made for row vectors, or that was read from column-major memory.
    """

    matrix: ArrayLike
    depth_range: Literal["minus-one-to-one", "zero-to-one", "one-to-zero", "one-to-minus-one"]
    """The depth, after the division by w, at the near plane and at the far plane."""

    def _elements(self) -> Any:
        matrices = numbers("matrix", self.matrix)
        if matrices.shape[-2:] != (4, 4):
            raise InvalidError(f"matrix must have shape (4, 4) or (n, 4, 4), not {matrices.shape}")
        return matrices.reshape(-1, 16)

    def _convention(self) -> Fields:
        return {"row_major": True, "depth_range": self.depth_range}

    def _one(self) -> Fields:
        return {"matrix": self._convention() | {"elements": self._elements()}}

    def _many(self) -> Fields:
        matrices = self._elements()
        return {
            "shared": {"matrix": self._convention()},
            "count": len(matrices),
            "matrices": matrices,
        }


AnyCamera = Camera | AllRoundCamera | MatrixCamera
