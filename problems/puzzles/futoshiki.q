# A Latin square in which some neighbours are in a given order. A sign compares its cell with the
# next one to the right, or the next one below, and points at the smaller number.
grid across {
  . . . < .
  . . . . .
  . . . < .
  . . . . .
  . . . . .
}
grid down {
  . . ^ . .
  . . v . .
  . . . v .
  ^ . v . .
  . . . . .
}
board across
colours 5
place 5 rooks of each colour
ignore attacks between colours
fix rook of colour 1 at (1, 1)
fix rook of colour 2 at (4, 3)
forbid colour > colour[row, col + 1] where across == "<"
forbid colour > colour[row + 1, col] where down == "^"
forbid colour < colour[row + 1, col] where down == "v"
find all
