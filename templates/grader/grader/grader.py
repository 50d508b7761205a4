from rise import longest_rise  # type: ignore[import-not-found]

input()
print(longest_rise(list(map(int, input().split()))))
