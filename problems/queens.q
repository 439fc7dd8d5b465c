# The n-queens problem: in how many ways can n queens stand on an n x n board
# with none attacking another? Source: OEIS A000170.
#
#   qsolve problems/queens.q               92
#   qsolve problems/queens.q -D n=12       another size
#   qsolve problems/queens.q --all         draw every solution

let n = 8       # a number that -D can replace
board n x n
place n queens  # no piece may attack another, unless the file says so
count
