"""Draws the rows that race Embree.

    tests/bench/run --json | python3 tests/bench/chart.py >docs/performance.svg
"""

import json
import sys

ROWS = ["sight", "sight-clear", "hit", "ground", "socket-sight", "socket-ground"]
RIVALS = [("ours", "Sightline", "#1f77b4"), ("peer", "Embree, in-process", "#a0a4a8")]
WIDTH, LEFT, TOP, BAR, GAP = 640, 120, 44, 16, 12


def rectangle(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.0f}" height="{BAR - 2}" fill="{colour}"/>'


def label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.0f}" y="{y + BAR - 4}">{text}</text>'


def draw(results: dict[str, dict[str, float]]) -> list[str]:
    longest = max(results[row][key] for row in ROWS for key, _, _ in RIVALS)
    scale = (WIDTH - LEFT - 70) / longest
    height = TOP + len(ROWS) * (2 * BAR + GAP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        label(10, 12, "Time a query"),
    ]
    for rank, (key, name, colour) in enumerate(RIVALS):
        x = LEFT + 110 * rank
        parts += [rectangle(x, 12, BAR, colour), label(x + BAR + 5, 12, name)]
        for place, row in enumerate(ROWS):
            y = TOP + place * (2 * BAR + GAP) + rank * BAR
            time = results[row][key]
            parts += [rectangle(LEFT, y, scale * time, colour)]
            parts += [label(LEFT + scale * time + 5, y, f"{time:.0f} ns")]
            parts += [label(10, y + BAR // 2, row)] if rank == 0 else []
    return [*parts, "</svg>"]


print(*draw({row["name"]: row for row in map(json.loads, sys.stdin)}), sep="\n")
