# Fill each dot with a digit. A number is the total of the run to its right, or below it, and the
# digits of a run differ. The digits are rooks, so that equal ones attack each other up to a wall.
grid across {
   0  0  0  0  0  0
   4  .  .  5  .  .
  18  .  .  .  .  .
   0 24  .  .  .  0
  27  .  .  .  .  .
   8  .  .  4  .  .
}
grid down {
   0  3 19  0 24  9
   0  .  . 23  .  .
   0  .  .  .  .  .
   0  4  .  .  .  8
   0  .  .  .  .  .
   0  .  .  0  .  .
}
board across
wall where across != "."
colours 9
place any rooks of each colour
ignore attacks between colours
require 1 rook per (row, col) where across == "."
sum colour to across around each cell by ray(0, 1) where across != "." and across > 0
sum colour to down around each cell by ray(1, 0) where down != "." and down > 0
find all
