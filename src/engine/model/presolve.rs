//! Takes the options that every solution must have, and drops those that then cannot be taken.
//!
//! A puzzle's givens often decide most of its matrix in this way. What is left is smaller for every
//! method, and may fall into parts.

use std::borrow::Cow;

use super::propagation::forced_decisions;
use super::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, ItemId};

/// A copy of the matrix pays only if at least one in so many options is decided.
const WORTHWHILE_SHARE: usize = 8;

/// The same solutions on fewer options, if much is decided. One last option, which is forced,
/// stands for all that were taken.
pub(crate) fn presolve(subproblem: &Subproblem) -> Option<Subproblem<'static>> {
    let decisions = forced_decisions(subproblem);
    let is_worthwhile = decisions.len() * WORTHWHILE_SHARE >= subproblem.matrix.option_count();
    (is_worthwhile && !decisions.is_empty()).then_some(())?;
    let (rest, live) = subproblem.restrict(decisions.into_iter())?;

    let (mut smaller, mut costs) = (rest.matrix.into_owned(), rest.costs);
    let mut origin = rest.origin.unwrap_or_default();
    smaller.symmetries = subproblem.symmetries_within(&live);
    if !rest.taken.is_empty() {
        smaller.options.push([Entry::plain(smaller.items.len() as ItemId)]);
        smaller.items.push(Bounds::PRIMARY);
        smaller.auxiliaries += 1;
        origin.push(rest.taken);
        costs.extend((!costs.is_empty()).then_some(0));
    }
    let mut smaller = Subproblem::priced(Cow::Owned(smaller), costs).standing_for(origin);
    smaller.offset += rest.offset;
    Some(smaller)
}
