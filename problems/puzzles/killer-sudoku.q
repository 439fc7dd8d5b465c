# A sudoku without givens. The digits of each cage differ, and add up to the cage's total.
grid cage {
   1  1  2  3  3  4
   5  5  2  6  6  4
   5  7  2  2  8  4
   9  7 10  8  8  8
   9  7 10 10 11 12
  13 13 13 13 11 12
}
grid total { 4 17 6 12 9 8 12 10 10 14 7 5 12 }  # of cage 1, cage 2, and so on
board cage
colours 6
place 6 stones of each colour
require 1 stone per (colour, row), (colour, col),
  (colour, (row - 1) / 2, (col - 1) / 3)  # the boxes
require at most 1 stone per (colour, cage)
sum colour to total[cage] per cage
find all
