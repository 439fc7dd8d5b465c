"""What a family makes: a `.q` text, and a model in which literals are numbers, as in DIMACS."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

Goal = Literal["find", "unique", "optimum", "count"]
Terms = list[tuple[int, int]]
"""Literals with their weights."""
NO_LIMIT = 10**9


@dataclass
class Model:
    variables: dict[Hashable, int] = field(default_factory=dict)
    clauses: list[list[int]] = field(default_factory=list)
    rows: list[tuple[int, Terms, int]] = field(default_factory=list)
    gains: Terms = field(default_factory=list)
    """The total to maximise."""
    regions: list[dict[int, list[int]]] = field(default_factory=list)
    """Graphs of literals, in each of which the true ones must be connected."""
    native: Callable[[Any, Callable[[int], Any]], list[Any]] | None = None
    """Adds what only CP-SAT can state, and returns the variables that it made."""

    def var(self, *name: Hashable) -> int:
        return self.variables.setdefault(name, len(self.variables) + 1)

    def each(self, names: Iterable[Hashable], *tag: Hashable) -> list[int]:
        return [self.var(name, *tag) for name in names]

    def clause(self, literals: Iterable[int]) -> None:
        self.clauses.append(list(literals))

    def between(self, least: int, literals: Iterable[int], most: int) -> None:
        self.rows.append((least, [(literal, 1) for literal in literals], most))

    def exactly(self, amount: int, literals: Iterable[int]) -> None:
        self.between(amount, literals, amount)

    def at_most(self, amount: int, literals: Iterable[int]) -> None:
        self.between(0, literals, amount)


@dataclass
class Problem:
    lines: list[str]
    model: Model
    is_minimum: bool = False
    """Whether the model's gains are the negated costs."""


@dataclass(frozen=True)
class Family:
    make: Callable[[Random, int], Problem]
    size: int
    goal: Goal
    peers: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.make.__name__.replace("_", "-")
