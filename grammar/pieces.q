# The built-in pieces. Every problem starts with these, and may take any of their names for
# something else.

# Leapers
piece wazir      "W" = leap(0, 1)
piece ferz       "F" = leap(1, 1)
piece dabbaba    "D" = leap(0, 2)
piece knight     "N" = leap(1, 2)
piece alfil      "L" = leap(2, 2)
piece camel      "C" = leap(1, 3)
piece zebra      "Z" = leap(2, 3)
piece giraffe    "G" = leap(1, 4)
piece king       "K" = wazir + ferz

# Riders
piece rook       "R" = ride(0, 1)
piece bishop     "B" = ride(1, 1)
piece nightrider "H" = ride(1, 2)

# Compounds
piece queen      "Q" = rook + bishop
piece amazon     "A" = queen + knight
piece empress    "E" = rook + knight
piece princess   "S" = bishop + knight

# A pawn attacks upwards. A stone only takes up a cell.
piece pawn       "P" = step(-1, -1) + step(-1, 1)
piece stone      "O" = nothing

# Hoppers
piece grasshopper "G" = hop(queen)
piece cannon      "C" = over(rook)
piece lion        "L" = over(queen)

# Leapers that another piece can hobble
piece mao         "M" = leap(1, 2) via (0, 1)
piece moa         "M" = leap(1, 2) via (1, 1)
piece elephant    "E" = leap(2, 2) via (1, 1)

piece superqueen  "S" = amazon

# Polyominoes
piece domino      "D" = shapes(2)
piece tromino     "T" = shapes(3)
piece tetromino   "T" = shapes(4)
piece pentomino   "P" = shapes(5)
