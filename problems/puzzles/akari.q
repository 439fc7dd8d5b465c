# Light every open cell with bulbs that do not shine on each other. A number on a wall
# counts the bulbs beside it. Source: Nikoli's Akari, or Light Up.
#
#   qsolve akari.q akari.txt
#
# The data is the size, and then the cells: `.` is open, and `#` or a number is a wall.
input r, c, clue[r, c] of labels
piece bulb "○" = rook

board clue
wall where clue != "."
place any bulbs
cover
require clue bulbs around each cell by wazir where clue != "." and clue != "#"
find all
