//! What it takes to draw a problem's solutions, kept apart from the problem so that a stored
//! result can be drawn without it.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::problem::{self, CellId, Problem, Requirement, Terrain};

pub(crate) const OPEN: char = '.';
pub(crate) const BLOCKED: char = 'x';
pub(crate) const WALL: char = '#';

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub rows: u32,
    pub cols: u32,
    /// A character a cell, as in `board { … }`.
    pub terrain: String,
    pub pieces: Vec<PieceName>,
    pub colours: Vec<Colour>,
    pub kinds: Vec<Kind>,
    /// Each cell's region, or empty where the problem has none.
    pub regions: Vec<Option<u32>>,
    /// Each cell's weight, or empty unless weights vary by cell alone.
    pub weights: Vec<Option<i64>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PieceName {
    pub name: String,
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Colour {
    Named(String),
    Numbered(u32),
}

/// Indices into the pieces and the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Kind {
    pub piece: usize,
    pub colour: Option<usize>,
}

impl Colour {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Numbered(_) => None,
        }
    }
}

impl Layout {
    pub fn of(problem: &Problem) -> Self {
        let terrain = problem.board.terrain.iter().map(|terrain| match terrain {
            Terrain::Open => OPEN,
            Terrain::Blocked => BLOCKED,
            Terrain::Wall => WALL,
        });
        let pieces = problem
            .pieces
            .iter()
            .map(|piece| PieceName { name: piece.name.clone(), symbol: piece.symbol.clone() });
        let colours = problem.colours.iter().map(|colour| match colour {
            problem::Colour::Named(name) => Colour::Named(name.clone()),
            problem::Colour::Numbered(number) => Colour::Numbered(*number),
        });
        let kinds =
            problem.kinds.iter().map(|kind| Kind { piece: kind.piece, colour: kind.colour });
        Self {
            rows: problem.board.rows,
            cols: problem.board.cols,
            terrain: terrain.collect(),
            pieces: pieces.collect(),
            colours: colours.collect(),
            kinds: kinds.collect(),
            regions: regions(problem),
            weights: weights(problem).unwrap_or_default(),
        }
    }

    /// Row and column, from 0 at the top left.
    pub fn position(&self, cell: CellId) -> (u32, u32) {
        (cell / self.cols, cell % self.cols)
    }

    pub fn terrain_at(&self, cell: usize) -> char {
        char::from(self.terrain.as_bytes()[cell])
    }

    pub fn colour_of(&self, kind: Kind) -> Option<&Colour> {
        kind.colour.map(|colour| &self.colours[colour])
    }

    /// Such as "black queen".
    pub fn describe(&self, kind: Kind) -> String {
        let piece = &self.pieces[kind.piece].name;
        match self.colour_of(kind) {
            Some(Colour::Named(colour)) => format!("{colour} {piece}"),
            Some(Colour::Numbered(colour)) => format!("colour {colour} {piece}"),
            None => piece.clone(),
        }
    }

    /// Whether every index is in range; a stored layout may have been tampered with.
    pub fn is_sound(&self) -> bool {
        let cells = u64::from(self.rows) * u64::from(self.cols);
        let fits = |len: usize| len == 0 || len as u64 == cells;
        let known = |kind: &Kind| {
            kind.piece < self.pieces.len() && kind.colour.is_none_or(|c| c < self.colours.len())
        };
        self.terrain.len() as u64 == cells
            && self.terrain.chars().all(|c| [OPEN, BLOCKED, WALL].contains(&c))
            && fits(self.regions.len())
            && fits(self.weights.len())
            && self.kinds.iter().all(known)
    }
}

fn weights(problem: &Problem) -> Option<Vec<Option<i64>>> {
    problem.objective?;
    let mut weights = vec![None; problem.board.terrain.len()];
    for kind in &problem.kinds {
        for cell in kind.usable.ones() {
            if *weights[cell].get_or_insert(kind.weights[cell]) != kind.weights[cell] {
                return None;
            }
        }
    }
    let first = weights.iter().flatten().next()?;
    let vary = weights.iter().flatten().any(|weight| weight != first);
    vary.then_some(weights)
}

/// The first partition by a `require … per` that is not just rows or columns.
fn regions(problem: &Problem) -> Vec<Option<u32>> {
    let cols = problem.board.cols;
    let is_line = |cells: &Vec<CellId>| {
        cells.iter().all(|cell| cell / cols == cells[0] / cols)
            || cells.iter().all(|cell| cell % cols == cells[0] % cols)
    };
    let mut partitions = problem.requirements.iter().flat_map(partitions);
    let Some(parts) = partitions.find(|parts| parts.len() > 1 && !parts.iter().all(is_line)) else {
        return Vec::new();
    };
    let mut regions = vec![None; problem.board.terrain.len()];
    for (region, cells) in (0..).zip(&parts) {
        for &cell in cells {
            regions[cell as usize] = Some(region);
        }
    }
    regions
}

/// The groups of one key come together and do not overlap, so an overlap starts the next key.
fn partitions(requirement: &Requirement) -> Vec<Vec<Vec<CellId>>> {
    let mut partitions = Vec::new();
    let mut parts: Vec<Vec<CellId>> = Vec::new();
    let mut taken = FxHashSet::default();
    for group in &requirement.groups {
        let mut cells: Vec<_> = group.placements.iter().map(|p| p.cell).collect();
        cells.dedup();
        if cells.is_empty() || parts.last() == Some(&cells) {
            continue;
        }
        if cells.iter().any(|cell| taken.contains(cell)) {
            partitions.push(std::mem::take(&mut parts));
            taken.clear();
        }
        taken.extend(cells.iter().copied());
        parts.push(cells);
    }
    partitions.push(parts);
    partitions
}
