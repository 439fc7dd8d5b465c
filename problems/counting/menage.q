# Lucas's problem: the women of n couples sit in every other chair of a round table.
# Seat the men so that none is beside his wife. A row is a man and a column is a
# free chair. Source: OEIS A000179.
let n = 8
board n x n
block where col == row or col == row % n + 1
place n rooks
count
