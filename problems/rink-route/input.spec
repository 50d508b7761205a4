rows: int 1..20, cols: int 1..20
require rows * cols <= 20
rink: grid(rows, cols) of ".#GD"
require count(rink, "G") == 1
require count(rink, "D") == 1
