"""Wrong: counts the sets of edges, so walks that differ only in order count once."""

Vertex = tuple[int, int]

n, m = map(int, input().split())
used: set[frozenset[Vertex]] = set()
found: set[frozenset[frozenset[Vertex]]] = set()


def walks(here: Vertex) -> int:
    # The far corner has two edges, so a walk that leaves it cannot return.
    if here == (n, m):
        is_new = frozenset(used) not in found
        found.add(frozenset(used))
        return int(is_new)
    row, col = here
    total = 0
    for there in (row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1):
        edge = frozenset((here, there))
        if 0 <= there[0] <= n and 0 <= there[1] <= m and edge not in used:
            used.add(edge)
            total += walks(there)
            used.remove(edge)
    return total


print(walks((0, 0)))
