# Peaceable armies: the largest equal armies of black and white queens in which no
# queen attacks one of the other colour. Source: OEIS A250000.
let n = 5
board n x n
colours black, white
place any queens of each colour
ignore attacks within colours
require as many black as white
maximize white
