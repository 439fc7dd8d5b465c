//! Heuristics that look for a solution, or for a cheaper one, and prove nothing.

pub(crate) mod conflicts;
pub(crate) mod greedy;
pub(crate) mod neighbourhood;
mod violations;
pub(crate) mod weighting;
