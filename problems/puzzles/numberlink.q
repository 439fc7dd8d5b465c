# Join each pair of equal numbers by a path, so that every cell is on exactly one
# path. Source: Nikoli's Numberlink, also sold as Flow.
#
#   qsolve numberlink.q numberlink.txt
#
# The data is the size, the number of pairs, and then the cells: 0 has no number.
input r, c, pairs, number[r, c]
board number
colours pairs
place any stones of each colour
cover
connect stones of colour k as a path ending where number == k for k in 1..pairs
find all
