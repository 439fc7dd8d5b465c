# Each digit is a colour of stone, and a stone attacks nothing: the rules are all in
# the `require`. Source: Project Euler problem 96.
grid clue {
  9 3 . . . . . . .
  5 6 . . . . . 1 8
  . . . . . 4 . . 5
  . . . 1 9 . . . .
  6 8 . . 3 . . 4 1
  . . . . 8 7 . . .
  4 . . 2 . . . . .
  8 1 . . . . . 3 7
  . . . . . . . 9 2
}
board clue
colours 9
place 9 stones of each colour
fix stone of colour clue where clue != "."
require 1 stone per (colour, row), (colour, col),
  (colour, (row - 1) / 3, (col - 1) / 3)  # the boxes
find all
