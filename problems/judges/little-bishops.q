# The ways to place k bishops on an n x n board, for each line up to `0 0`.
# Source: UVa 861, Little Bishops.
input repeat { n, k, stop if n + k == 0 }
board n x n
place k bishops
count

data {
  3 2
  6 6
  5 9
  0 0
}
