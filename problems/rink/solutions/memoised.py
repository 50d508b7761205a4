"""Counts the runs by recursion on the cells still to cover, remembering each result."""

import sys
from functools import cache

Cell = tuple[int, int]


def count_runs(rink: list[str]) -> int:
    marks = {(row, col): mark for row, line in enumerate(rink) for col, mark in enumerate(line)}

    @cache
    def runs(at: Cell, uncovered: frozenset[Cell]) -> int:
        if marks[at] == "D":
            return 0 if uncovered else 1
        row, col = at
        around = {(row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)}
        return sum(runs(cell, uncovered - {cell}) for cell in around & uncovered)

    gate = next(cell for cell, mark in marks.items() if mark == "G")
    return runs(gate, frozenset(cell for cell, mark in marks.items() if mark in ".D"))


print(count_runs(sys.stdin.read().split()[2:]))
