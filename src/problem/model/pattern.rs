//! The `forbid` statements, as decision diagrams over the cells that they read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CellId, KindId};
use crate::problem::forbid::{Condition, Names};

#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns {
    pub rules: Vec<Pattern>,
    /// For each cell, what can stand on it, in order. A diagram reads an empty cell as the symbol
    /// 0, and these as 1, 2 and so on. Empty without rules.
    pub occupants: Vec<Vec<Occupant>>,
    /// What the checker needs to work out a rule's expression.
    pub(in crate::problem) names: Option<Arc<Names>>,
}

/// All that a pattern can see of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Occupant {
    pub kind: KindId,
    pub size: u32,
}

/// A `forbid` statement, or one round of it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    /// The statement as written, for messages.
    pub text: String,
    /// The cells on which the expression must be false.
    pub cells: Vec<CellId>,
    /// One for each of those where it could be true.
    pub windows: Vec<Window>,
    pub(in crate::problem) condition: Condition,
}

/// A pattern on one cell.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub cell: CellId,
    /// The cells that it reads.
    pub reads: Vec<CellId>,
    /// Windows that differ only in their cells share it.
    pub diagram: Arc<Diagram>,
}

/// An index into [`Layer::next`].
pub(crate) type State = u32;

/// An automaton that reads some cells in turn, and ends in `ALLOWED` or `FORBIDDEN`.
///
/// For "not two stones" on cells a and b, the start goes to `ALLOWED` if a is empty. Otherwise it
/// goes to a state that in turn goes to `ALLOWED` if b is empty, and to `FORBIDDEN` if not.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub start: State,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// Its cell, as an index into [`Window::reads`].
    pub position: usize,
    /// By state and symbol, the state in the next layer.
    pub next: Vec<Vec<State>>,
}

impl Diagram {
    /// These two are the first states of every layer, and are never left.
    pub const ALLOWED: State = 0;
    pub const FORBIDDEN: State = 1;

    /// The same function, without equal states and without cells that make no difference.
    pub fn reduced(self) -> Self {
        let mut renamed = vec![Self::ALLOWED, Self::FORBIDDEN];
        let mut layers = Vec::new();
        for Layer { position, next } in self.layers.into_iter().rev() {
            let rename = |row: Vec<State>| row.iter().map(|&it| renamed[it as usize]).collect();
            let rows: Vec<Vec<State>> = next.into_iter().map(rename).collect();
            if rows.iter().all(|row| row.iter().all(|&state| state == row[0])) {
                renamed = rows.iter().map(|row| row[0]).collect();
                continue;
            }
            let (mut numbers, mut next) = (FxHashMap::default(), Vec::new());
            let number = |row| {
                *numbers.entry(row).or_insert_with_key(|row: &Vec<State>| {
                    next.push(row.clone());
                    next.len() as State - 1
                })
            };
            renamed = rows.into_iter().map(number).collect();
            layers.push(Layer { position, next });
        }
        layers.reverse();
        Self { start: renamed[self.start as usize], layers }
    }

    /// The diagram where each position has only these symbols, which it numbers afresh from 0.
    pub fn restricted(&self, symbols: &[Vec<usize>]) -> Self {
        let sinks = || vec![Self::ALLOWED, Self::FORBIDDEN];
        let mut reached = sinks();
        reached.extend((self.start > Self::FORBIDDEN).then_some(self.start));
        let mut layers = Vec::new();
        for Layer { position, next } in &self.layers {
            let before = std::mem::replace(&mut reached, sinks());
            let mut numbers: FxHashMap<State, State> = sinks().into_iter().zip(0..).collect();
            let mut number = |state| {
                *numbers.entry(state).or_insert_with(|| {
                    reached.push(state);
                    reached.len() as State - 1
                })
            };
            let row = |state: State| {
                symbols[*position].iter().map(|&it| number(next[state as usize][it])).collect()
            };
            layers.push(Layer { position: *position, next: before.into_iter().map(row).collect() });
        }
        Self { start: self.start.min(Self::FORBIDDEN + 1), layers }.reduced()
    }

    /// How many transitions leave the states that are still undecided.
    pub fn size(&self) -> usize {
        self.layers.iter().flat_map(|layer| &layer.next[2..]).map(Vec::len).sum()
    }
}
