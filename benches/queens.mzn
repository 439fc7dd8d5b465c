% n queens for Gecode. With `halved`, only the solutions that start in the left half.

% Gecode's own propagator. Debian's MiniZinc would break `alldifferent` into pairs.
predicate all_different_offset(array [int] of int: offsets, array [int] of var int: values);

int: n;
bool: halved;
array [1..n] of var 1..n: column;

constraint forall (slope in -1..1) (all_different_offset([slope * row | row in 1..n], column));
constraint halved -> column[1] <= n div 2;

% The middle one of a row's free columns seldom needs to be taken back.
solve :: int_search(column, first_fail, indomain_median) satisfy;

output [];
