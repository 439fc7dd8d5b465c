"""The problems as each Python peer wants them, on one thread.

`models.py MODEL ARGUMENT...` prints the answer. Each model imports its own solver, so that none
pays for loading the others.
"""

# The peers are installed only for a race, and not all of them are typed.
# mypy: disable-error-code="import-not-found, import-untyped, no-untyped-call"

import sys
from collections import defaultdict
from itertools import combinations, product
from pathlib import Path
from typing import Any

Cell = tuple[int, int]


def cells(n: int) -> list[Cell]:
    return list(product(range(n), range(n)))


def lines(n: int) -> tuple[list[list[Cell]], list[list[Cell]]]:
    """The rows and columns, and the diagonals of both directions."""
    straight, slanted = defaultdict(list), defaultdict(list)
    for row, col in cells(n):
        straight["row", row].append((row, col))
        straight["col", col].append((row, col))
        slanted["sum", row + col].append((row, col))
        slanted["difference", row - col].append((row, col))
    return list(straight.values()), list(slanted.values())


def queen_neighbourhoods(n: int) -> list[list[Cell]]:
    straight, slanted = lines(n)
    return [
        sorted({other for line in straight + slanted if cell in line for other in line})
        for cell in cells(n)
    ]


def leaper_pairs(n: int, leaps: list[list[int]]) -> list[tuple[int, int]]:
    """The pairs of cells, numbered from 1, that are one of these leaps apart."""
    return [
        (a, b)
        for (a, (r, c)), (b, (s, d)) in combinations(enumerate(cells(n), 1), 2)
        if sorted([abs(r - s), abs(c - d)]) in leaps
    ]


def king_pairs(n: int) -> list[tuple[int, int]]:
    return leaper_pairs(n, [[0, 1], [1, 1]])


def knight_pairs(n: int) -> list[tuple[int, int]]:
    return leaper_pairs(n, [[1, 2]])


def read_weights(path: str) -> tuple[int, dict[Cell, int]]:
    n, *weights = map(int, Path(path).read_text().split())
    return n, dict(zip(cells(n), weights, strict=True))


def cp_sat(**parameters: int) -> tuple[Any, Any]:
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    for name, value in parameters.items():
        setattr(solver.parameters, name, value)
    return cp_model.CpModel(), solver


def cp_sat_optimum(model: Any, solver: Any) -> int:
    status = solver.status_name(solver.solve(model))
    if status != "OPTIMAL":
        raise RuntimeError(status)
    return round(float(solver.objective_value))


def cp_sat_board(model: Any, n: int) -> dict[Cell, Any]:
    """A Boolean for each cell, true where one of n queens stands."""
    queen = {cell: model.new_bool_var("") for cell in cells(n)}
    straight, slanted = lines(n)
    for line in straight:
        model.add_exactly_one(queen[cell] for cell in line)
    for line in slanted:
        model.add_at_most_one(queen[cell] for cell in line)
    return queen


