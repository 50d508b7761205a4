n: int 0..1000
