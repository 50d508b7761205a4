from math import isqrt

n = int(input())
factor = next((d for d in range(2, isqrt(n) + 1) if n % d == 0), None)
print("NONE" if factor is None else f"{factor} {n // factor}")
