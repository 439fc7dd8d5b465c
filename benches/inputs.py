"""The problem and data files, made from fixed seeds."""

import random
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from install import WORK

Grid = list[list[int]]
Shape = frozenset[tuple[int, int]]

HEAVIEST = 99
PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def write(name: str, lines: Iterable[str]) -> Path:
    path = WORK / "inputs" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def problem(name: str, *statements: str) -> Path:
    return write(f"{name}.q", statements)


def queens(n: int) -> Path:
    return problem(f"queens-{n}", f"board {n}", f"place {n} queens")


def grid_file(name: str, grid: Grid) -> Path:
    """The side, and then the rows."""
    return write(f"{name}.txt", [str(len(grid)), *(" ".join(map(str, row)) for row in grid)])


def weights(n: int) -> Grid:
    draw = random.Random(n).random
    return [[1 + int(draw() * HEAVIEST) for _ in range(n)] for _ in range(n)]


def free_cells(n: int, share_of_holes: float) -> Grid:
    draw = random.Random(n).random
    return [[int(draw() >= share_of_holes) for _ in range(n)] for _ in range(n)]


def queens_dlx(n: int, gains: Grid | None = None) -> Path:
    """Central lines come first, which suits a search that breaks ties by position."""
    order = sorted(range(n), key=lambda line: abs(2 * line - n + 1))
    primary = " ".join(f"r{line} c{line}" for line in order)
    secondary = " ".join(f"a{line} b{line}" for line in range(2 * n - 1))
    options = [
        f"r{row} c{col} a{row + col} b{row - col + n - 1}"
        + (f" |{HEAVIEST - gains[row][col]}" if gains else "")
        for row, col in product(range(n), repeat=2)
    ]
    name = f"{'heaviest' if gains else 'queens'}-{n}.dlx"
    return write(name, [f"{primary} | {secondary}", *options])


def langford_dlx(n: int) -> Path:
    items = [f"d{digit}" for digit in range(1, n + 1)] + [f"s{slot}" for slot in range(2 * n)]
    options = [
        f"d{digit} s{slot} s{slot + digit + 1}"
        for digit in range(1, n + 1)
        for slot in range(2 * n - digit - 1)
    ]
    return write(f"langford-{n}.dlx", [" ".join(items), *options])


def orientations(picture: str) -> Iterator[Shape]:
    rows = picture.split("/")
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    for turn in range(8):
        cells = [(c, r) if turn == 4 else (c, -r) for r, c in cells]
        top, left = min(r for r, _ in cells), min(c for _, c in cells)
        yield frozenset((r - top, c - left) for r, c in cells)


def pentominoes_dlx(rows: int, cols: int) -> Path:
    board = list(product(range(rows), range(cols)))
    options = []
    for name, picture in PENTOMINOES.items():
        shapes = sorted({tuple(sorted(shape)) for shape in orientations(picture)})
        for shape, (down, right) in product(shapes, board):
            cells = [(r + down, c + right) for r, c in shape]
            if all(r < rows and c < cols for r, c in cells):
                options.append(" ".join([name, *(f"{r}.{c}" for r, c in cells)]))
    items = " ".join([*PENTOMINOES, *(f"{r}.{c}" for r, c in board)])
    return write(f"pentominoes-{rows}x{cols}.dlx", [items, *options])
