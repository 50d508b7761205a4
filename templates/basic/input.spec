# One line here for each line of the input.
n: int 1..1e5
values: int[n] -1e9..1e9
