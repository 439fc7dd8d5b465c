# An amazon moves as a queen and as a knight. Ten is the smallest board, after
# the single cell, that holds n of them. Source: OEIS A051223.
let n = 10
board n x n
place n amazons
find all
