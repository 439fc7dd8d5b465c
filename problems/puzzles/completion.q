# Some queens are given; place the rest. Source: CSPLib problem 79.
board 8 x 8
place 8 queens
fix queen at c1, f8
find all
