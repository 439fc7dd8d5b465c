"""Problems in which to find one solution, or to prove that there is none."""

from collections.abc import Callable
from itertools import product
from math import gcd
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
    grouped,
    holding,
    latin_square,
    leaps,
    near,
    pairs,
    placements,
    rook_lines,
    square,
    sudoku_grid,
    with_holes,
)
from .problem import Family, Model, Problem


def latin_completion(rng: Random, n: int) -> Problem:
    return rules.digits(n, rules.some(rng, latin_square(rng, n), 0.58))


def large_sudoku(rng: Random, percent_given: int) -> Problem:
    return rules.digits(25, rules.some(rng, sudoku_grid(rng, 5), percent_given / 100), box=5)


def queens_among_holes(rng: Random, n: int) -> Problem:
    model, cells = Model(), set()
    for _ in range(8):
        cells |= set(enumerate(rng.sample(range(n), n)))
    rules.queens(model, cells, fills_lines=True)
    return Problem([*board(n, cells), f"place {n} queens"], model)


def mines_with_a_total(rng: Random, n: int) -> Problem:
    return rules.mines(rng, n, density=0.25, shown=0.45, has_total=True)


def tiling(shape: list[Cell], piece: str, cells: set[Cell], lines: list[str]) -> Problem:
    model, holders = Model(), holding(placements(shape, cells))
    for cell in sorted(cells):
        model.exactly(1, model.each(holders[cell]))
    return Problem([f"piece tile = {piece}", *lines, "place any tiles", "cover"], model)


