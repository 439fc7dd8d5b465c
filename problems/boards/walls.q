# The most rooks in a town whose walls stop their fire. In the picture `.` is open
# and `#` is a wall. Source: ZOJ 1002, Fire Net.
board {
  . . # . .
  . . . . #
  # . # . .
  . . . . .
  . # . # .
}
place any rooks
maximize rooks
