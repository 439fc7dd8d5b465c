# A library of the pieces of shogi, in Betza's notation. See them with
#   qsolve pieces --from problems/fairy/shogi.q
piece gold   "G" = betza "WfF"
piece silver "S" = betza "FfW"
piece lance  "L" = betza "fR"
piece keima  "N" = betza "ffN"
piece horse  "H" = bishop + wazir
piece dragon "D" = rook + ferz

# `use` takes only the pieces, so a library may hold a problem too. This one is
# Hertzsprung's: permutations in which no neighbours differ by 1. Source: OEIS A002464.
let n = 8
board n x n
place n dragons
count
