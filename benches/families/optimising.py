"""Problems in which to find the best solution, and to prove that it is."""

from collections.abc import Callable
from itertools import product
from random import Random
from typing import Any

from . import rules
from .boards import (
    KING,
    KNIGHT,
    WAZIR,
    Cell,
    block,
    board,
    diagonals,
    grid,
    holding,
    in_sight,
    near,
    pairs,
    placements,
    rook_lines,
    square,
    with_holes,
)
from .problem import NO_LIMIT, Family, Model, Problem


def weights(rng: Random, n: int, least: int = 1, most: int = 100) -> dict[Cell, int]:
    return {cell: rng.randint(least, most) for cell in square(n)}


def most(model: Model, literals: list[int], lines: list[str]) -> Problem:
    model.gains = [(literal, 1) for literal in literals]
    return Problem(lines, model)


def fewest(model: Model, cells: set[Cell], lines: list[str]) -> Problem:
    model.gains = [(literal, -1) for literal in model.each(sorted(cells))]
    return Problem([*lines, "ignore attacks", "cover", "minimize pieces"], model, is_minimum=True)


def heaviest(model: Model, n: int, worth: dict[Cell, int], lines: list[str]) -> Problem:
    model.gains = [(model.var(cell), weight) for cell, weight in worth.items()]
    return Problem([*grid("worth", n, worth), "board worth", *lines, "maximize worth"], model)


def most_kings(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.15)
    for corner in square(n - 1):
        model.at_most(1, model.each(sorted(cells.intersection(block(corner, 2, 2)))))
    lines = [*board(n, cells), "place any kings", "maximize pieces"]
    return most(model, model.each(sorted(cells)), lines)


def heaviest_queens(rng: Random, n: int) -> Problem:
    model = Model()
    rules.queens(model, set(square(n)), fills_lines=True)
    return heaviest(model, n, weights(rng, n), [f"place {n} queens"])


def fewest_knights(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.15)
    for cell in sorted(cells):
        model.clause(model.each([cell, *near(cell, KNIGHT, cells)]))
    return fewest(model, cells, [*board(n, cells), "place any knights"])


def guards(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.25)
    for seen in in_sight(cells).values():
        model.clause(model.each(sorted(seen)))
    return fewest(model, cells, [*board(n, cells, "wall"), "place any rooks"])


def peaceable_knights(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.2)
    for cell in sorted(cells):
        for other in [cell, *near(cell, KNIGHT, cells)]:
            model.clause([-model.var(cell, "black"), -model.var(other, "white")])
    black, white = (model.each(sorted(cells), colour) for colour in ("black", "white"))
    model.rows.append((0, [(it, 1) for it in black] + [(it, -1) for it in white], 0))
    lines = [
        "colours black, white",
        "place any knights of each colour",
        "ignore attacks within colours",
        "require as many black as white",
        "maximize black",
    ]
    return most(model, black, [*board(n, cells), *lines])


def still_life(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.04)
    for cell in sorted(cells):
        own, around = model.var(cell), model.each(near(cell, KING, cells))
        rules.life(model, own, around, True, [-own])
        rules.life(model, own, around, False, [own])
        crowd = [(own, max(len(around) - 3, 0)), *((it, 1) for it in around)]
        model.rows.append((0, crowd, len(around)))
    lines = [
        "place any stones",
        "require 2..3 stones around each stone by king",
        "forbid not stones and sum(stones[row + i, col + j] for i in -1..1, j in -1..1) == 3",
        "maximize stones",
    ]
    return most(model, model.each(sorted(cells)), [*board(n, cells), *lines])


def queens_within_a_budget(rng: Random, n: int) -> Problem:
    model, worth = Model(), weights(rng, n, 100, 1000)
    price = {cell: weight + rng.randint(0, 200) for cell, weight in worth.items()}
    rules.queens(model, set(square(n)), fills_lines=False)
    model.rows.append((0, [(model.var(cell), price[cell]) for cell in price], 600 * n))
    lines = [*grid("price", n, price), "place any queens", f"sum price to at most {600 * n}"]
    return heaviest(model, n, worth, lines)


def most_tees(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.15)
    tees = placements([(0, 0), (0, 1), (0, 2), (1, 1)], cells)
    for holders in holding(tees).values():
        model.at_most(1, model.each(holders))
    lines = ["piece tee = shape {\n###\n.#.\n}", "place any tees", "maximize pieces"]
    return most(model, model.each(tees), [*board(n, cells), *lines])


