# Shade cells until no number is left twice in a row or column. Shaded cells share
# no side, and the others stay joined. Source: Nikoli's Hitori.
#
#   qsolve hitori.q hitori.txt
#
# The data is the size, and then the numbers.
input r, c, number[r, c]
piece shade "■" = wazir
board number
place any shades

# Of k equal numbers in a line, at least k - 1 are shaded.
let in_row = sum(number[row, j] == number for j in 1..c)
let in_col = sum(number[i, col] == number for i in 1..r)
require at least in_row - 1 shades per (number, row)
require at least in_col - 1 shades per (number, col)
connect empty cells
find all
