"""Wrong: lets a piece close into a loop."""

import sys
from collections import Counter

END = 1
FRESH = 99
State = tuple[int, ...]


def canonical(labels: list[int]) -> State:
    names = {0: 0, END: END}
    return tuple(names.setdefault(label, len(names)) for label in labels)


rink = sys.stdin.read().split()[2:]
if len(rink[0]) > len(rink):
    rink = ["".join(column) for column in zip(*rink, strict=True)]
cells = {(r, c): cell for r, row in enumerate(rink) for c, cell in enumerate(row) if cell != "#"}
last = max(cells)
# A label for the edge below each column, and one for the edge that leads right.
layer: Counter[State] = Counter({(0,) * (len(rink[0]) + 1): 1})
for (row, col), cell in cells.items():
    following: Counter[State] = Counter()
    for state, ways in layer.items():
        is_end = cell != "."
        arriving = sorted(label for label in (state[col], state[-1], END * is_end) if label)
        labels = list(state)
        exits = []
        if not arriving:
            exits = [(FRESH, FRESH)]
        elif len(arriving) == 1:
            exits = [(arriving[0], 0), (0, arriving[0])]
        elif len(arriving) == 2:
            kept, merged = arriving
            if kept != END or merged != END or (row, col) == last:
                labels = [kept if label == merged else label for label in labels]
                exits = [(0, 0)]
        for down, right in exits:
            if (not down or (row + 1, col) in cells) and (not right or (row, col + 1) in cells):
                labels[col], labels[-1] = down, right
                following[canonical(labels)] += ways
    layer = following
print(sum(layer.values()))
