# 2n-queens: in how many ways can n black and n white queens stand on a board with
# holes, if no two of one colour attack each other? Source: Lanqiao BASIC-27.
#
#   qsolve problems/twon.q               6, for the data below
#   qsolve problems/twon.q < board.txt   the same for a judge's input

input n, free[n, n] of "01"  # n, and then the cells: 1 is free and 0 is a hole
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
