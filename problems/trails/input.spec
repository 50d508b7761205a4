n: int 1..20, m: int 1..20
require n * m <= 81

group tiny { require n * m <= 12 }
group narrow { require min(n, m) <= 4 }
group hoey { require min(n, m) <= 7 }
