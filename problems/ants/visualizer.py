"""Draws every way to move for up to 16 ants."""

from collections.abc import Iterator

Cell = tuple[int, int]
SIDE = 18


def ways(cells: list[Cell], moves: dict[Cell, Cell]) -> Iterator[dict[Cell, Cell]]:
    if len(moves) == len(cells):
        yield moves
        return
    x, y = ant = cells[len(moves)]
    for step in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
        if step in cells and step not in moves.values() and moves.get(step) != ant:
            yield from ways(cells, {**moves, ant: step})


def arrow(start: Cell, end: Cell) -> str:
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    back, side = (x + 0.4 * dx, y + 0.4 * dy), (0.2 * dy, 0.2 * dx)
    return (
        f"M{x} {y}l{dx} {dy}M{back[0] + side[0]:.1f} {back[1] + side[1]:.1f}"
        f"L{x + 0.65 * dx:.2f} {y + 0.65 * dy:.2f}L{back[0] - side[0]:.1f} {back[1] - side[1]:.1f}"
    )


def main() -> None:
    n, m = map(int, input().split())
    found = list(ways([(x, y) for y in range(n) for x in range(m)], {})) if n * m <= 16 else []
    if not found:
        return
    across = min(len(found), 44 // m)
    width, height = across * m, -(-len(found) // across) * n
    print('<svg xmlns="http://www.w3.org/2000/svg"')
    print(f' width="{width * SIDE}" height="{height * SIDE}" stroke-width="0.08"')
    print(f'viewBox="-0.5 -0.5 {width} {height}" stroke-linecap="round">')
    for index, moves in enumerate(found):
        row, col = divmod(index, across)
        steps = "".join(arrow(start, end) for start, end in moves.items())
        print(f'<g transform="translate({col * m} {row * n})">')
        print(f'<rect x="-0.4" y="-0.4" width="{m - 0.2}" height="{n - 0.2}" fill="#f6ead6"/>')
        print(f'<path class="way" d="{steps}" fill="none" stroke="#7a3500"/></g>')
    print("</svg>")


main()
