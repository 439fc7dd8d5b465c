# 2n-queens: n black and n white queens share a board with holes. Two queens of
# one colour must not attack each other. Source: Lanqiao BASIC-27.
#
#   qsolve problems/twon.q                 6, from the data below
#   qsolve problems/twon.q board.txt       the same for a judge's file

# The data is n, then n x n cells: 1 is free and 0 is a hole.
input n, free[n, n] of "01"
board n x n
block where free == 0

colours black, white
place n queens of each colour
ignore attacks between colours
count

data {
  6
  1 1 1 1 0 1
  1 1 1 1 1 1
  1 1 1 1 1 1
  1 1 0 1 1 1
  1 1 1 1 1 1
  1 1 1 1 1 0
}
