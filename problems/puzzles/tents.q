# Pitch a tent beside each tree. No two tents touch, and each row and column has a
# total. Source: Tents, or Tents and Trees.
#
#   qsolve tents.q tents.txt
#
# The data is the size, the totals of the rows and of the columns, and then the cells.
input r, c, across[r], down[c], field[r, c] of ".T"
piece tent "▲" = king
board field
block where field == "T"

# A tent's colour says on which side its tree is. Each pairing is a solution of its own.
colours north, south, west, east
let i = row - north + south
let j = col - west + east
let tied = 1 <= i and i <= r and 1 <= j and j <= c and field[i, j] == "T"

place any tents of each colour where tied
require 1 tent per (i, j) where tied
require across[row] tents per row
require down[col] tents per col
find all
