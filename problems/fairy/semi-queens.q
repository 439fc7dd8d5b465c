# A piece of your own: a queen that has lost one of her two diagonals.
# Source: OEIS A099152.
piece semiqueen "S" = rook + ray(-1, 1) + ray(1, -1)  # ray(down, right)

let n = 8
board n x n
place n semiqueens
count
