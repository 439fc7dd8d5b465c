# Ways from one corner of a grid to the opposite one that never visit a cell twice.
# Source: OEIS A007764.
let n = 7
board n x n
place any stones
connect stones as a path ending at (1, 1), (n, n)
