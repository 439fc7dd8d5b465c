# The twelve pentominoes in a rectangle, up to turns and flips. Try -D height=4..6.
# For heights 3 to 6 there are 2, 368, 1010 and 2339 ways.
let height = 3
board height x 60 / height
place any pentominoes
require 1 pentomino per shape
cover
count distinct
