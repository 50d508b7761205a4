n: int 0..1000
group small { n: 0..6 }
