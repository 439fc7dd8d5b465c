"""Rules that several families' models share."""

from itertools import combinations
from random import Random

from .boards import KING, Cell, diagonals, grid, grouped, near, rook_lines, square
from .problem import Model, Problem


def queens(model: Model, cells: set[Cell], fills_lines: bool) -> None:
    for line in rook_lines(cells):
        model.between(int(fills_lines), model.each(line), 1)
    for line in diagonals(cells):
        model.at_most(1, model.each(line))


def digits(n: int, givens: dict[Cell, int], box: int = 0) -> Problem:
    """A Latin square to complete, or with `box` a sudoku. Only the digits that fit have variables."""
    model, cells = Model(), square(n)
    houses = rook_lines(cells) + (grouped(cells, lambda r, c: (r // box, c // box)) if box else [])
    fitting = {cell: set(range(1, n + 1)) for cell in cells}
    for house in houses:
        for cell in house:
            fitting[cell] -= {givens.get(other, 0) for other in house}
    fitting |= {cell: {digit} for cell, digit in givens.items()}
    for cell in cells:
        model.exactly(1, [model.var(cell, digit) for digit in fitting[cell]])
    for house in houses:
        for digit in range(1, n + 1):
            model.exactly(1, model.each([it for it in house if digit in fitting[it]], digit))
    boxes = f", (colour, (row - 1) / {box}, (col - 1) / {box})" if box else ""
    lines = [
        *grid("given", n, givens),
        "board given",
        f"colours {n}",
        f"place {n} stones of each colour",
        "fix stone of colour given where given > 0",
        f"require 1 stone per (colour, row), (colour, col){boxes}",
    ]
    return Problem(lines, model)


def some(rng: Random, values: dict[Cell, int], share: float) -> dict[Cell, int]:
    return dict(rng.sample(sorted(values.items()), round(share * len(values))))


def mines(rng: Random, n: int, density: float, shown: float, has_total: bool) -> Problem:
    model, laid = Model(), {cell for cell in square(n) if rng.random() < density}
    safe = {cell: len(near(cell, KING, laid)) for cell in square(n) if cell not in laid}
    clues = some(rng, safe, shown)
    hidden = set(square(n)) - clues.keys()
    unknown = model.each(sorted(hidden))
    if has_total:
        model.exactly(len(laid), unknown)
    for cell, clue in clues.items():
        model.exactly(clue, model.each(near(cell, KING, hidden)))
    lines = [
        *grid("clue", n, clues, -1),
        "board clue",
        "block where clue >= 0",
        f"place {len(laid) if has_total else 'any'} stones",
        "require clue stones around each cell by king where clue >= 0",
    ]
    return Problem(lines, model)


def life(model: Model, cell: int, around: list[int], is_alive: bool, unless: list[int]) -> None:
    """The cell's next state in Conway's Life, as clauses that each hold `unless` too."""

    def not_just(amount: int, more: list[int]) -> None:
        for chosen in combinations(around, amount):
            model.clause([*unless, *more, *(-it if it in chosen else it for it in around)])

    if not is_alive:
        not_just(3, [])
        return not_just(2, [-cell])
    for four in combinations(around, 4):
        model.clause([*unless, *(-it for it in four)])
    for spared, more in [(1, []), (2, [cell])]:
        for others in combinations(around, max(len(around) - spared, 0)):
            model.clause([*unless, *more, *others])
