def place(n: int, columns: list[int]) -> list[int]:
    if len(columns) == n:
        return columns
    for column in range(1, n + 1):
        earlier = enumerate(reversed(columns), 1)
        is_free = all(abs(column - other) not in (0, gap) for gap, other in earlier)
        if is_free and (found := place(n, [*columns, column])):
            return found
    return []


print(*place(int(input()), []))
