"""Lists every walk of the right length that repeats no cell, and looks for one that is a run."""

import sys

STEPS = {"U": (-1, 0), "L": (0, -1), "D": (1, 0), "R": (0, 1)}

rows = sys.stdin.read().split()[2:]
cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != "#"}
walks = [("", [place]) for place, cell in cells.items() if cell == "G"]
for _ in range(len(cells) - 1):
    walks = [
        (route + letter, [*walk, place])
        for route, walk in walks
        for letter, (down, right) in STEPS.items()
        if (place := (walk[-1][0] + down, walk[-1][1] + right)) in cells and place not in walk
    ]
print(next((route for route, walk in walks if cells[walk[-1]] == "D"), "NONE"))
