n: int 1..20, m: int 1..20
require n * m <= 196

group tiny { require n * m <= 24 }
group narrow { require min(n, m) <= 6 }
