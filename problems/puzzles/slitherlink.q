# Draw one loop along the lines of the grid. A number says how many sides of its
# cell the loop uses. Source: Nikoli's Slitherlink.
#
#   qsolve slitherlink.q slitherlink.txt
#
# The data is the size, and then the cells: `.` has no number.
input r, c, number[r, c] of labels

# Stones fill the inside of the loop. A rim of empty cells keeps the outside in one piece.
board r + 2 x c + 2
let inner = 1 < row and row < rows and 1 < col and col < cols
let sides = number[row - 1, col - 1]
place at least 1 stone where inner

# The loop runs wherever a stone is beside an empty cell.
require sides stones around each empty cell by wazir where inner and sides != "."
require 4 - sides stones around each stone by wazir where inner and sides != "."
connect stones
connect empty cells
find all
