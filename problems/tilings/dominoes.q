# Dominoes attack nothing, so `cover` asks for a tiling. Source: OEIS A004003, term n / 2.
let n = 8
board n x n
place any dominoes
cover
count
