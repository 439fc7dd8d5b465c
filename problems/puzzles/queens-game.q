# One crown in every row, column and region, and no two crowns touching. Setters can
# check that a puzzle has only one solution with --unique. Source: LinkedIn's Queens.
input region[] of labels
piece crown "♛" = rook + ferz
board region
place rows crowns
require 1 crown per region
find

data {
  A B B B C C C
  A A B D D C C
  E D D D D C C
  E F D F F C C
  E F F F F C C
  F F F F F F F
  F G G G F F F
}
