#!/usr/bin/env python3
"""Races qsolve against the best general solver on a wide sample, and prints a Markdown table.

The peers read what `qsolve export` writes, and only their solving is timed; qsolve's time is for
its whole process. The exit status is 1 if two answers differ.
"""

import argparse
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import inputs
import install
import medley
from install import BENCHES, PYTHON
from measure import Status, measure

# Times within this factor of each other, or both below this many seconds, are a tie.
TIE_FACTOR, TIE_SECONDS = 2, 0.02
# What a peer may take to start Python and read its file.
START_UP = 1.5
PEERS = {
    "find": {"CaDiCaL": "cnf", "CP-SAT": "mps"},
    "optimum": {"HiGHS": "lp", "CP-SAT": "mps"},
    "count": {"ganak": "cnf"},
}


def sample(seed: int) -> Iterator[tuple[str, str, list[str]]]:
    """The class, the title and the lines of each problem."""
    rng = random.Random(seed)

    def board(n: int, obstacle: str = "", percent: int = 0) -> list[str]:
        rows = (" ".join(str(rng.randint(1, 100)) for _ in range(n)) for _ in range(n))
        obstacles = [f"{obstacle} where w <= {percent}"] if obstacle else []
        return ["grid w {", *rows, "}", "board w", *obstacles]

    def square(box: int, size: int, share: float) -> list[str]:
        boxes = f", (colour, (row - 1) / {box}, (col - 1) / {box})" * (box > 1)
        return [
            *medley.clues(rng, box, size, share),
            "board clue",
            f"colours {size}",
            f"place {size} stones of each colour where clue == colour or clue == 0",
            f"require 1 stone per (colour, row), (colour, col){boxes}",
            "find",
        ]

    for n, piece, holes in [(36, "queens", 70), (60, "empresses", 50), (26, "amazons", 40)]:
        rules = [f"place {n} {piece}", "find"]
        yield "finding", f"{n} {piece} among holes", [*board(n, "block", holes), *rules]
    yield "finding", "16 queens on a torus", ["board 16 torus", "place 16 queens", "find"]
    for n, piece, obstacle in [
        (40, "zebras", "block"),
        (60, "bishops", "wall"),
        (24, "kings", "block"),
        (14, "amazons", "wall"),
    ]:
        rules = [f"place any {piece}", "maximize pieces"]
        yield "most", f"{piece} on {n}×{n}, {obstacle}s", [*board(n, obstacle, 15), *rules]
    for n, piece in [(22, "kings"), (12, "camels"), (11, "queens"), (14, "wazirs")]:
        rules = [f"place any {piece}", "ignore attacks", "cover", "minimize pieces"]
        yield "fewest", f"{piece} that cover {n}×{n}", [*board(n, "block", 10), *rules]
    for n, amount in [(80, "80 rooks"), (22, "22 queens"), (30, "any kings"), (16, "any amazons")]:
        yield "weighted", f"{amount} on {n}×{n}", [*board(n), f"place {amount}", "maximize w"]
    for n, amount in [(12, "12 queens"), (10, "any knights"), (14, "any wazirs"), (9, "9 bishops")]:
        yield (
            "counting",
            f"{amount} on {n}×{n}",
            [*board(n, "block", 10), f"place {amount}", "count"],
        )
    for n, piece, goal in [(12, "dominoes", "count"), (8, "tetrominoes", "count")]:
        yield "tilings", f"{piece} on {n}×{n}", [f"board {n}", f"place any {piece}", "cover", goal]
    rules = ["place any trominoes", "maximize size"]
    yield "tilings", "most trominoes among holes", [*board(14, "block", 25), *rules]
    rules = ["piece t = shape { ### \n .#. }", "board 14", "place any t", "cover", "find"]
    yield "tilings", "T-tetrominoes on 14×14", rules
    yield "puzzles", "sudoku 16×16", square(4, 16, 0.35)
    yield "puzzles", "sudoku 25×25", square(5, 25, 0.45)
    yield "puzzles", "Latin square of order 30", square(1, 30, 0.58)
    rules = ["place any kings", "require 3 kings per row, col, (row + col + w / 60) % 15", "find"]
    yield "puzzles", "three stars a line on 15×15", [*board(15), *rules]


def peer_result(qsolve: str, file: Path, peer: str, form: str, limit: float) -> tuple[str, float]:
    """The answer and the seconds; no answer if it takes longer than the limit."""
    exported = file.with_suffix(".lp" if form == "mps" else f".{form}")
    with exported.open("w") as output:
        command = [qsolve, "export", str(file), "--to", exported.suffix[1:]]
        subprocess.run(command, stdout=output, stderr=subprocess.DEVNULL, check=True)
    general = [str(PYTHON), str(BENCHES / "general.py")]
    if form == "mps":
        install.call(*general, "convert", exported)
    result = measure([*general, peer, str(file.with_suffix(f".{form}"))], None, limit + START_UP)
    if result.status is Status.TIMED_OUT:
        return "", limit
    if result.status is not Status.DONE:
        sys.exit(f"error: {peer} failed on {file}: {result.output}")
    answer, seconds = result.output.split("answer ")[1].split()[:2]
    return answer, min(float(seconds), limit)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time-limit", type=float, default=3, metavar="SECONDS", help="default 3")
    parser.add_argument("--qsolve", metavar="PATH", help="race this binary and build none")
    arguments = parser.parse_args()
    install.prepare([[str(PYTHON)]], build=not arguments.qsolve)
    qsolve, limit = arguments.qsolve or str(install.RELEASE_BINARY), arguments.time_limit
    verdicts: Counter[str] = Counter()
    print("| class | problem | qsolve | best peer | its seconds | |")
    print("| --- | --- | ---: | --- | ---: | --- |")
    for number, (sort, title, lines) in enumerate(sample(arguments.seed)):
        file = inputs.problem(f"field-{number}", *lines)
        own = measure([qsolve, str(file), "-q", "-j", "1"], None, limit)
        peers = PEERS.get(lines[-1], PEERS["optimum"])
        results = {peer: peer_result(qsolve, file, peer, peers[peer], limit) for peer in peers}
        answers = {answer for answer, _ in results.values() if answer}
        if lines[-1] == "find":
            answers = {str(int(answer != "none")) for answer in answers}
        answers |= set(own.output.split()[:1] if own.status is not Status.TIMED_OUT else [])
        best = min(results, key=lambda peer: results[peer][1])
        seconds = [own.seconds if own.status is Status.DONE else limit, results[best][1]]
        lead = max(seconds[1], TIE_SECONDS) / max(seconds[0], TIE_SECONDS)
        verdict = "win" if lead > TIE_FACTOR else "loss" if lead < 1 / TIE_FACTOR else "tie"
        verdict = "differ" if len(answers) > 1 else verdict
        verdicts[verdict] += 1
        ours, theirs = (f"> {limit:g}" if time >= limit else f"{time:.3f}" for time in seconds)
        print(f"| {sort} | {title} | {ours} | {best} | {theirs} | {verdict} |", flush=True)
    print(f"\n{verdicts['win']} won, {verdicts['tie']} tied, {verdicts['loss']} lost")
    return 1 if verdicts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
