"""Usage: checker.py INPUT ANSWER OUTPUT. Prints a score from 0 to 1."""

import sys
from pathlib import Path


def judge(n: int, words: list[bytes]) -> tuple[float, str]:
    columns = {str(column).encode(): column for column in range(n + 1)}
    if len(words) != n or not all(word in columns for word in words):
        return 0, f"expected {n} numbers from 0 to {n}"
    queens = [(row, columns[word]) for row, word in enumerate(words) if word != b"0"]
    for slope in (-1, 0, 1):
        if len({column + slope * row for row, column in queens}) < len(queens):
            return 0, "two queens attack each other"
    return len(queens) / n, f"{len(queens)} of {n} queens"


score, why = judge(int(Path(sys.argv[1]).read_text()), Path(sys.argv[3]).read_bytes().split())
print(score)
print(why, file=sys.stderr)
