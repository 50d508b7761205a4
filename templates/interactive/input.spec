n: int 1..1e6, secret: int 1..n
