"""Draws every run over a rink, if there are only a few."""

import sys
from collections.abc import Iterator
from itertools import islice

Cell = tuple[int, int]
MOST = 40
SIDE = 28
WIDTH = 640


def runs(path: list[Cell], free: set[Cell], drain: Cell) -> Iterator[list[Cell]]:
    row, col = path[-1]
    if path[-1] == drain:
        if not free:
            yield path
        return
    for cell in (row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col):
        if cell in free:
            yield from runs([*path, cell], free - {cell}, drain)


def middle(index: int) -> int:
    return index * SIDE + SIDE // 2


def panel(cells: dict[Cell, str], run: list[Cell]) -> str:
    shapes = [
        f'<rect x="{col * SIDE}" y="{row * SIDE}" width="{SIDE}" height="{SIDE}" stroke="#fff" '
        f'fill="{"#1b2733" if kind == "#" else "#d6ecf8"}"/>'
        for (row, col), kind in cells.items()
    ]
    if run:
        steps = "M" + "L".join(f"{middle(col)} {middle(row)}" for row, col in run)
        pen = 'fill="none" stroke="#0b62a8" stroke-width="4"'
        shapes.append(f'<path class="run" d="{steps}" {pen}/>')
    shapes += [
        f'<circle cx="{middle(col)}" cy="{middle(row)}" r="9" fill="#0b62a8"/>'
        f'<text x="{middle(col)}" y="{middle(row) + 4}" fill="#fff">{kind}</text>'
        for (row, col), kind in cells.items()
        if kind in "GD"
    ]
    return "".join(shapes)


def main() -> None:
    lines = sys.stdin.read().split()[2:]
    cells = {(row, col): kind for row, line in enumerate(lines) for col, kind in enumerate(line)}
    where = {kind: cell for cell, kind in cells.items()}
    free = {cell for cell, kind in cells.items() if kind in ".D"}
    found = list(islice(runs([where["G"]], free, where["D"]), MOST + 1))
    # With no run, or too many, the picture is of the rink alone.
    shown = found if 0 < len(found) <= MOST else [[]]
    width, height = len(lines[0]) * SIDE + 12, len(lines) * SIDE + 12
    across = min(len(shown), max(1, WIDTH // width))
    size = across * width, -(-len(shown) // across) * height
    print('<svg xmlns="http://www.w3.org/2000/svg"')
    print(f' width="{size[0]}" height="{size[1]}" viewBox="-6 -6 {size[0]} {size[1]}"')
    print('font-family="sans-serif" font-size="12" text-anchor="middle" stroke-linejoin="round">')
    for index, run in enumerate(shown):
        row, col = divmod(index, across)
        print(f'<g transform="translate({col * width} {row * height})">{panel(cells, run)}</g>')
    print("</svg>")


main()
