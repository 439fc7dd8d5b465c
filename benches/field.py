#!/usr/bin/env python3
"""Races qsolve against general solvers on families of problems, and prints a Markdown table.

Each peer has a model made for the family, and only its solving is timed; qsolve's time is for its
whole process. Times are medians over the seeds. A loss is twice the peer's time, and over 0.2 s.
A third of the families are set aside: tune on the others, and run those only for the final figure.
The exit status is 1 if two answers differ.
"""

import argparse
import re
import signal
import sys
import time
from collections import Counter
from dataclasses import dataclass, replace
from random import Random
from statistics import median

import inputs
import install
from families import FAMILIES, SET_ASIDE
from families.peers import PEERS
from families.problem import Family
from measure import Status, measure

LOSS_FACTOR, LOSS_SECONDS = 2, 0.2
# A peer is given up once it has taken this many times as long as qsolve.
PATIENCE = 4
FLAGS = {"find": ["--find"], "unique": ["--find=2"], "optimum": [], "count": ["--count"]}
FORCED = ["links", "bits", "sweep", "clauses", "lp"]


@dataclass
class Run:
    seconds: float
    answer: str | None = None
    """None if it was given up."""


def solve_as_peer(peer: str, name: str, size: str, seed: str, limit: str) -> None:
    family = next(family for family in FAMILIES if family.name == name)
    problem = family.make(Random(int(seed)), int(size))
    solve = PEERS[peer](problem.model, family.goal)
    print("solving", flush=True)
    signal.setitimer(signal.ITIMER_PROF, float(limit))
    start = time.process_time()
    answer = solve()
    print("answer", -answer if problem.is_minimum else answer, time.process_time() - start)


def run_peer(peer: str, family: Family, seed: int, limit: float) -> Run:
    words = [install.PYTHON, __file__, "--as-peer", peer, family.name, family.size, seed, limit]
    result = measure(list(map(str, words)), None, 600)
    if found := re.search(r"answer (\S+) (\S+)", result.output):
        return Run(float(found[2]), found[1])
    if "solving" not in result.output or "Traceback" in result.output:
        sys.exit(f"error: {peer} failed on {family.name}: {result.output}")
    return Run(limit)


def run_qsolve(qsolve: str, family: Family, seed: int, limit: float, strategy: str) -> Run:
    lines = family.make(Random(seed), family.size).lines
    file = inputs.problem(f"{family.name}-{seed}", *lines)
    flags = [*FLAGS[family.goal], f"--strategy={strategy}", f"--seed={seed}", "-q", "-j", "1"]
    # A limit on CPU time holds on a busy machine too.
    limited = ["prlimit", f"--cpu={int(limit) + 1}", qsolve, str(file), *flags]
    result = measure(limited, None, 600)
    if result.status is Status.DONE:
        return Run(result.seconds, result.output.split()[0])
    if strategy == "auto" and result.seconds < limit:
        sys.exit(f"error: qsolve failed on {file}: {result.output}")
    return Run(max(limit, result.seconds))


def figure(runs: list[Run]) -> str:
    middle = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
    return f"{'> ' * (middle.answer is None)}{median(run.seconds for run in runs):.2f}"


def race(family: Family, arguments: argparse.Namespace) -> str:
    """Prints the family's row, and returns its verdict."""
    qsolve, limit = arguments.qsolve or str(install.RELEASE_BINARY), arguments.time_limit
    own = {seed: run_qsolve(qsolve, family, seed, limit, "auto") for seed in arguments.seeds}
    patience = {seed: min(max(PATIENCE * own[seed].seconds, 1), limit) for seed in own}
    peers = {
        it: [run_peer(it, family, seed, patience[seed]) for seed in own] for it in family.peers
    }
    forced = {
        it: [run_qsolve(qsolve, family, seed, own[seed].seconds, it) for seed in own]
        for it in (FORCED if arguments.forced else [])
    }
    runs = {"auto": list(own.values())} | peers | forced
    seconds = {name: median(run.seconds for run in runs[name]) for name in runs}
    ours, best = seconds["auto"], min(peers, key=seconds.__getitem__)
    verdict = "win" if seconds[best] > LOSS_FACTOR * ours else "tie"
    if ours > max(LOSS_FACTOR * seconds[best], LOSS_SECONDS):
        verdict = "loss"
    if any(len({run.answer for run in alike} - {None}) > 1 for alike in zip(*runs.values())):
        verdict = "differ"
    cells = [family.name, str(family.size), figure(runs["auto"]), best, figure(runs[best]), verdict]
    if forced:
        strategy = min(["auto", *forced], key=seconds.__getitem__)
        cells.append(f"{strategy}, {ours / seconds[strategy]:.1f}")
    print(f"| {' | '.join(cells)} |", flush=True)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--set-aside", action="store_true", help="run the families that are set aside")
    add("--only", type=re.compile, default="", metavar="REGEX", help="run these families")
    add("--seeds", type=int, nargs="+", default=[1, 2, 3], metavar="SEED", help="default 1 2 3")
    add("--size", type=int, help="in place of each family's own")
    add("--forced", action="store_true", help="also compare `auto` with each forced strategy")
    add("--time-limit", type=float, default=10, metavar="SECONDS", help="default 10")
    add("--qsolve", metavar="PATH", help="race this binary and build none")
    add("--as-peer", nargs=5, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        solve_as_peer(*arguments.as_peer)
        return 0
    install.prepare([[str(install.PYTHON)]], build=not arguments.qsolve)
    more = " best strategy, and its lead |" * arguments.forced
    print(f"| family | size | qsolve | best peer | its seconds | |{more}")
    print(f"| --- | ---: | ---: | --- | ---: | --- |{' --- |' * arguments.forced}")
    verdicts = Counter(
        race(replace(family, size=arguments.size or family.size), arguments)
        for family in FAMILIES
        if (family in SET_ASIDE) == arguments.set_aside and arguments.only.search(family.name)
    )
    print(f"\n{verdicts['win']} won, {verdicts['tie']} tied, {verdicts['loss']} lost")
    return 1 if verdicts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
