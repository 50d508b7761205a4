"""Moves the ants one after the other, in every way that is still free."""

Cell = tuple[int, int]

n, m = map(int, input().split())
came_from: dict[Cell, Cell] = {}


def moves(ant: int) -> int:
    if ant == n * m:
        return 1
    row, col = here = divmod(ant, m)
    total = 0
    for there in (row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col):
        is_free = 0 <= there[0] < n and 0 <= there[1] < m and there not in came_from
        if is_free and came_from.get(here) != there:
            came_from[there] = here
            # No later ant can reach the cell above this one.
            if row == 0 or (row - 1, col) in came_from:
                total += moves(ant + 1)
            del came_from[there]
    return total


print(moves(0))
