"""Exits with 0 if standard input is valid, and otherwise names the rule that it breaks."""

import re
import sys

match = re.fullmatch(rb"(\d+)\n(-?\d+(?: -?\d+)*)\n", sys.stdin.buffer.read())
if match is None:
    sys.exit("there must be a line with n, then a line of integers")
n, values = int(match[1]), [int(word) for word in match[2].split()]
if not 1 <= n <= 10**5 or len(values) != n:
    sys.exit("n must be the number of values, from 1 to 100000")
if any(abs(value) > 10**9 for value in values):
    sys.exit("each value must lie between -10^9 and 10^9")
