# The ways to place as many kings as fit on a board whose left and right edges are joined.
# Source: OEIS A137432.
let n = 3
board 2 * n x 2 * n cylinder
place n * n kings
count
