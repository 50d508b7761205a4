#!/usr/bin/env python3
"""Adds up the groups whose required groups were passed.

Each argument describes one group: the score that passes it, then the places of the groups that it
requires, with colons between.
"""

import sys

total = 0.0
passed: list[bool] = []
failures: list[str] = []
for index, line in enumerate(sys.stdin):
    needed, *required = sys.argv[1 + index].split(":")
    verdict, score = line.split()
    counts = all(passed[int(place)] for place in required)
    passed.append(counts and verdict == "AC" and float(score) >= float(needed) - 1e-5)
    if verdict != "AC":
        failures.append(verdict)
    elif counts:
        total += float(score)
print("AC" if total > 0 or not failures else failures[0], round(total, 6))