def l_tiling(rng: Random, n: int) -> Problem:
    shape = [(0, 0), (0, 1), (0, 2), (1, 0)]
    cells = set(rng.sample(square(n), (n * n - n * n // 50) // 8 * 8))
    while lonely := [cell for cell in sorted(cells) if not near(cell, WAZIR, cells)]:
        cells ^= {lonely[0], rng.choice(sorted(set(square(n)) - cells))}
    return tiling(shape, "shape {\n###\n#..\n}", cells, board(n, cells))


def queen_colouring(rng: Random, n: int) -> Problem:
    model, cells, colours = Model(), with_holes(rng, n, 0.15), range(n)
    for cell in sorted(cells):
        model.exactly(1, [model.var(cell, colour) for colour in colours])
    lines = rook_lines(cells) + diagonals(cells)
    for line, colour in product(lines, colours):
        model.between(int(len(line) == n), model.each(line, colour), 1)
    # The colours can be permuted, so the longest line may have them in order.
    longest = max(lines, key=len)
    for colour, cell in enumerate(longest):
        model.clause([model.var(cell, colour)])
    text = [f"colours {n}", "place any queens of each colour", "ignore attacks between colours"]
    return Problem([*board(n, cells), *text, "require 1 queen per (row, col) where open"], model)


def magic_square(rng: Random, n: int) -> Problem:
    total, (row, col) = n * (n * n + 1) // 2, rng.choice(square(n))

    def native(model: Any, _: object) -> list[Any]:
        values = {cell: model.new_int_var(1, n * n, "") for cell in square(n)}
        model.add_all_different(values.values())
        for line in rook_lines(values) + diagonals(values):
            if len(line) == n:
                model.add(sum(values[cell] for cell in line) == total)
        model.add(values[row, col] == 1)
        return list(values.values())

    lines = [
        f"board {n}",
        f"colours {n * n}",
        "place 1 stone of each colour",
        f"fix stone of colour 1 at ({row + 1}, {col + 1})",
        f"sum colour to {total} per row, col",
        f"sum colour to {total} where row == col",
        f"sum colour to {total} where row + col == {n + 1}",
    ]
    return Problem(lines, Model(native=native))


def tour_among_holes(rng: Random, n: int) -> Problem:
    inner = [cell for cell in square(n) if all(2 < place < n - 3 for place in cell)]
    shades = grouped(inner, lambda row, col: (row + col) % 2)
    cells = set(square(n)).difference(*(rng.sample(shade, n * n // 40) for shade in shades))

    def native(model: Any, _: Callable[[int], Any]) -> list[Any]:
        number = {cell: index for index, cell in enumerate(sorted(cells))}
        moves = [(a, b) for a in number for b in near(a, KNIGHT, cells)]
        model.add_circuit([(number[a], number[b], model.new_bool_var("")) for a, b in moves])
        return []

    lines = [f"place {len(cells)} stones", "connect stones by knight as a loop"]
    return Problem([*board(n, cells), *lines], Model(native=native))


def tomography(rng: Random, n: int) -> Problem:
    model, picture, lines = Model(), with_holes(rng, n, 0.5), [f"board {n}", "place any stones"]
    for line in rook_lines(square(n)) + diagonals(square(n)):
        amount = len(picture.intersection(line))
        model.exactly(amount, model.each(line))
        cells = ", ".join(f"({row + 1}, {col + 1})" for row, col in line)
        lines.append(f"require {amount} stones at {cells}")
    return Problem(lines, model)


def life_backwards(rng: Random, n: int) -> Problem:
    model, cells, earlier = Model(), set(square(n)), with_holes(rng, n, 0.65)
    alive = {cell for cell in cells if len(near(cell, KING, earlier)) in (3, 3 - (cell in earlier))}
    for cell in square(n):
        rules.life(model, model.var(cell), model.each(near(cell, KING, cells)), cell in alive, [])
    lines = [
        *grid("next", n, dict.fromkeys(alive, 1)),
        "board next",
        "place any stones",
        "let crowd = sum(stones[row + i, col + j] for i in -1..1, j in -1..1)",
        "forbid (crowd == 3 or crowd == 4 and stones) != next",
    ]
    return Problem(lines, model)


def no_three_in_line(rng: Random, n: int) -> Problem:
    model, cells = Model(), set(square(n)) - {rng.choice(square(n))}
    for a, b in product(range(n // 2 + 1), range(-(n // 2), n // 2 + 1)):
        if gcd(a, b) == 1 and (a, b) != (0, -1):
            for line in grouped(cells, lambda row, col, a=a, b=b: a * row + b * col):  # type: ignore[misc]
                model.between(2 * (a * b == 0), model.each(line), 2)
    slopes = f"for a in 0..{n // 2}, b in -{n // 2}..{n // 2} if gcd(a, b) == 1"
    lines = [f"place {2 * n} stones", f"require at most 2 stones per a * row + b * col {slopes}"]
    return Problem([*board(n, cells), *lines], model)


def no_plain_square(rng: Random, n: int) -> Problem:
    """Two colours, and no square whose corners have one of them."""
    model, (row, col) = Model(), rng.choice(square(n))
    for (r, c), side in product(square(n), range(1, n)):
        if max(r, c) + side < n:
            corners = model.each(product((r, r + side), (c, c + side)))
            model.clauses += [corners, [-corner for corner in corners]]
    model.clause([model.var((row, col))])
    corners_text = "sum(stones[row + i * d, col + j * d] for i in 0..1, j in 0..1)"
    lines = [
        f"board {n}",
        "place any stones",
        f"fix stone at ({row + 1}, {col + 1})",
        f"forbid {corners_text} % 4 == 0 where max(row, col) + d <= {n} for d in 1..{n - 1}",
    ]
    return Problem(lines, model)


def mutilated_board(rng: Random, n: int) -> Problem:
    white = [cell for cell in square(n) if sum(cell) % 2]
    cells = set(square(n)) - set(rng.sample(white, 2))
    return tiling([(0, 0), (0, 1)], "domino", cells, board(n, cells))


def bars_that_cannot_tile(rng: Random, n: int) -> Problem:
    rows, cols = 6 * n + rng.choice([2, 4]), 6 * n + 3
    cells = set(block((0, 0), rows, cols))
    return tiling(block((0, 0), 1, 6), "box(1, 6)", cells, [f"board {rows} x {cols}"])


def semi_queens_on_a_torus(rng: Random, n: int) -> Problem:
    """Rooks that also move along one diagonal cannot fill a torus of even side."""
    model, cells = Model(), set(square(n)) - {rng.choice(square(n))}
    for line in rook_lines(cells) + grouped(cells, lambda row, col: (row - col) % n):
        model.exactly(1, model.each(line))
    lines = [*board(n, cells), "piece semi = rook + ray(1, 1) + ray(-1, -1)", f"place {n} semis"]
    return Problem([line.replace("board open", "board open torus") for line in lines], model)


def too_few_camels(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.05)
    amount = round(0.165 * n * n)
    for cell in sorted(cells):
        model.clause(model.each([cell, *near(cell, leaps(1, 3), cells)]))
    model.at_most(amount, model.each(sorted(cells)))
    lines = [f"place at most {amount} camels", "ignore attacks", "cover"]
    return Problem([*board(n, cells), *lines], model)


def four_colours(rng: Random, n: int) -> Problem:
    model, cells = Model(), with_holes(rng, n, 0.6)
    for cell in sorted(cells):
        model.exactly(1, [model.var(cell, colour) for colour in range(4)])
    for (a, b), colour in product(pairs(KNIGHT + WAZIR + leaps(2, 2), cells), range(4)):
        model.clause([-model.var(a, colour), -model.var(b, colour)])
    lines = [
        "piece leaper = knight + wazir + alfil",
        "colours 4",
        "place any leapers of each colour",
        "ignore attacks between colours",
        "require 1 leaper per (row, col) where open",
    ]
    return Problem([*board(n, cells), *lines], model)


FAMILIES = [
    Family(latin_completion, 40, "find", ("CaDiCaL",)),
    Family(large_sudoku, 42, "find", ("CaDiCaL",)),
    Family(queens_among_holes, 50, "find", ("CaDiCaL",)),
    Family(mines_with_a_total, 80, "find", ("CP-SAT",)),
    Family(l_tiling, 24, "find", ("CaDiCaL",)),
    Family(queen_colouring, 11, "find", ("CaDiCaL",)),
    Family(magic_square, 6, "find", ("CP-SAT",)),
    Family(tour_among_holes, 24, "find", ("CP-SAT",)),
    Family(tomography, 40, "find", ("CP-SAT",)),
    Family(life_backwards, 18, "find", ("CaDiCaL",)),
    Family(no_three_in_line, 11, "find", ("CaDiCaL",)),
    Family(no_plain_square, 13, "find", ("CaDiCaL",)),
    Family(mutilated_board, 80, "find", ("HiGHS",)),
    Family(bars_that_cannot_tile, 4, "find", ("HiGHS", "CP-SAT")),
    Family(semi_queens_on_a_torus, 14, "find", ("CaDiCaL",)),
    Family(too_few_camels, 16, "find", ("CP-SAT", "HiGHS")),
    Family(four_colours, 120, "find", ("CaDiCaL",)),
]
