# The most queens on a triangular half of the board. Blocked cells hold no piece,
# but lines pass through them. Source: OEIS A274616.
let n = 7
board n x n
block where row + col <= n
place any queens
maximize queens
