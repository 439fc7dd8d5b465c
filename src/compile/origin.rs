//! What each item stands for.

use super::words;
use crate::problem::{CellId, KindId, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Row,
    Column,
    Diagonal,
    Antidiagonal,
    Other,
}

impl Axis {
    fn name(self) -> &'static str {
        match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Diagonal => "diagonal",
            Self::Antidiagonal => "antidiagonal",
            Self::Other => "line",
        }
    }
}

/// What an item stands for. Where several were merged, this is the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Line {
        axis: Axis,
        start: CellId,
        /// False where walls or a range may cut it short.
        whole: bool,
        /// Its one kind, where it has one and others are in play.
        only: Option<u16>,
    },
    /// Placements that attack each other, by their first cell.
    Clique(CellId),
    Cell(CellId),
    Fix {
        cell: CellId,
        kind: KindId,
    },
    Require {
        statement: u32,
        group: u32,
    },
    Amount(KindId),
    /// One side of `require as many`.
    Balance {
        statement: u32,
        first: bool,
    },
    Cover(CellId),
    /// A count around a cell or piece, by its first cell.
    Tally {
        statement: u32,
        cell: CellId,
    },
    /// The links of a loop or a path at one cell.
    Degree {
        statement: u32,
        cell: CellId,
    },
    /// That a loop has pieces, that a path has two ends, or that a region crosses no other.
    Connect(u32),
    /// One of the totals of a `sum`.
    Sum {
        statement: u32,
        total: u32,
    },
    /// A `forbid` on one cell.
    Pattern {
        statement: u32,
        cell: CellId,
    },
    /// An attack on a cell that depends on other pieces.
    Ban(CellId),
    /// It decides an auxiliary option.
    Definition,
    Symmetric,
    /// Held by nothing, where presolving showed that there is no solution.
    Contradiction,
}

impl Origin {
    /// This item in the user's words, such as "row 3".
    pub fn describe(self, problem: &Problem) -> String {
        let cell = |cell| problem.board.coordinates(cell);
        match self {
            Self::Line { axis, start, whole, only } => {
                let line = match (axis, whole) {
                    (Axis::Row, true) => format!("row {}", start / problem.board.cols + 1),
                    (Axis::Column, true) => format!("column {}", start % problem.board.cols + 1),
                    (_, true) => format!("the {} from {}", axis.name(), cell(start)),
                    (_, false) => format!("the {} segment from {}", axis.name(), cell(start)),
                };
                match only {
                    Some(kind) => format!("{line} for {}", words::kind(problem, kind.into(), 2)),
                    None => line,
                }
            }
            Self::Clique(first) => format!("a clique of attacks at {}", cell(first)),
            Self::Cell(at) => format!("the cell {}", cell(at)),
            Self::Fix { cell: at, kind } => {
                let kind = words::kind(problem, kind, 1);
                format!("the {kind} fixed on {}", cell(at))
            }
            Self::Require { statement, group } => {
                let requirement = &problem.requirements[statement as usize];
                match requirement.groups[group as usize].key.as_str() {
                    "" => format!("`{}`", requirement.text),
                    key => format!("`{}` for {key}", requirement.text),
                }
            }
            Self::Amount(kind) => format!("the amount of {}", words::kind(problem, kind, 2)),
            Self::Balance { statement, first } => {
                let side = if first { "first" } else { "second" };
                let text = &problem.balances[statement as usize].text;
                format!("the {side} group of `{text}`")
            }
            Self::Cover(at) => format!("the cover of {}", cell(at)),
            Self::Tally { statement, cell: at } => {
                format!("`{}` at {}", problem.tallies[statement as usize].text, cell(at))
            }
            Self::Degree { statement, cell: at } => {
                format!("`{}` at {}", problem.connections[statement as usize].text, cell(at))
            }
            Self::Connect(statement) => {
                format!("`{}`", problem.connections[statement as usize].text)
            }
            Self::Sum { statement, total } => {
                let sum = &problem.sums[statement as usize];
                match sum.totals[total as usize].name.as_str() {
                    "" => format!("`{}`", sum.text),
                    name => format!("`{}` for {name}", sum.text),
                }
            }
            Self::Pattern { statement, cell: at } => {
                format!("`{}` at {}", problem.patterns.rules[statement as usize].text, cell(at))
            }
            Self::Ban(at) => format!("an attack at {} that depends on other pieces", cell(at)),
            Self::Definition => "the definition of an auxiliary option".to_owned(),
            Self::Symmetric => "`symmetric under`".to_owned(),
            Self::Contradiction => "a rule that cannot hold".to_owned(),
        }
    }

    /// What such items are called together, such as "rows".
    pub fn family(self) -> &'static str {
        match self {
            Self::Line { axis, whole, .. } => match (axis, whole) {
                (Axis::Row, true) => "rows",
                (Axis::Row, false) => "row segments",
                (Axis::Column, true) => "columns",
                (Axis::Column, false) => "column segments",
                (Axis::Diagonal, true) => "diagonals",
                (Axis::Diagonal, false) => "diagonal segments",
                (Axis::Antidiagonal, true) => "antidiagonals",
                (Axis::Antidiagonal, false) => "antidiagonal segments",
                (Axis::Other, true) => "lines",
                (Axis::Other, false) => "line segments",
            },
            Self::Clique(_) => "cliques of attacks",
            Self::Cell(_) => "cells",
            Self::Fix { .. } => "fixed pieces",
            Self::Require { .. } => "required groups",
            Self::Amount(_) => "amounts",
            Self::Balance { .. } => "balanced groups",
            Self::Cover(_) => "cells to cover",
            Self::Tally { .. } => "neighbourhood counts",
            Self::Degree { .. } => "counts of links",
            Self::Connect(_) => "regions, loops and paths",
            Self::Sum { .. } => "totals",
            Self::Pattern { .. } => "forbidden patterns",
            Self::Ban(_) => "bans on conditional attacks",
            Self::Definition => "definitions of auxiliaries",
            Self::Symmetric => "symmetry rules",
            Self::Contradiction => "rules that cannot hold",
        }
    }
}
