n: int 1..1e5
a: int[n] 1..1e9

group small { n: 1..100 }
