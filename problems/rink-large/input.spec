rows: int 1..60, cols: int 1..60
require min(rows, cols) <= 12
require rows * cols <= 400
rink: grid(rows, cols) of ".#GD"
require count(rink, "G") == 1
require count(rink, "D") == 1

group tiny { require rows * cols <= 20 }
group medium { require rows * cols <= 49 }
