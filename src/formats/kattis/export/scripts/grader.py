#!/usr/bin/env python3
"""Adds up the groups whose required groups were passed.

There is an argument for each group. `needs:1:2` says that it requires the first and the second.
"""

import sys

total = 0.0
passed: list[bool] = []
failures: list[str] = []
for index, line in enumerate(sys.stdin, start=1):
    verdict, score = line.split()
    counts = all(passed[int(number) - 1] for number in sys.argv[index].split(":")[1:])
    passed.append(counts and verdict == "AC")
    if verdict != "AC":
        failures.append(verdict)
    elif counts:
        total += float(score)
print("AC" if total > 0 or not failures else failures[0], round(total, 6))
