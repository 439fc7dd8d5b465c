"""Puzzles made from a hidden solution. The question is whether they have a second one."""

from itertools import product
from random import Random
from typing import Any

from . import rules
from .boards import (
    KING,
    WAZIR,
    Cell,
    block,
    grid,
    grouped,
    holding,
    in_sight,
    latin_square,
    near,
    pairs,
    rook_lines,
    runs,
    square,
    sudoku_grid,
    with_holes,
)
from .problem import Family, Model, Problem


def mosaic(rng: Random, n: int) -> Problem:
    model, cells, picture = Model(), set(square(n)), with_holes(rng, n, 0.5)
    window = [*KING, (0, 0)]
    clues = rules.some(rng, {cell: len(near(cell, window, picture)) for cell in cells}, 0.7)
    model.each(square(n))
    for cell, clue in clues.items():
        model.exactly(clue, model.each(near(cell, window, cells)))
    rule = "require clue stones around each cell by king + here where clue >= 0"
    return Problem([*grid("clue", n, clues, -1), "board clue", "place any stones", rule], model)


def akari(rng: Random, n: int) -> Problem:
    model, cells, lamps = Model(), with_holes(rng, n, 0.2), set[Cell]()
    seen = in_sight(cells)
    for cell in rng.sample(sorted(cells), len(cells)):
        if lamps.isdisjoint(seen[cell]):
            lamps.add(cell)
        model.clause(model.each(sorted(seen[cell])))
    for run in runs(cells):
        model.at_most(1, model.each(run))
    walls = {cell: len(near(cell, WAZIR, lamps)) for cell in square(n) if cell not in cells}
    clues = rules.some(rng, walls, 0.7)
    for cell, clue in clues.items():
        model.exactly(clue, model.each(near(cell, WAZIR, cells)))
    lines = [
        *grid("clue", n, dict.fromkeys(walls, -1) | clues, -2),
        "board clue",
        "wall where clue > -2",
        "place any rooks",
        "cover",
        "require clue rooks around each cell by wazir where clue >= 0",
    ]
    return Problem(lines, model)


