# Each cell has a price and a worth. Which queens are worth the most, if they may cost 20 in all?
let budget = 20
grid price {
  5 5 7 2 5 3
  4 6 6 3 2 2
  3 4 1 6 3 8
  3 1 7 8 8 8
  9 6 6 8 4 9
  3 7 2 9 5 2
}
grid worth {
  20 22 21 12 19 21
  24 24 28 21  8 15
  13 19 12 19 10 30
  17 15 30 36 28 24
  31 27 29 24 14 27
   9 33 13 35 15 18
}
board price
place any queens
sum price to at most budget
maximize worth
