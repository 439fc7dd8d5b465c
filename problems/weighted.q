# Weighted queens: every cell has a weight. Which eight queens, none attacking
# another, stand on the greatest total? Source: UVa 167, The Sultan's Successors.
#
#   qsolve problems/weighted.q                 each board's best total, and its queens
#   qsolve problems/weighted.q boards.txt -q   only the totals, for a judge's file

# The data is k, then k boards. Each board is a case, and is solved on its own.
input k, repeat k { weight[8, 8] }
board 8 x 8
place 8 queens
maximize weight  # summed over the cells that hold a queen

data {
  2

  12 47  3 88 25 61  9 34
  70 15 52 28 93  6 41 19
   8 66 37 14 49 80 22 57
  95 31 74  2 18 43 68 11
  26 84 10 59 35  7 91 46
  53  4 29 77 63 20 16 82
  39 72 86 45  1 55 30 13
  17 23 60 32 79 98 50  5

   -4  12  -9   7   0 -15   3   8
    6 -11  14  -2   9   5  -7  -1
  -13   2  -6  10  -8  11   4 -12
    1  -5   8 -14  13  -3  -9   6
    9   7 -10   3  -1  -6  15  -4
   -2  -8   5  12  -7   2 -11  10
   11   0  -3  -9   4  14  -5  -6
   -7  13   1  -4 -12   8   6  -2
}
