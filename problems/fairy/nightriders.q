# A nightrider repeats a knight's leap in a straight line. How many fit?
# Source: OEIS A190394.
let n = 5
board n x n
place any nightriders
maximize nightriders
