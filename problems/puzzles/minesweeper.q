# Minesweeper: find the mines. A number counts those that touch its cell.
#
#   qsolve minesweeper.q minesweeper.txt
#
# The data is the size and the number of mines, and then the cells: `.` is unknown.
input r, c, total, clue[r, c] of labels
piece mine "✹" = nothing

board clue
block where clue != "."
place total mines
require clue mines around each cell by king where clue != "."
find all