def knights_that_attack_one(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.2)
    for cell in sorted(cells):
        around = model.each(near(cell, KNIGHT, cells))
        own = (model.var(cell), max(len(around) - 1, 0))
        model.rows.append((0, [own, *((it, 1) for it in around)], max(len(around), 1)))
    rule = "require at most 1 knight attacking each knight"
    lines = ["place any knights", "ignore attacks", rule, "maximize pieces"]
    return most(model, model.each(sorted(cells)), [*board(n, cells), *lines])


def queens_with_shields(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.1)
    for cell in sorted(cells):
        model.at_most(1, [model.var(cell), model.var(cell, "shield")])
    for line in rook_lines(cells) + diagonals(cells):
        queens, shields = model.each(line), model.each(line, "shield")
        for last in range(len(line)):
            for first in range(last):
                model.clause([-queens[first], -queens[last], *shields[first + 1 : last]])
        terms = [(it, 1) for it in queens] + [(it, -1) for it in shields]
        model.rows.append((-NO_LIMIT, terms, 1))
    model.exactly(n // 2, model.each(sorted(cells), "shield"))
    lines = [
        "place any queens",
        f"place {n // 2} stones",
        "shield stones",
        "ignore attacks between queens and stones",
        "maximize queens",
    ]
    return most(model, model.each(sorted(cells)), [*board(n, cells), *lines])


def jobs_to_machines(rng: Random, n: int) -> Problem:
    """Generalised assignment: each row goes to a column, and a column has a capacity."""
    model, machines, time, worth = Model(), 6, weights(rng, n, 5, 25), weights(rng, n, 10, 50)
    worth = {cell: weight for cell, weight in worth.items() if cell[1] < machines}
    capacity = 12 * n // machines
    for row in range(n):
        model.exactly(1, model.each(block((row, 0), 1, machines)))
    for col in range(machines):
        model.rows.append(
            (0, [(model.var(it), time[it]) for it in block((0, col), n, 1)], capacity)
        )
    lines = [
        *grid("time", n, time),
        f"place {n} stones where col <= {machines}",
        "require 1 stone per row",
        f"sum time to at most {capacity} per col",
    ]
    return heaviest(model, n, worth, lines)


def heaviest_loop(rng: Random, n: int) -> Problem:
    model, cells = Model(), set(square(n))

    def native(solver: Any, literal: Callable[[int], Any]) -> list[Any]:
        number = {cell: index for index, cell in enumerate(square(n))}
        arcs = [(number[it], number[it], literal(-model.var(it))) for it in number]
        for a, b in pairs(WAZIR, cells):
            there, back = solver.new_bool_var(""), solver.new_bool_var("")
            solver.add_at_most_one(there, back)
            arcs += [(number[a], number[b], there), (number[b], number[a], back)]
        solver.add_circuit(arcs)
        return []

    model.native = native
    lines = ["place at least 4 stones", "connect stones as a loop"]
    return heaviest(model, n, weights(rng, n, -60, 60), lines)


def heaviest_without_a_block(rng: Random, n: int) -> Problem:
    model, cells = Model(), set(square(n))
    for corner, (rows, cols) in product(square(n), [(2, 2), (1, 4), (4, 1)]):
        if cells.issuperset(window := block(corner, rows, cols)):
            model.at_most(3, model.each(window))
    lines = [
        "place any stones",
        "forbid sum(stones[row + i, col + j] for i in 0..1, j in 0..1) == 4",
        "forbid sum(stones[row + i * d, col + i * (1 - d)] for i in 0..3) == 4 for d in 0..1",
    ]
    return heaviest(model, n, weights(rng, n), lines)


FAMILIES = [
    Family(most_kings, 40, "optimum", ("HiGHS",)),
    Family(heaviest_queens, 20, "optimum", ("CP-SAT",)),
    Family(fewest_knights, 13, "optimum", ("CP-SAT", "HiGHS")),
    Family(guards, 30, "optimum", ("CP-SAT", "HiGHS")),
    Family(peaceable_knights, 8, "optimum", ("CP-SAT",)),
    Family(still_life, 8, "optimum", ("CP-SAT",)),
    Family(queens_within_a_budget, 18, "optimum", ("CP-SAT",)),
    Family(most_tees, 16, "optimum", ("CP-SAT", "HiGHS")),
    Family(knights_that_attack_one, 10, "optimum", ("CP-SAT",)),
    Family(queens_with_shields, 8, "optimum", ("CP-SAT",)),
    Family(jobs_to_machines, 60, "optimum", ("CP-SAT", "HiGHS")),
    Family(heaviest_loop, 12, "optimum", ("CP-SAT",)),
    Family(heaviest_without_a_block, 14, "optimum", ("CP-SAT", "HiGHS")),
]
