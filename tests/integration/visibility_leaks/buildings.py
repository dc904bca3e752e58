"""World files of box-shaped rooms, whose clusters and portals a test can then spoil."""

import json
import random
from pathlib import Path
from typing import Any

import numpy as np

Point = tuple[float, float, float]
Part = dict[str, Any]

ROOM = 6


def box(name: str, low: Point, high: Point, **properties: Any) -> Part:
    return {"name": name, "box": {"min": list(low), "max": list(high)}, **properties}


class Building:
    """A grid of rooms in metres, with Z up. There is a doorway in each inner wall, a window with a
    porch in the south wall of the first room, and a chest in each room."""

    def __init__(
        self, columns: int, rows: int, height: float = 3, wall: float = 0.2, roof: bool = True
    ) -> None:
        self.height, self.wall = height, wall
        self.random = random.Random(columns * rows)
        self.clusters: dict[str, Part] = {}
        self.portals: dict[str, Part] = {}
        self.openings: dict[str, tuple[Point, Point]] = {}
        width, depth = ROOM * columns, ROOM * rows
        self.objects = [box("ground", (-20, -20, -0.2), (width + 20, depth + 20, 0))]
        if roof:
            self.objects.append(box("roof", (0, 0, height), (width, depth, height + 0.2)))
        for x in range(columns + 1):
            for y in range(rows + 1):
                if x < columns and y < rows:
                    self._add_room(x, y)
                if y < rows:
                    self._add_wall(f"west {x} {y}", 0, x, y, (0, 2.1) if 0 < x < columns else None)
                if x < columns:
                    heights = (0, 2.1) if 0 < y < rows else (1, 2) if x == y == 0 else None
                    self._add_wall(f"south {x} {y}", 1, y, x, heights)
        (left, _, sill), (right, _, lintel) = self.openings["south 0 0"]
        porch = {"parent_visible": True, "visible_from_parent": True}
        self.clusters["porch"] = box("porch", (left, -wall, sill), (right, 0, lintel), **porch)

    def _add_room(self, column: int, row: int) -> None:
        name, x, y = f"room {column} {row}", ROOM * column, ROOM * row
        self.clusters[name] = box(name, (x, y, 0), (x + ROOM, y + ROOM, self.height))
        x, y = x + self.random.uniform(1, 4), y + self.random.uniform(1, 4)
        self.objects.append(box(f"chest {column} {row}", (x, y, 0), (x + 1, y + 0.5, 0.8)))

    def _add_wall(
        self, name: str, axis: int, line: int, cell: int, opening: tuple[float, float] | None
    ) -> None:
        def point(across: float, along: float, up: float) -> Point:
            across += ROOM * line
            return (along, across, up) if axis else (across, along, up)

        start, end = ROOM * cell, ROOM * (cell + 1)
        pieces: list[tuple[float, float, float, float]] = [(start, end, 0, self.height)]
        if opening:
            sill, lintel = opening
            left = start + self.random.uniform(1, 2.5)
            right = left + 1
            pieces = [(start, left, 0, self.height), (right, end, 0, self.height)]
            pieces += [(left, right, lintel, self.height)] + [(left, right, 0, sill)] * (sill > 0)
            outline = [(left, sill), (right, sill), (right, lintel), (left, lintel)]
            self.portals[name] = {"name": name, "vertices": [point(0, *at) for at in outline]}
            self.openings[name] = point(0, left, sill), point(0, right, lintel)
        half = self.wall / 2
        for first, last, bottom, top in pieces:
            self.objects.append(box(name, point(-half, first, bottom), point(half, last, top)))

    def move_corners(self, portal: str, corners: list[int], offset: Point) -> None:
        vertices = self.portals[portal]["vertices"]
        for corner in corners:
            vertices[corner] = np.add(vertices[corner], offset).tolist()

    def remove_cluster(self, name: str) -> None:
        """Its portals go too, since a portal must lie in two clusters."""
        bounds = self.clusters.pop(name)["box"]
        self.portals = {
            key: portal
            for key, portal in self.portals.items()
            if not np.array_equal(
                np.clip(portal["vertices"], bounds["min"], bounds["max"]), portal["vertices"]
            )
        }

    def flatten_inner_walls(self) -> None:
        """Makes them single sheets that face either way."""
        for part in self.objects:
            if part["name"] in self.openings and part["name"] != "south 0 0":
                low, high = part.pop("box").values()
                axis = int(part["name"].startswith("south"))
                low[axis] = high[axis] = (low[axis] + high[axis]) / 2
                corners = [low, [*high[:2], low[2]], high, [*low[:2], high[2]]]
                face = self.random.choice([[0, 1, 2, 3], [3, 2, 1, 0]])
                part["mesh"] = {"vertices": corners, "faces": [face]}

    def write(self, path: Path, unit: float = 1, up: str = "z", yaw: float = 0) -> Any:
        """`unit` is the length of a metre. Returns the matrix that takes the file's points back."""
        cos, sin = np.cos(yaw), np.sin(yaw)
        turn = unit * np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        if up == "y":
            turn = np.array([turn[0], turn[2], -turn[1]])
        matrix = np.column_stack([turn, np.zeros(3)]).tolist()
        parts = {
            "clusters": list(self.clusters.values()),
            "portals": list(self.portals.values()),
            "objects": self.objects,
        }
        placed = {key: [part | {"matrix": matrix} for part in parts[key]] for key in parts}
        path.write_text(json.dumps({"version": 1, "up": up, **placed}))
        return np.linalg.inv(turn)
