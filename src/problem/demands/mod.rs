//! What a case's statements demand of a solution, piece by piece and clue by clue.
//!
//! This serves to tell why there is no solution: `relaxer` makes the problem that has only some of
//! the demands.

mod clues;
mod given;
mod relaxer;

use std::sync::Arc;

use super::eval::Values;
use super::outline::{Meaning, Outline};
use crate::syntax::ast::Form;
pub(crate) use given::Given;
pub(crate) use relaxer::{Demand, Relaxer};

/// The statements of one case, with its values.
#[derive(Clone, Debug)]
pub(crate) struct Statements {
    outline: Arc<Outline>,
    values: Values,
    /// What the caller has assumed besides.
    assumed: Vec<Given>,
}

impl Statements {
    pub(super) fn new(outline: Arc<Outline>, values: Values) -> Self {
        Self { outline, values, assumed: Vec::new() }
    }

    pub fn assume(&mut self, givens: Vec<Given>) {
        self.assumed.extend(givens);
    }

    /// The value of the `let` with this name, unless it depends on the cell or the piece.
    pub fn value_of(&self, wanted: &str) -> Option<i64> {
        self.outline.forms().find_map(|form| match form {
            Form::Let(name, _) if name.text == wanted => match self.outline.meaning(name) {
                Meaning::Number(slot) => self.values.numbers[slot],
                _ => None,
            },
            _ => None,
        })
    }
}
