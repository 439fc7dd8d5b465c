# A knight visits every cell once and returns to its start. Add --count for the
# number of tours, which is 9862 on this board. Source: OEIS A001230.
let n = 6
board n x n
place n * n stones
connect stones by knight as a loop
find
