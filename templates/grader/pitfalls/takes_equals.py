def longest_rise(a: list[int]) -> int:
    lengths = [1]
    for i in range(1, len(a)):
        lengths.append(lengths[-1] + 1 if a[i - 1] <= a[i] else 1)
    return max(lengths)
