# The fewest kings that occupy or attack every cell, and that form one group in
# which each guards another: a smallest connected dominating set of the king's graph.
let n = 6
board n x n
place any kings
ignore attacks
cover
connect kings by king
minimize kings
