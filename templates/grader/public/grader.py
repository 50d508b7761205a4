"""python3 grader.py < samples/sample.in"""

import sys

from rise import longest_rise

n, *a = map(int, sys.stdin.read().split())
print(longest_rise(a[:n]))
