"""Families of problems, each stated twice: in `.q`, and as a model for a general solver."""

from . import counting, finding, optimising, puzzles
from .problem import Family

FAMILIES: list[Family] = [
    *finding.FAMILIES,
    *puzzles.FAMILIES,
    *optimising.FAMILIES,
    *counting.FAMILIES,
]
# Every third family is kept for the final figure, so nothing is tuned on it.
SET_ASIDE = FAMILIES[2::3]
