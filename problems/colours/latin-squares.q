# A Latin square has each of n symbols once in every row and column: it is n colours
# of rooks that fill the board. Source: OEIS A002860.
let n = 4
board n x n
colours n
place n rooks of each colour
ignore attacks between colours
count
