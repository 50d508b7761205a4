t: int 1..10
repeat t {
    n: int 1..1000
    a: int[n] -1e9..1e9
}
require sum(n) <= 2000
