"""Problems whose solutions are to be counted."""

from itertools import product
from random import Random

from . import rules
from .boards import KING, KNIGHT, WAZIR, board, latin_square, near, pairs, square, with_holes
from .finding import tiling
from .problem import Family, Model, Problem


def any_knights(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.3)
    model.each(sorted(cells))
    for pair in pairs(KNIGHT, cells):
        model.at_most(1, model.each(pair))
    return Problem([*board(n, cells), "place any knights"], model)


def mine_fields(rng: Random, n: int) -> Problem:
    return rules.mines(rng, n, density=0.25, shown=0.35, has_total=False)


def tromino_tilings(rng: Random, n: int) -> Problem:
    cells = set(rng.sample(square(n), (n * n - n) // 3 * 3))
    return tiling([(0, 0), (0, 1), (1, 0)], "shape {\n##\n#.\n}", cells, board(n, cells))


def latin_completions(rng: Random, n: int) -> Problem:
    return rules.digits(n, rules.some(rng, latin_square(rng, n), 0.42))


def dominating_sets(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.3)
    for cell in sorted(cells):
        model.clause(model.each([cell, *near(cell, WAZIR, cells)]))
    return Problem([*board(n, cells), "place any wazirs", "ignore attacks", "cover"], model)


def no_lone_stone(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.3)
    for cell in sorted(cells):
        model.clause([-model.var(cell), *model.each(near(cell, KING, cells))])
    rule = "forbid stones and sum(stones[row + i, col + j] for i in -1..1, j in -1..1) == 1"
    return Problem([*board(n, cells), "place any stones", rule], model)


def queens_with_holes(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.3)
    rules.queens(model, cells, fills_lines=True)
    return Problem([*board(n, cells), f"place {n} queens"], model)


def three_colourings(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.2)
    for cell in sorted(cells):
        model.exactly(1, [model.var(cell, colour) for colour in range(3)])
    for pair, colour in product(pairs(WAZIR, cells), range(3)):
        model.at_most(1, model.each(pair, colour))
    lines = [
        "colours 3",
        "place any wazirs of each colour",
        "ignore attacks between colours",
        "require 1 wazir per (row, col) where open",
    ]
    return Problem([*board(n, cells), *lines], model)


FAMILIES = [
    Family(any_knights, 15, "count", ("ganak",)),
    Family(mine_fields, 60, "count", ("ganak",)),
    Family(tromino_tilings, 18, "count", ("ganak",)),
    Family(latin_completions, 11, "count", ("ganak",)),
    Family(dominating_sets, 30, "count", ("ganak",)),
    Family(no_lone_stone, 14, "count", ("ganak",)),
    Family(queens_with_holes, 18, "count", ("ganak",)),
    Family(three_colourings, 20, "count", ("ganak",)),
]
