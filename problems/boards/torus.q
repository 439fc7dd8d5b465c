# Queens on a board whose opposite edges are joined. There are solutions only if
# neither 2 nor 3 divides n; try -D n=1..13. Source: OEIS A051906.
let n = 7
board n x n torus
place n queens
count