def killer_sudoku(rng: Random, largest_cage: int) -> Problem:
    hidden, free, cages = sudoku_grid(rng, 3), set(square(9)), []
    while free:
        cage = [rng.choice(sorted(free))]
        while len(cage) < largest_cage:
            beside = [other for cell in cage for other in near(cell, WAZIR, free)]
            fitting = [it for it in beside if hidden[it] not in [hidden[cell] for cell in cage]]
            if not fitting:
                break
            cage.append(rng.choice(fitting))
        free -= set(cage)
        cages.append(cage)
    number = {cell: index for index, cage in enumerate(cages) for cell in cage}
    target = {cell: sum(hidden[other] for other in cages[number[cell]]) for cell in number}

    def native(model: Any, _: object) -> list[Any]:
        values = {cell: model.new_int_var(1, 9, "") for cell in square(9)}
        houses = rook_lines(values) + grouped(values, lambda row, col: (row // 3, col // 3))
        for group in houses + cages:
            model.add_all_different(values[cell] for cell in group)
            model.add(sum(values[cell] for cell in group) == sum(hidden[cell] for cell in group))
        return list(values.values())

    lines = [
        *grid("cage", 9, number),
        *grid("target", 9, target),
        *rules.digits(9, {}, box=3).lines,
        "require at most 1 stone per (colour, cage)",
        "sum colour to target per cage",
    ]
    return Problem(lines, Model(native=native))


def futoshiki(rng: Random, n: int) -> Problem:
    hidden = latin_square(rng, n)
    problem = rules.digits(n, {})
    model = problem.model
    # A variable for "the cell is at least this" makes each sign a chain of short clauses.
    for cell, digit in product(square(n), range(1, n + 1)):
        just, least, more = (
            model.var(cell, digit),
            *(model.var(cell, ">=", digit + i) for i in (0, 1)),
        )
        model.clauses += [[-just, least], [-just, -more], [-more, least], [-least, more, just]]
    model.clauses += [[-above] for above in model.each(square(n), ">=", n + 1)]
    for name, (r, c) in [("right", (0, 1)), ("down", (1, 0))]:
        sides = [it for it in pairs([(r, c)], set(hidden)) if rng.random() < 0.6]
        for side, digit in product(sides, range(1, n + 1)):
            less, greater = sorted(side, key=hidden.__getitem__)
            model.clause([-model.var(less, ">=", digit), model.var(greater, ">=", digit + 1)])
        problem.lines += [
            *grid(name, n, {a: 1 if hidden[a] < hidden[b] else 2 for a, b in sides}),
            f"forbid colour > colour[row + {r}, col + {c}] where {name} == 1",
            f"forbid colour < colour[row + {r}, col + {c}] where {name} == 2",
        ]
    return problem


def slitherlink(rng: Random, n: int) -> Problem:
    """The stones are the inside of the loop, and the board has a rim."""
    model, cells, inner = Model(), set(square(n)), set(block((1, 1), n - 2, n - 2))
    ring = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    inside = {(n // 2, n // 2)}
    for row, col in rng.choices(sorted(inner), k=60 * n * n):
        around = [(row + r, col + c) in inside for r, c in ring]
        is_simple = sum(around[i] != around[i - 1] for i in range(8)) == 2
        if is_simple and sum(around[1::2]) == 1 and (row, col) not in inside:
            inside.add((row, col))
    sides = {it: len(near(it, WAZIR, cells - inside if it in inside else inside)) for it in inner}
    clues = rules.some(rng, sides, 0.55)
    for a, b in pairs(WAZIR, cells):
        x, y, edge = model.var(a), model.var(b), model.var(a, b)
        model.clauses += [[-edge, x, y], [-edge, -x, -y], [edge, -x, y], [edge, x, -y]]
    for cell, clue in clues.items():
        model.exactly(clue, [model.var(*sorted([cell, it])) for it in near(cell, WAZIR, cells)])
    for corner in square(n - 1):
        p, q, r, s = model.each(block(corner, 2, 2))
        model.clauses += [[p, -q, -r, s], [-p, q, r, -s]]
    model.clauses += [[-rim] for rim in model.each(sorted(cells - inner))]
    for sign in (1, -1):
        graph = {it: model.each(near(it, WAZIR, cells)) for it in square(n)}
        model.regions.append({sign * model.var(a): [sign * b for b in graph[a]] for a in graph})
    lines = [
        *grid("clue", n, clues, -1),
        "board clue",
        "place at least 1 stones where row > 1 and col > 1 and row < rows and col < cols",
        "require clue stones around each empty cell by wazir where clue >= 0",
        "require 4 - clue stones around each stone by wazir where clue >= 0",
        "connect stones",
        "connect empty cells",
    ]
    return Problem(lines, model)


def kakurasu(rng: Random, n: int) -> Problem:
    model, shaded, lines = Model(), with_holes(rng, n, 0.5), [f"board {n}", "place any stones"]
    for (axis, own, other), index in product([(0, "row", "col"), (1, "col", "row")], range(n)):
        worth = {cell: cell[1 - axis] + 1 for cell in square(n) if cell[axis] == index}
        total = sum(worth[cell] for cell in shaded if cell in worth)
        model.rows.append((total, [(model.var(cell), worth[cell]) for cell in worth], total))
        lines.append(f"sum {other} to {total} where {own} == {index + 1}")
    return Problem(lines, model)


def shikaku(rng: Random, n: int) -> Problem:
    model, cells, clues, rooms = Model(), set(square(n)), {}, [((0, 0), n, n)]
    while rooms:
        (row, col), rows, cols = rooms.pop()
        if rows * cols <= 16:
            clues[rng.choice(block((row, col), rows, cols))] = rows * cols
        elif rng.randrange(rows + cols - 2) < rows - 1:
            top = rng.randrange(1, rows)
            rooms += [((row, col), top, cols), ((row + top, col), rows - top, cols)]
        else:
            left = rng.randrange(1, cols)
            rooms += [((row, col), rows, left), ((row, col + left), rows, cols - left)]
    boxes = []
    for ((row, col), area), rows in product(clues.items(), range(1, 17)):
        for r, c in block((0, 0), rows, area // rows * (area % rows == 0)):
            box = block((row - r, col - c), rows, area // rows)
            if cells.issuperset(box) and len(clues.keys() & box) == 1:
                boxes.append(tuple(box))
    for holders in holding(boxes).values():
        model.exactly(1, model.each(holders))
    lines = [
        *grid("clue", n, clues),
        "board clue",
        "piece room = box(a, b) for a in 1..16, b in a..16 if a * b <= 16",
        f"place {len(clues)} rooms",
        "fix room where size == clue",
        "cover",
    ]
    return Problem(lines, model)


FAMILIES = [
    Family(mosaic, 120, "unique", ("CaDiCaL",)),
    Family(akari, 200, "unique", ("CaDiCaL",)),
    Family(killer_sudoku, 7, "unique", ("CP-SAT",)),
    Family(futoshiki, 18, "unique", ("CaDiCaL",)),
    Family(slitherlink, 50, "unique", ("CaDiCaL",)),
    Family(kakurasu, 20, "unique", ("CP-SAT",)),
    Family(shikaku, 100, "unique", ("CaDiCaL",)),
]
