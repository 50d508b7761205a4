# Small, and with every construct, so that one changed byte can break any rule.
n: int 2..4, m: int 1..3, big: int -2^70..2^70
require (n + m) % 3 != 0 or abs(n - m) / 2 == 0
a: int[n] -3..9 distinct sorted
b: int[m] 0..3 descending
require max(a) - min(a) <= 8 && count(b, 1) <= 1
p: permutation(n)
x: decimal -1.5..2.25 places 1..2, kind: word 'a' 'ab', 'end'
words: string[m] 1..2 of 'ab' distinct
g: grid(m, 2) of '.#'
require count(g, '#') <= 3
d: int[n][n] 0..2 symmetric
up: parents(n)
t: tree(n), w: int 0..2
e: graph(n, min(m, n - 1)) simple directed acyclic from 0
f: graph(n, n - 1) connected
repeat m distinct { u: int 1..3, v: int u..3 }
require sum(u) <= 5
repeat 2 {
    choose {
        '1', k: int 1..n
        '2', s: string 0..2 of 'a '
    }
}
group tiny { n: 2..3 }
