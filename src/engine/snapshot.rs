//! A run at one moment: what is known, and the work that is left.
//!
//! It names options and never a strategy, so any planner can finish it.

use num_bigint::BigUint;

use super::Best;
use crate::matrix::{Cost, OptionId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Snapshot {
    pub stage: Stage,
    /// As in [`super::Outcome`].
    pub sum: BigUint,
    pub divisor: u32,
    pub cut: u64,
    pub best: Option<Best>,
    /// No solution costs less.
    pub bound: Option<Cost>,
    /// What is left of this stage.
    pub pending: Vec<Task>,
    /// All the work of the run or shard, which a later stage goes through again.
    pub whole: Vec<Task>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Looking for a solution cheaper than the best, up to this cost. If none is found, the
    /// whole is searched again with a higher ceiling.
    Optimising { ceiling: Option<Cost> },
    /// Counting; where there are costs, the solutions that cost as little as the best.
    Counting,
}

/// A set of solutions, spelled out.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    /// Only solutions that this map of the matrix's equivalence leaves as they are.
    pub fixed_by: Option<usize>,
    /// How often the two items of each of the matrix's balances are held.
    pub amounts: Vec<u32>,
    pub take: Vec<OptionId>,
    pub exclude: Vec<OptionId>,
    /// How many times each of these solutions counts.
    pub weight: u64,
    /// Its estimated part of the stage, from 0 to 1.
    pub share: f64,
}
