n: int 4..12
