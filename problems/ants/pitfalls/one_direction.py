"""Wrong: counts each cycle once."""

from collections import Counter

FRESH = 99
State = tuple[int, ...]


def canonical(labels: list[int]) -> State:
    names = {0: 0}
    return tuple(names.setdefault(label, len(names)) for label in labels)


width, height = sorted(map(int, input().split()))
# A label for the edge below each column, and one for the edge that leads right.
layer: Counter[State] = Counter({(0,) * (width + 1): 1})
for row in range(height):
    for col in range(width):
        following: Counter[State] = Counter()
        for state, ways in layer.items():
            up, left = state[col], state[-1]
            labels = [up if up and left and label == left else label for label in state]
            exits = [(up + left, 0), (0, up + left)]
            if up and left:
                exits = [(0, 0)]
            elif not up and not left:
                exits = [(FRESH, FRESH)]
            for down, right in exits:
                if (not down or row + 1 < height) and (not right or col + 1 < width):
                    labels[col], labels[-1] = down, right
                    following[canonical(labels)] += ways
        layer = following
print(sum(layer.values()))
