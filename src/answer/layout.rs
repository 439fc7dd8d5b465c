//! What it takes to draw a problem's solutions, kept apart from the problem so that a stored
//! result can be drawn without it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::markings::{Cage, Markings, are_digits};
use crate::problem::{Amount, CellId, Colour, Line, Problem, Scope, Targets, Terrain, kind_name};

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
    /// The amount that a rule asks for at each cell, or empty where no rule gives clues.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clues: Vec<Option<String>>,
    /// The amount in each row, or empty unless rows have amounts of their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub row_totals: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub col_totals: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "Markings::is_default")]
    pub markings: Markings,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PieceName {
    pub name: String,
    pub symbol: Option<String>,
}

/// Indices into the pieces and the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Kind {
    pub piece: usize,
    pub colour: Option<usize>,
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
        let kinds =
            problem.kinds.iter().map(|kind| Kind { piece: kind.piece, colour: kind.colour });
        let ((row_totals, col_totals), clues) = (totals(problem), clues(problem));
        let has_numbers = [&row_totals, &col_totals, &clues].iter().any(|it| !it.is_empty());
        let markings =
            Markings::of(problem, has_numbers || !problem.appearance.divisions.is_empty());
        Self {
            rows: problem.board.rows,
            cols: problem.board.cols,
            terrain: terrain.collect(),
            pieces: pieces.collect(),
            colours: problem.colours.clone(),
            kinds: kinds.collect(),
            regions: regions(problem, &markings.cages),
            weights: weights(problem).unwrap_or_default(),
            clues,
            row_totals,
            col_totals,
            markings,
        }
    }

    /// Row and column, from 0 at the top left.
    pub fn position(&self, cell: CellId) -> (u32, u32) {
        (cell / self.cols, cell % self.cols)
    }

    pub fn terrain_at(&self, cell: usize) -> char {
        char::from(self.terrain.as_bytes()[cell])
    }

    pub fn clue(&self, cell: usize) -> Option<&str> {
        self.clues.get(cell)?.as_deref()
    }

    pub fn has_digits(&self) -> bool {
        are_digits(self.pieces.len(), &self.colours)
    }

    /// The region whose paint a cell has. Digits are printed on white, with ruled boxes alone.
    pub fn tint(&self, cell: usize) -> Option<u32> {
        self.regions.get(cell).copied().flatten().filter(|_| !self.has_digits())
    }

    pub fn colour_of(&self, kind: Kind) -> Option<&Colour> {
        kind.colour.map(|colour| &self.colours[colour])
    }

    /// Such as "black queen".
    pub fn describe(&self, kind: Kind) -> String {
        kind_name(&self.pieces[kind.piece].name, self.colour_of(kind))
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
            && fits(self.clues.len())
            && [0, self.rows as usize].contains(&self.row_totals.len())
            && [0, self.cols as usize].contains(&self.col_totals.len())
            && self.kinds.iter().all(known)
            && self.markings.is_sound(cells, self.kinds.len())
    }
}

/// An amount in the room of a cell: `2`, `1-3` or `1+`.
fn brief(Amount { least, most }: Amount) -> String {
    match most {
        u64::MAX => format!("{least}+"),
        _ if least == most => least.to_string(),
        _ => format!("{least}-{most}"),
    }
}

/// Writes an amount in one of `size` places, unless an earlier rule has. The first makes room.
fn note(places: &mut Vec<Option<String>>, size: usize, place: u32, amount: Amount) {
    places.resize(size, None);
    places[place as usize].get_or_insert_with(|| brief(amount));
}

/// A rule that asks the same of every open cell gives no clues.
fn clues(problem: &Problem) -> Vec<Option<String>> {
    let terrain = &problem.board.terrain;
    let open = terrain.iter().filter(|&&terrain| terrain == Terrain::Open).count();
    let mut clues = Vec::new();
    for tally in &problem.tallies {
        let (Targets::Cells(targets) | Targets::EmptyCells(targets)) = &tally.targets else {
            continue;
        };
        let is_usual = |&(cell, amount): &(CellId, Amount)| {
            terrain[cell as usize] == Terrain::Open && amount == targets[0].1
        };
        if targets.len() != open || !targets.iter().all(is_usual) {
            for &(cell, amount) in targets {
                note(&mut clues, terrain.len(), cell, amount);
            }
        }
    }
    let entries = problem.appearance.entries.iter().cloned().map(Some);
    if clues.is_empty() { entries.collect() } else { clues }
}

/// Of the rows, and of the columns.
fn totals(problem: &Problem) -> (Vec<Option<String>>, Vec<Option<String>>) {
    let (rows, cols) = (problem.board.rows as usize, problem.board.cols as usize);
    let (mut row_totals, mut col_totals) = (Vec::new(), Vec::new());
    let varying = problem.requirements.iter().filter(|rule| rule.shared_amount.is_none());
    for group in varying.flat_map(|rule| &rule.groups) {
        match group.line {
            Some(Line::Row(row)) => note(&mut row_totals, rows, row, group.amount),
            Some(Line::Col(col)) => note(&mut col_totals, cols, col, group.amount),
            None => {}
        }
    }
    for total in problem.sums.iter().filter(|sum| sum.amount_varies).flat_map(|sum| &sum.totals) {
        let exact = total.amount.least.filter(|_| total.amount.least == total.amount.most);
        let Some(exact) = exact.and_then(|it| it.try_into().ok()) else { continue };
        let amount = Amount { least: exact, most: exact };
        match total.scope {
            Scope::Line(Line::Row(row)) => note(&mut row_totals, rows, row, amount),
            Scope::Line(Line::Col(col)) => note(&mut col_totals, cols, col, amount),
            _ => {}
        }
    }
    (row_totals, col_totals)
}

fn weights(problem: &Problem) -> Option<Vec<Option<i64>>> {
    problem.objective.filter(|_| !problem.has_shapes())?;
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

/// The first division of the board that is not just its cages again.
fn regions(problem: &Problem, cages: &[Cage]) -> Vec<Option<u32>> {
    let is_caged = |regions: &Vec<u32>| {
        let size = |region: u32| regions.iter().filter(|&&it| it == region).count();
        let is_region = |cage: &Cage| {
            let region = cage.cells.iter().map(|&cell| regions[cell as usize]).all_equal_value();
            region.is_ok_and(|region| size(region) == cage.cells.len())
        };
        !cages.is_empty() && cages.iter().all(is_region)
    };
    let regions = problem.appearance.divisions.iter().find(|regions| !is_caged(regions));
    regions.into_iter().flatten().copied().map(Some).collect()
}
