"""Each workload, and how each solver is asked for its answer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
from install import BENCHES, BITMASK, PYTHON

Named = list[tuple[str, list[str]]]

FREE_CELLS = ["input n, free[n, n]", "board n", "block where free == 0"]
ANSWERS = [r"optimum cost is \$(\d+)", r"(?:Result:|Altogether) (\d+)", r"^(\d+)$"]


def read_number(output: str) -> int | None:
    matches = (re.search(pattern, output, re.MULTILINE) for pattern in ANSWERS)
    return next((int(match[1]) for match in matches if match), None)


@dataclass
class Entrant:
    name: str
    command: list[str]
    stdin: Path | None = None
    answer: Callable[[str], int | None] = read_number


@dataclass
class Workload:
    title: str
    entrants: list[Entrant]
    """qsolve comes first."""
    threads: int = 1


@dataclass
class Peers:
    """The programs whose paths the user gives."""

    qsolve: str
    queens: Named
    dlx: Named
    dlx_costs: Named

    def own(self, *arguments: str | Path, threads: int = 1) -> Entrant:
        return Entrant("qsolve", [self.qsolve, *map(str, arguments), "-q", "-j", str(threads)])

    def queens_counters(self, n: int, threads: int) -> Iterator[Entrant]:
        for name, words in self.queens:
            words = [w.replace("{n}", str(n)).replace("{threads}", str(threads)) for w in words]
            yield Entrant(name, words)


def library(name: str, model: str, *arguments: int | Path) -> Entrant:
    """A function of models.py."""
    command = [PYTHON, BENCHES / "models.py", model, *arguments]
    return Entrant(name, list(map(str, command)))


def bitmask(mode: str, board: Path, name: str = "bitmask search") -> Entrant:
    return Entrant(name, [str(BITMASK), mode], board)


def gecode(n: int, count: bool) -> Entrant:
    command = ["minizinc", "--solver", "gecode", str(BENCHES / "queens.mzn")]
    command += ["-D", f"n={n}; halved={str(count).lower()};"]
    return Entrant(
        "Gecode",
        command + ["--all-solutions", "--non-unique"] * count,
        answer=lambda output: output.count("----------") * (2 if count else 1),
    )


def open_board(n: int) -> Path:
    return inputs.grid_file(f"open-{n}", inputs.free_cells(n, 0))


def count_queens(peers: Peers, n: int, others: list[Entrant], threads: int = 1) -> Workload:
    title = f"count {n} queens" + (f", {threads} threads" if threads > 1 else "")
    return Workload(title, [peers.own(inputs.queens(n), threads=threads), *others], threads)


def queens(peers: Peers, small: bool) -> Iterator[Workload]:
    # The general solvers use the mirror, so n is even.
    n = 8 if small else 12
    general = [library("clingo", "clingo_queens", n), library("CP-SAT", "cp_sat_queens", n)]
    yield count_queens(peers, n, [gecode(n, count=True), *general])
    for n, threads in [(11, 1), (11, 2)] if small else [(16, 1), (17, 1), (17, 2), (18, 1)]:
        baseline = [bitmask("mirror", open_board(n))] if n <= 16 and threads == 1 else []
        yield count_queens(peers, n, [*peers.queens_counters(n, threads), *baseline], threads)

    n = 10 if small else 16
    board = inputs.grid_file(f"holes-{n}", inputs.free_cells(n, 0.08))
    own = peers.own(inputs.problem("holes", *FREE_CELLS, "place n queens"), board)
    yield Workload(f"count {n} queens among holes", [own, bitmask("holes", board)])

    rules = ["colours 2", "place n queens of each colour", "ignore attacks between colours"]
    two_colours = inputs.problem("two-colours", *FREE_CELLS, *rules)
    for n in [7] if small else [11, 14, 15]:
        baseline = [bitmask("twice", open_board(n))] if n <= 11 else []
        own = peers.own(two_colours, open_board(n))
        yield Workload(f"count {n} + {n} queens", [own, *baseline])
    board = inputs.grid_file(f"holes-{n}", inputs.free_cells(n, 0.08))
    yield Workload(f"count {n} + {n} queens among holes", [peers.own(two_colours, board)])


def shields_and_shapes(peers: Peers, small: bool) -> Iterator[Workload]:
    for n in [7] if small else [10, 13]:
        rules = [f"board {n}", f"place {n + 1} queens", "place 1 stone", "shield stones"]
        file = inputs.problem(f"pawn-{n}", *rules, "ignore attacks between queens and stones")
        entrants = [peers.own(file), bitmask("pawn", open_board(n))]
        yield Workload(f"count {n + 1} queens and a pawn on {n}×{n}", entrants)
    rows, n = (3, 6) if small else (6, 18)
    rules = [f"board {rows} x {60 // rows}", "place any pentominoes", "cover"]
    own = peers.own(inputs.problem("pentominoes", *rules, "require 1 pentomino per shape"))
    yield Workload(f"count pentominoes on {rows}×{60 // rows}", [own])
    own = peers.own(inputs.problem("dominoes", f"board {n}", "place any dominoes", "cover"))
    yield Workload(f"count dominoes on {n}×{n}", [own])


def exact_covers(peers: Peers, small: bool) -> Iterator[Workload]:
    n, pairs, rows = (8, 7, 3) if small else (14, 12, 6)
    for title, file in [
        (f"{n} queens", inputs.queens_dlx(n)),
        (f"{pairs} Langford pairs", inputs.langford_dlx(pairs)),
        (f"pentominoes on {rows}×{60 // rows}", inputs.pentominoes_dlx(rows, 60 // rows)),
    ]:
        given = [Entrant(name, command, file) for name, command in peers.dlx]
        xcover = library("xcover", "xcover_count", file)
        yield Workload(f"count {title}, .dlx", [peers.own(file), *given, xcover])


def large_counts(peers: Peers, small: bool) -> Iterator[Workload]:
    for piece, n, amount in [
        ("kings", 5 if small else 12, None),
        ("knights", 5 if small else 8, 5 if small else 8),
    ]:
        placed = f"{amount or 'any'} {piece}"
        own = peers.own(inputs.problem(piece, f"board {n}", f"place {placed}"))
        ganak = library("ganak", f"ganak_{piece}", n)
        graphillion = library("Graphillion", f"graphillion_{piece}", n)
        yield Workload(f"count {placed} on {n}×{n}", [own, ganak, graphillion])

    n = 8 if small else 20
    for percent in [8, 40]:
        board = inputs.grid_file(f"holes-{n}-{percent}", inputs.free_cells(n, percent / 100))
        own = peers.own(inputs.problem("rooks", *FREE_CELLS, "place n rooks"), board)
        table = bitmask("rooks", board, "subset table")
        yield Workload(f"count {n} rooks among {percent}% holes", [own, table])


def heaviest_queens(peers: Peers, n: int) -> Workload:
    def weight(output: str) -> int | None:
        cost = read_number(output)
        return None if cost is None else inputs.HEAVIEST * n - cost

    weights = inputs.weights(n)
    data, dlx = inputs.grid_file(f"weights-{n}", weights), inputs.queens_dlx(n, weights)
    rules = ["input n, weight[n, n]", "board n", "place n queens", "maximize weight"]
    entrants = [peers.own(inputs.problem("heaviest", *rules), data)]
    entrants += [Entrant(name, command, dlx, weight) for name, command in peers.dlx_costs]
    entrants += [library("CP-SAT", "cp_sat_heaviest", data)]
    entrants += [library("HiGHS", "highs_heaviest", data)]
    return Workload(f"heaviest {n} queens", entrants)


def optima(peers: Peers, small: bool) -> Iterator[Workload]:
    for n in [8] if small else [20, 24, 32]:
        yield heaviest_queens(peers, n)
    n = 6 if small else 11
    rules = [f"board {n}", "place any queens", "ignore attacks", "cover", "minimize queens"]
    own = peers.own(inputs.problem("domination", *rules))
    others = [library("CP-SAT", "cp_sat_domination", n), library("HiGHS", "highs_domination", n)]
    yield Workload(f"fewest queens that cover {n}×{n}", [own, *others])


def searches(peers: Peers, small: bool) -> Iterator[Workload]:
    for n in [30] if small else [300, 1000]:
        own = peers.own(inputs.queens(n), "--find")
        yield Workload(f"find {n} queens", [own, gecode(n, count=False)])
    n, army = (5, 5) if small else (8, 10)
    rules = [f"board {n}", "colours 2", f"place {army} queens of each colour"]
    own = peers.own(inputs.problem("armies", *rules, "ignore attacks within colours", "find"))
    cp_sat = library("CP-SAT", "cp_sat_armies", n, army)
    clingo = library("clingo", "clingo_armies", n, army)
    yield Workload(f"find {army} + {army} peaceable queens on {n}×{n}", [own, cp_sat, clingo])


def all_workloads(peers: Peers, small: bool) -> Iterator[Workload]:
    for family in [queens, shields_and_shapes, exact_covers, large_counts, optima, searches]:
        yield from family(peers, small)
