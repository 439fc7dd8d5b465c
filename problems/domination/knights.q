# The fewest knights that occupy or attack every cell. Source: OEIS A006075.
let n = 5
board n x n
place any knights
ignore attacks
cover
minimize knights
