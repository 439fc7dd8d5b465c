# The n-queens solutions that differ by more than a rotation or a reflection.
# Source: OEIS A002562.
let n = 8
board n x n
place n queens
count distinct
