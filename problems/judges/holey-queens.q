# Queens on boards with holes. Each case lists its holes, counting from 0, and
# `0 0` ends the data. Source: Kattis, Holey N-Queens (Batman).
input repeat { n, holes, stop if n == 0, hole[holes] cells from 0 }
board n x n
block where hole
place n queens
count

data {
  6 0
  7 2
  0 0
  3 4
  9 3
  4 4
  0 8
  2 1
  0 0
}
