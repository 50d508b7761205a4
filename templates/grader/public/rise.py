def longest_rise(a: list[int]) -> int:
    return 0
