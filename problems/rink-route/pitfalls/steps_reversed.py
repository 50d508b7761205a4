"""Wrong: collects the steps as the search returns, so they come out backwards."""

import sys

STEPS = {"D": (1, 0), "U": (-1, 0), "R": (0, 1), "L": (0, -1)}

rows = sys.stdin.read().split()[2:]
cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"}
visited: set[tuple[int, int]] = set()


def finish(row: int, col: int) -> "str | None":
    if (row, col) not in cells or (row, col) in visited:
        return None
    if cells[row, col] == "D":
        return "" if len(visited) == len(cells) - 1 else None
    visited.add((row, col))
    for letter, (down, right) in STEPS.items():
        rest = finish(row + down, col + right)
        if rest is not None:
            return rest + letter
    visited.remove((row, col))
    return None


gate = next(place for place, cell in cells.items() if cell == "G")
print(finish(*gate) or "NONE")
