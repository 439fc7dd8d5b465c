# A piece from a library. A lance attacks only forwards, but of two in a column one
# is always behind the other: n of them fit in n^n ways. Source: OEIS A000312.
use "shogi.q"

let n = 6
board n x n
place n lances
count
