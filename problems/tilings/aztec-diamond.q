# The domino tilings of an Aztec diamond, of which there are 2 ^ (n * (n + 1) / 2).
# In a random one the four corners are frozen into brickwork, and only the circle
# between them is mixed. Source: Jockusch, Propp and Shor's arctic circle theorem.
#
#   qsolve problems/tilings/aztec-diamond.q --sample --format svg > diamond.svg
let n = 16
board 2 * n
block where abs(2 * row - 2 * n - 1) + abs(2 * col - 2 * n - 1) > 2 * n
place any dominoes
cover
