//! From a `Problem` to a `Matrix`.
//!
//! Attacks become cliques (`lines`, then `graph` and `cliques`) and the other statements become
//! items (`rules`). `pigeonhole` tightens their bounds, `simplify` removes the items that say
//! nothing new, and `symmetry` finds what maps the rest to itself. Last come the `conditions` that
//! need auxiliary options, and the `fold` of a symmetric problem. `translate` runs these passes in
//! order, and each reads the same `context`.

mod area;
mod beams;
mod budget;
mod classes;
mod cliques;
mod compiled;
mod conditions;
mod context;
mod degrees;
mod demand;
mod draft;
mod equivalence;
mod error;
mod fold;
mod geometry;
mod graph;
mod index;
mod lines;
mod motions;
mod moves;
mod networks;
mod options;
mod origin;
mod pigeonhole;
mod rules;
mod sentences;
mod simplify;
mod subcases;
mod symmetry;
#[cfg(test)]
mod tests;
mod tiling;
mod translate;
mod words;

pub(crate) use compiled::{Compiled, Wanted};
pub(crate) use error::CompileError;
pub(crate) use graph::attack_graph;

use crate::problem::Problem;
use crate::stop::Stop;
use conditions::Conditions;
use context::Context;
use error::Result;
use translate::translate;

/// The items and options do not depend on the symmetries that are `wanted`. They depend on the
/// equivalence only where that rules out a fold, and on `storable` only where pieces hop.
pub(crate) fn compile(problem: &Problem, wanted: Wanted, stop: &Stop) -> Result<Compiled> {
    let context = &Context::new(problem, stop)?;
    let conditions = &Conditions::new(context, wanted)?;
    let mut compiled = translate(context, conditions, wanted)?;
    // A subcase is always folded, so its numbers would not be those of a matrix that is not.
    let is_tied = !problem.symmetric.is_empty() && compiled.orbits.is_none();
    if let Some(shields) = conditions.deciding_shields(context).filter(|_| !is_tied) {
        compiled.matrix.subcases = subcases::offer(context, &shields, &compiled, wanted)?;
    }
    compiled.describe_options(problem, &context.budget)?;
    Ok(compiled)
}
