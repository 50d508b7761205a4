"""Wrong: counts as an unsigned 64-bit integer does."""

from collections import Counter

START = 1
FRESH = 99
State = tuple[int, ...]


def canonical(labels: list[int]) -> State:
    names = {0: 0, START: START}
    return tuple(names.setdefault(label, len(names)) for label in labels)


n, m = sorted(map(int, input().split()))
# A label for the horizontal edge of each row, and one for the vertical edge.
first = (0,) * (n + 1) + (START,)
layer: Counter[State] = Counter({first: 1})
for column in range(m + 1):
    for row in range(n + 1):
        following: Counter[State] = Counter()
        for state, ways in layer.items():
            left, up = state[row], state[-1]
            choices = []
            if left or up:
                choices += [(list(state), left, up), (list(state), up, left)]
            if not (left or up) or (left and up and left != up):
                merged = [min(left, up) if label == max(left, up) else label for label in state]
                choices += [(merged, 0, 0), (merged, FRESH, FRESH)]
            for labels, right, down in choices:
                if not down or row < n or column == m:
                    labels[row], labels[-1] = right, down
                    following[canonical(labels)] += ways
        layer = following
print(layer[first] % 2**64)
