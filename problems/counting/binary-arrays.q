# Arrays of 0 and 1, with n rows and 4 columns, that never read 0 1 0 along a row or a diagonal.
# A stone is a 1. Source: OEIS A189612.
let n = 10
board n x 4
place any stones
forbid not stones and stones[row + d, col + 1] and not stones[row + 2 * d, col + 2] where (
  col + 2 <= cols and row + 2 * d >= 1 and row + 2 * d <= rows) for d in -1..1
