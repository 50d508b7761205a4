from math import isqrt

n = int(input())
# The mistake: the range leaves out its end.
factor = next((d for d in range(2, isqrt(n)) if n % d == 0), None)
print("NONE" if factor is None else f"{factor} {n // factor}")
