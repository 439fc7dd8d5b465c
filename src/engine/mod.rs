//! Counts, lists and optimises the solutions of a [`Matrix`], and knows nothing else.

mod request;
mod snapshot;

pub use request::Strategy;
pub(crate) use request::*;
pub(crate) use snapshot::*;

use crate::matrix::Matrix;

/// Answers `goal`. Where the matrix has costs, the goal applies to the cheapest solutions.
pub(crate) fn solve(
    _matrix: &Matrix,
    _goal: Goal,
    _settings: &Settings,
    _observer: &mut dyn Observer,
) -> Result<Outcome, Refusal> {
    unimplemented!()
}

/// The plan that [`solve`] would follow, without following it.
pub(crate) fn explain(
    _matrix: &Matrix,
    _goal: Goal,
    _settings: &Settings,
) -> Result<Outline, Refusal> {
    unimplemented!()
}