def cp_sat_queens(n: int) -> int:
    from ortools.sat.python import cp_model

    found = 0

    def count(_: Any) -> None:
        nonlocal found
        found += 1

    model, solver = cp_sat(enumerate_all_solutions=True, linearization_level=0)
    queen = cp_sat_board(model, n)
    model.add_bool_or(queen[0, col] for col in range(n // 2))
    counter = type("Counter", (cp_model.CpSolverSolutionCallback,), {"on_solution_callback": count})
    solver.solve(model, counter())
    return 2 * found


def cp_sat_heaviest(path: str) -> int:
    n, weights = read_weights(path)
    model, solver = cp_sat(linearization_level=2)
    queen = cp_sat_board(model, n)
    model.maximize(sum(weight * queen[cell] for cell, weight in weights.items()))
    return cp_sat_optimum(model, solver)


def cp_sat_domination(n: int) -> int:
    model, solver = cp_sat(linearization_level=2)
    queen = {cell: model.new_bool_var("") for cell in cells(n)}
    for neighbourhood in queen_neighbourhoods(n):
        model.add_bool_or(queen[cell] for cell in neighbourhood)
    model.minimize(sum(queen.values()))
    return cp_sat_optimum(model, solver)


def cp_sat_armies(n: int, army: int) -> int:
    """Each line belongs to one army, which holds each cell whose four lines are its own."""
    model, solver = cp_sat()
    black = {cell: model.new_bool_var("") for cell in cells(n)}
    white = {cell: model.new_bool_var("") for cell in cells(n)}
    straight, slanted = lines(n)
    for line in straight + slanted:
        is_black = model.new_bool_var("")
        for cell in line:
            model.add_implication(black[cell], is_black)
            model.add_implication(white[cell], ~is_black)
    model.add(sum(black.values()) >= army)
    model.add(sum(white.values()) >= army)
    return {"OPTIMAL": 1, "INFEASIBLE": 0}[solver.status_name(solver.solve(model))]


def highs_board(n: int) -> tuple[Any, dict[Cell, Any]]:
    import highspy

    model: Any = highspy.Highs()
    model.silent()
    model.setOptionValue("threads", 1)
    model.setOptionValue("mip_rel_gap", 0)
    return model, {cell: model.addBinary() for cell in cells(n)}


def highs_heaviest(path: str) -> int:
    n, weights = read_weights(path)
    model, queen = highs_board(n)
    straight, slanted = lines(n)
    for line in straight:
        model.addConstr(model.qsum(queen[cell] for cell in line) == 1)
    for line in slanted:
        model.addConstr(model.qsum(queen[cell] for cell in line) <= 1)
    model.maximize(model.qsum(weight * queen[cell] for cell, weight in weights.items()))
    return round(float(model.getObjectiveValue()))


def highs_domination(n: int) -> int:
    model, queen = highs_board(n)
    for neighbourhood in queen_neighbourhoods(n):
        model.addConstr(model.qsum(queen[cell] for cell in neighbourhood) >= 1)
    model.minimize(model.qsum(queen.values()))
    return round(float(model.getObjectiveValue()))


def clingo_count(program: str, most: int) -> int:
    """The number of answer sets, up to `most` unless that is 0."""
    import clingo

    control = clingo.Control([str(most)])
    control.add(program)
    control.ground([("base", [])])
    control.solve()
    return int(control.statistics["summary"]["models"]["enumerated"])


def clingo_queens(n: int) -> int:
    program = f"""
        {{ q(R, 1..{n}) }} = 1 :- R = 1..{n}.
        :- C = 1..{n}, not {{ q(R, C) }} = 1.
        :- D = 2..{2 * n}, {{ q(R, C) : R + C = D }} > 1.
        :- D = {1 - n}..{n - 1}, {{ q(R, C) : R - C = D }} > 1.
        :- q(1, C), C > {n // 2}.
    """
    return 2 * clingo_count(program, 0)


def clingo_armies(n: int, army: int) -> int:
    program = f"""
        on(R, C, (row(R); col(C); sum(R + C); difference(R - C))) :- R = 1..{n}, C = 1..{n}.
        {{ black(L) }} :- on(_, _, L).
        holds(black, R, C) :- on(R, C, _), black(L) : on(R, C, L).
        holds(white, R, C) :- on(R, C, _), not black(L) : on(R, C, L).
        :- A = (black; white), {{ holds(A, R, C) }} < {army}.
    """
    return clingo_count(program, 1)


def ganak_count(variables: int, clauses: list[list[int]]) -> int:
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(variables)
    counter.add_clauses(clauses)
    return int(counter.count())


def ganak_kings(n: int) -> int:
    return ganak_count(n * n, [[-a, -b] for a, b in king_pairs(n)])


def ganak_knights(n: int) -> int:
    """n knights, by a unary counter whose every variable is determined, so the count is kept."""
    size = n * n

    def at_least(seen: int, knights: int) -> int:
        return size + 1 + seen * (n + 2) + knights

    clauses = [[-a, -b] for a, b in knight_pairs(n)]
    clauses += [[at_least(seen, 0)] for seen in range(size + 1)]
    clauses += [[-at_least(0, knights)] for knights in range(1, n + 2)]
    for cell, knights in product(range(1, size + 1), range(1, n + 2)):
        now = at_least(cell, knights)
        same, fewer = at_least(cell - 1, knights), at_least(cell - 1, knights - 1)
        clauses += [[-same, now], [-fewer, -cell, now], [-now, same, cell], [-now, fewer]]
    clauses += [[at_least(size, n)], [-at_least(size, n + 1)]]
    return ganak_count(at_least(size, n + 1), clauses)


def graphillion_family(n: int, pairs: list[tuple[int, int]]) -> Any:
    """The independent sets, as a decision diagram over the cells in reading order."""
    from graphillion import setset

    setset.set_universe(list(range(1, n * n + 1)))
    return setset({}).non_supersets(setset([set(pair) for pair in pairs]))


def graphillion_kings(n: int) -> int:
    return int(graphillion_family(n, king_pairs(n)).len())


def graphillion_knights(n: int) -> int:
    return int(graphillion_family(n, knight_pairs(n)).set_size(n).len())


def xcover_count(path: str) -> int:
    from xcover import covers

    header, *options = Path(path).read_text().splitlines()
    primary, _, secondary = header.partition("|")
    rows = [option.split() for option in options]
    return sum(1 for _ in covers(rows, primary=primary.split(), secondary=secondary.split()))


if __name__ == "__main__":
    name, *words = sys.argv[1:]
    print(globals()[name](*(int(word) if word.isdigit() else word for word in words)))
