//! A matrix as the strategies see it, and the names for sets of its solutions.

pub(crate) mod bitset;
pub(crate) mod digest;
pub(crate) mod lanes;
pub(crate) mod partial;
pub(crate) mod presolve;
pub(crate) mod propagation;
pub(crate) mod root;
pub(crate) mod shape;
pub(crate) mod subproblem;
pub(crate) mod variant;
