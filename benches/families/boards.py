"""Cells, moves and lines, from (0, 0) at the top left."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from itertools import product
from random import Random

Cell = tuple[int, int]


def leaps(a: int, b: int) -> list[Cell]:
    signs = product((1, -1), repeat=2)
    return sorted({step for r, c in signs for step in [(r * a, c * b), (r * b, c * a)]})


WAZIR, KNIGHT = leaps(0, 1), leaps(1, 2)
KING = WAZIR + leaps(1, 1)


def square(n: int) -> list[Cell]:
    return list(product(range(n), range(n)))


def with_holes(rng: Random, n: int, share: float) -> set[Cell]:
    return {cell for cell in square(n) if rng.random() >= share}


def near(cell: Cell, steps: list[Cell], cells: Collection[Cell]) -> list[Cell]:
    return [(cell[0] + r, cell[1] + c) for r, c in steps if (cell[0] + r, cell[1] + c) in cells]


def pairs(steps: list[Cell], cells: set[Cell]) -> list[tuple[Cell, Cell]]:
    return [(a, b) for a in sorted(cells) for b in near(a, steps, cells) if a < b]


def block(corner: Cell, rows: int, cols: int) -> list[Cell]:
    return [(corner[0] + r, corner[1] + c) for r in range(rows) for c in range(cols)]


def grouped(cells: Iterable[Cell], key: Callable[[int, int], Hashable]) -> list[list[Cell]]:
    groups = defaultdict(list)
    for cell in sorted(cells):
        groups[key(*cell)].append(cell)
    return list(groups.values())


def rook_lines(cells: Collection[Cell]) -> list[list[Cell]]:
    return grouped(cells, lambda row, _: row) + grouped(cells, lambda _, col: col)


def diagonals(cells: Collection[Cell]) -> list[list[Cell]]:
    return grouped(cells, lambda row, col: row + col) + grouped(cells, lambda row, col: row - col)


def runs(cells: set[Cell]) -> list[list[Cell]]:
    """The stretches of rows and columns between the cells that are missing."""
    found = []
    for (row, col), (r, c) in product(sorted(cells), [(0, 1), (1, 0)]):
        if (row - r, col - c) not in cells:
            run = [(row, col)]
            while (following := (run[-1][0] + r, run[-1][1] + c)) in cells:
                run.append(following)
            found.append(run)
    return found


def in_sight(cells: set[Cell]) -> dict[Cell, set[Cell]]:
    """What a rook on each cell sees, where the missing cells are walls."""
    seen: dict[Cell, set[Cell]] = {cell: set() for cell in sorted(cells)}
    for run in runs(cells):
        for cell in run:
            seen[cell].update(run)
    return seen


def placements(shape: list[Cell], cells: set[Cell]) -> list[tuple[Cell, ...]]:
    found = set()
    for r, c, is_turned in product((1, -1), (1, -1), (False, True)):
        steps = sorted((c * b, r * a) if is_turned else (r * a, c * b) for a, b in shape)
        steps = [(a - steps[0][0], b - steps[0][1]) for a, b in steps]
        found |= {tuple(near(cell, steps, cells)) for cell in cells}
    return sorted(held for held in found if len(held) == len(shape))


def holding(pieces: Iterable[tuple[Cell, ...]]) -> dict[Cell, list[tuple[Cell, ...]]]:
    holders = defaultdict(list)
    for piece in pieces:
        for cell in piece:
            holders[cell].append(piece)
    return holders


def latin_square(rng: Random, n: int) -> dict[Cell, int]:
    """Built a row at a time from random matchings, with digits from 1."""
    digits: dict[Cell, int] = {}
    for row in range(n):
        free = [sorted(set(range(n)) - {digits[r, c] - 1 for r in range(row)}) for c in range(n)]
        column_of: dict[int, int] = {}
        for col in rng.sample(range(n), n):
            rng.shuffle(free[col])
            augment(col, free, column_of, set())
        digits |= {(row, col): digit + 1 for digit, col in column_of.items()}
    return digits


def augment(col: int, free: list[list[int]], column_of: dict[int, int], seen: set[int]) -> bool:
    for digit in free[col]:
        if digit not in seen:
            seen.add(digit)
            if digit not in column_of or augment(column_of[digit], free, column_of, seen):
                column_of[digit] = col
                return True
    return False


def sudoku_grid(rng: Random, box: int) -> dict[Cell, int]:
    def order() -> list[int]:
        return [box * band + line for band in rng.sample(range(box), box) for line in shuffled()]

    def shuffled() -> list[int]:
        return rng.sample(range(box), box)

    n = box * box
    rows, cols, digits = order(), order(), rng.sample(range(1, n + 1), n)
    return {
        (r, c): digits[(box * (rows[r] % box) + rows[r] // box + cols[c]) % n] for r, c in square(n)
    }


def grid(name: str, n: int, values: Mapping[Cell, object], missing: object = 0) -> list[str]:
    rows = (" ".join(str(values.get((r, c), missing)) for c in range(n)) for r in range(n))
    return [f"grid {name} {{", *rows, "}"]


def board(n: int, cells: set[Cell], obstacle: str = "block") -> list[str]:
    return [*grid("open", n, dict.fromkeys(cells, 1)), "board open", f"{obstacle} where open == 0"]
