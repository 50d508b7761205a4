"""Draws every trail over a board of up to six squares, if there are at most 100."""

from collections.abc import Iterator
from itertools import islice, pairwise

Point = tuple[int, int]
MOST = 100
SIDE = 34


def trails(path: list[Point], end: Point) -> Iterator[list[Point]]:
    if path[-1] == end:
        yield path
    x, y = path[-1]
    used = [{a, b} for a, b in pairwise(path)]
    for step in (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1):
        if 0 <= step[0] <= end[0] and 0 <= step[1] <= end[1] and {path[-1], step} not in used:
            yield from trails([*path, step], end)


def curve(trail: list[Point]) -> str:
    """Corners are rounded, so that touching and crossing look different."""
    commands = ["M0 0"]
    for (x0, y0), (x, y), (x1, y1) in zip(trail, trail[1:], trail[2:], strict=False):
        commands.append(f"L{(2 * x + x0) / 3:.2f} {(2 * y + y0) / 3:.2f}")
        commands.append(f"Q{x} {y} {(2 * x + x1) / 3:.2f} {(2 * y + y1) / 3:.2f}")
    return "".join(commands) + f"L{trail[-1][0]} {trail[-1][1]}"


def main() -> None:
    n, m = map(int, input().split())
    found = list(islice(trails([(0, 0)], (m, n)), MOST + 1)) if n * m <= 6 else []
    if not 0 < len(found) <= MOST:
        return
    across = min(len(found), 24 // (m + 1))
    width, height = across * (m + 0.6), -(-len(found) // across) * (n + 0.6)
    board = "".join(f"M0 {y}H{m}" for y in range(n + 1))
    board += "".join(f"M{x} 0V{n}" for x in range(m + 1))
    print('<svg xmlns="http://www.w3.org/2000/svg"')
    print(f' width="{width * SIDE:.0f}" height="{height * SIDE:.0f}" fill="none"')
    print(f'viewBox="-0.3 -0.3 {width:.1f} {height:.1f}" stroke-linecap="round">')
    for index, trail in enumerate(found):
        row, col = divmod(index, across)
        print(f'<g transform="translate({col * (m + 0.6):.1f} {row * (n + 0.6):.1f})">')
        print(f'<path d="{board}" stroke="#c3ced8" stroke-width="0.03"/>')
        print(f'<path class="trail" d="{curve(trail)}" stroke="#0b62a8" stroke-width="0.1"/>')
        print('<circle r="0.13" fill="#0b62a8"/></g>')
    print("</svg>")


main()
