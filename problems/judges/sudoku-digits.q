# A sudoku with 0 for each blank, printed as the same grid filled in.
# Source: Luogu P1784.
input clue[9, 9]
board clue
colours 9
place 9 stones of each colour
fix stone of colour clue where clue > 0
require 1 stone per (colour, row), (colour, col), (colour, (row - 1) / 3, (col - 1) / 3)
find
print "{digits}"

data {
  9 3 0 0 0 0 0 0 0
  5 6 0 0 0 0 0 1 8
  0 0 0 0 0 4 0 0 5
  0 0 0 1 9 0 0 0 0
  6 8 0 0 3 0 0 4 1
  0 0 0 0 8 7 0 0 0
  4 0 0 2 0 0 0 0 0
  8 1 0 0 0 0 0 3 7
  0 0 0 0 0 0 0 9 2
}
