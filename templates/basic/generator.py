"""Usage: generator.py MOST_VALUES LARGEST_VALUE SEED"""

import random
import sys

most_values, largest, seed = map(int, sys.argv[1:])
random.seed(seed)
n = random.randint(1, most_values)
print(n)
print(*(random.randint(-largest, largest) for _ in range(n)))
