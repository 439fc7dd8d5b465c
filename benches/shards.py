"""What it costs to cut a count into shards, and how even they are."""

from statistics import mean

import inputs
from measure import Result, Status, measure

TITLE = "64 shards of a count of queens"
SHARDS = 64


def report(qsolve: str, small: bool, limit: float) -> list[str]:
    """Prints a table for each size, and returns what went wrong."""
    sizes = [11] if small else [17, 19]
    return [fault for n in sizes for fault in report_size(qsolve, n, limit)]


def report_size(qsolve: str, n: int, limit: float) -> list[str]:
    command = [qsolve, str(inputs.queens(n)), "-j", "1"]
    single = measure([*command, "-q"], None, limit)
    parts = [
        measure([*command, "--shard", f"{index}/{SHARDS}"], None, limit)
        for index in range(1, SHARDS + 1)
    ]
    for result in [single, *parts]:
        if result.status is not Status.DONE:
            return [f"{TITLE}: a run did not finish: {result.output[-300:].strip()}"]
    merged = merge(qsolve, parts, limit)
    if merged.output.split()[:1] != single.output.split()[:1]:
        return [f"{TITLE}: merged to {merged.output!r}, and not to {single.output!r}"]

    seconds = [part.seconds for part in parts]
    total, slowest = sum(seconds), max(seconds)
    print(f"| {SHARDS} shards of {n} queens | seconds | ratio |")
    print("| --- | ---: | --- |")
    print(f"| one run | {single.seconds:.3f} | |")
    print(f"| all shards | {total:.3f} | {total / single.seconds:.2f} of one run |")
    print(f"| the slowest shard | {slowest:.3f} | {slowest / mean(seconds):.2f} of the mean |\n")
    return []


def merge(qsolve: str, parts: list[Result], limit: float) -> Result:
    files = [
        inputs.write(f"shard-{index}.json", part.output.splitlines()[:1])
        for index, part in enumerate(parts, 1)
    ]
    return measure([qsolve, "merge", *map(str, files)], None, limit)
