# Any number of kings, none beside another. The answer is far too large to list,
# and is found without doing so. Source: OEIS A063443, whose term n + 1 this is.
let n = 12
board n x n
place any kings
count
