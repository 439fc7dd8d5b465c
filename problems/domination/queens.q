# The fewest queens that occupy or attack every cell. Add --count for the number
# of ways. Source: OEIS A075458.
let n = 6
board n x n
place any queens
ignore attacks  # they may attack each other
cover
minimize queens
