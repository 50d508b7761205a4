x: int 0..1e9
