# Two stars in every row, column and region, and no two stars touching.
# Source: Star Battle, which janko.at collects as Sternenschlacht.
grid region {
  A A A A A A A B
  C C C C C B B B
  C C C C C C D D
  C C C D D D D D
  E E E D D F F D
  G E D D F F F D
  G G G H H F H H
  G H H H H H H H
}
piece star "*" = king
board region
place 2 * rows stars
require 2 stars per row, col, region
find all
