"""General solvers on a family's model, on one thread.

Each function sets a solver up and returns the solving, which alone is timed. That gives the count,
the optimum, or how many solutions it found.
"""

# The peers are installed only for a race, and not all of them are typed.
# mypy: disable-error-code="import-not-found, import-untyped, no-untyped-call"

from collections.abc import Callable
from itertools import combinations
from math import comb
from typing import Any

from .problem import NO_LIMIT, Goal, Model

Solve = Callable[[], int]
# A limit is written out as one clause for each way to pass it, if there are no more than this.
MOST_DIRECT_CLAUSES = 130


def to_clauses(model: Model, may_add_variables: bool) -> list[list[int]]:
    """Every weight must be 1."""
    from pysat.card import CardEnc, EncType

    clauses, variables = list(model.clauses), len(model.variables)
    for least, terms, most in model.rows:
        literals = [literal for literal, _ in terms]
        for side, limit in [(literals, most), ([-it for it in literals], len(terms) - least)]:
            if limit < 0:
                clauses += [[1], [-1]]
            elif comb(len(side), limit + 1) <= MOST_DIRECT_CLAUSES or not may_add_variables:
                clauses += [[-it for it in chosen] for chosen in combinations(side, limit + 1)]
            elif limit == len(side) - 1:
                clauses.append([-it for it in side])
            else:
                counter = CardEnc.atmost(side, limit, variables, encoding=EncType.seqcounter)
                clauses += counter.clauses
                variables = max(variables, counter.nv)
    return clauses


def cuts(graph: dict[int, list[int]], true: set[int]) -> list[list[int]]:
    """For each region but the largest, a clause that it must grow, or else it or the largest go."""
    regions, left = [], true & graph.keys()
    while left:
        region = [left.pop()]
        for member in region:
            region += [other for other in graph[member] if other in left]
            left.difference_update(graph[member])
        regions.append(region)
    regions.sort(key=len)
    borders = [{it for member in region for it in graph[member]} - true for region in regions]
    return [[-it[0], -regions[-1][0], *border] for it, border in zip(regions[:-1], borders)]


def cadical(model: Model, goal: Goal) -> Solve:
    from pysat.solvers import Cadical195

    solver = Cadical195(bootstrap_with=to_clauses(model, may_add_variables=True))

    def solve() -> int:
        found = 0
        while found < (2 if goal == "unique" else 1) and solver.solve():
            true = solver.get_model()[: len(model.variables)]
            missing = [cut for graph in model.regions for cut in cuts(graph, set(true))]
            found += not missing
            solver.append_formula(missing or [[-literal for literal in true]])
        return found

    return solve


def ganak(model: Model, _: Goal) -> Solve:
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(len(model.variables))
    counter.add_clauses(to_clauses(model, may_add_variables=False))
    return lambda: int(counter.count())


def cp_sat(model: Model, goal: Goal) -> Solve:
    from ortools.sat.python import cp_model

    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    variables: list[Any] = [program.new_bool_var("") for _ in model.variables]

    def literal(number: int) -> Any:
        return variables[number - 1] if number > 0 else ~variables[-number - 1]

    for clause in model.clauses:
        program.add_bool_or(map(literal, clause))
    for least, terms, most in model.rows:
        program.add_linear_constraint(sum(w * literal(it) for it, w in terms), least, most)
    variables += model.native(program, literal) if model.native else []
    solver.parameters.num_workers = 1
    if goal == "optimum":
        program.maximize(sum(weight * literal(it) for it, weight in model.gains))
        solver.parameters.linearization_level = 2

    def solve() -> int:
        if solver.solve(program) != cp_model.OPTIMAL:
            return 0
        if goal != "unique":
            return round(solver.objective_value) if goal == "optimum" else 1
        program.add_forbidden_assignments(variables, [[solver.value(it) for it in variables]])
        return 1 + int(solver.solve(program) == cp_model.OPTIMAL)

    return solve


def highs(model: Model, goal: Goal) -> Solve:
    """Every literal must be positive."""
    import highspy

    solver: Any = highspy.Highs()
    solver.silent()
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("mip_rel_gap", 0)
    solver.addBinaries(len(model.variables))
    covers = [(1, [(literal, 1) for literal in clause], NO_LIMIT) for clause in model.clauses]
    for least, terms, most in model.rows + covers:
        columns, weights = [it - 1 for it, _ in terms], [weight for _, weight in terms]
        solver.addRow(least, most, len(terms), columns, weights)
    for literal, gain in model.gains:
        solver.changeColCost(literal - 1, -gain)

    def solve() -> int:
        solver.run()
        if solver.modelStatusToString(solver.getModelStatus()) != "Optimal":
            return 0
        return round(-float(solver.getObjectiveValue())) if goal == "optimum" else 1

    return solve


PEERS = {"CaDiCaL": cadical, "ganak": ganak, "CP-SAT": cp_sat, "HiGHS": highs}
