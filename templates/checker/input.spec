n: int 2..1e9
