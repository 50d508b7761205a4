from itertools import combinations

input()
print(sum(x == y for x, y in combinations(input().split(), 2)))
