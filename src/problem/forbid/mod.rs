//! The expression of a `forbid`, and the decision diagram that says the same.
//!
//! `unfold` writes the expression out for one cell, as `terms` in which only the pieces are unknown.
//! `diagram` then reads those cells in turn. What is left of the expression is the state, and since
//! equal terms are stored once, equal states merge.

mod diagram;
mod operation;
mod terms;
mod unfold;

use std::sync::Arc;

use super::eval::{Evaluator, Held, Subject, Values};
use super::model::{CellId, Occupant};
use super::outline::{Identity, Outline};
use crate::stop::{Pace, Stop};
use crate::syntax::ast::{Expr, Loop};
use crate::text::Result;
pub(super) use diagram::Diagrams;

/// The expression of a `forbid`, with the values of the names of its `for`.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub expr: Arc<Expr>,
    pub locals: [i64; Loop::MAX_NAMES],
}

/// What the names in such an expression stand for, in one case.
#[derive(Debug)]
pub(super) struct Names {
    pub outline: Outline,
    pub values: Values,
    /// One for each kind.
    pub identities: Vec<Identity>,
}

impl Names {
    /// The first of these cells on which a condition is true. `pieces` is in the order of its cells.
    pub fn first_match(
        &self,
        condition: &Condition,
        cells: &[CellId],
        pieces: &[(CellId, Occupant)],
    ) -> Result<Option<CellId>> {
        let pace = Pace::new(&Stop::new());
        let mut evaluator = Evaluator::new(&self.outline, &self.values, &pace);
        evaluator.locals = condition.locals;
        let filling = filling(&self.identities, pieces);
        for &cell in cells {
            if evaluator.integer_on(Subject::among(&filling, cell), &condition.expr)? != 0 {
                return Ok(Some(cell));
            }
        }
        Ok(None)
    }
}

/// Some pieces as the evaluator takes them.
fn filling(identities: &[Identity], pieces: &[(CellId, Occupant)]) -> Vec<Held> {
    let held = |&(cell, Occupant { kind, size }): &(CellId, Occupant)| Held {
        cell,
        kind: identities[kind as usize],
        size,
    };
    pieces.iter().map(held).collect()
}
