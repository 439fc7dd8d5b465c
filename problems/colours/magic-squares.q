# Magic squares: each number from 1 to n * n is a colour, and every line has the same total.
# Source: OEIS A006052, which counts 1 for n = 3 and 880 for n = 4.
let n = 3
let magic = n * (n * n + 1) / 2
board n x n
colours n * n
place 1 stone of each colour
sum colour to magic per row, col
sum colour to magic where row == col
sum colour to magic where row + col == n + 1
count distinct
