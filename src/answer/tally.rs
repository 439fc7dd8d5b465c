//! The part of an answer that checkpoints and shard results store.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::found::{Choices, Found};
use super::goal::Goal;
use super::overview::Overview;
use crate::engine::Counts;
use crate::problem::Sense;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub goal: Goal,
    pub sense: Option<Sense>,
    pub complete: bool,
    /// The count times `divisor`.
    pub sum: Counts,
    pub divisor: u32,
    /// Shards add up only if the work was cut the same way.
    pub cut: u64,
    pub best: Option<Found>,
    /// No solution has a better value.
    pub bound: Option<i128>,
    pub steps: u64,
    /// Whether each total has a count of its own, as for `count by`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub modulus: Option<u64>,
    /// How much of its work a stopped run did: an estimate from 0 to 1.
    #[serde(skip)]
    pub share: f64,
    /// The heat map or the forced cells, once they are known.
    #[serde(skip)]
    pub overview: Option<Overview>,
}

impl Tally {
    /// The tally of a run that was stopped before it learnt anything.
    pub fn unknown(goal: Goal, sense: Option<Sense>) -> Self {
        Self {
            goal,
            sense,
            complete: false,
            sum: Counts::default(),
            divisor: 1,
            cut: 0,
            best: None,
            bound: None,
            steps: 0,
            by: false,
            modulus: None,
            share: 0.0,
            overview: None,
        }
    }

    /// The count, or a lower bound if the run was stopped.
    pub fn count(&self) -> BigUint {
        match self.is_bound_unknown() {
            true => BigUint::ZERO,
            false => self.sum.count(self.divisor, self.modulus),
        }
    }

    /// The residue of a part says nothing of the whole's.
    pub fn is_bound_unknown(&self) -> bool {
        self.modulus.is_some() && !self.complete
    }

    /// For `count by`: each total that a solution has, rising, with its count or a lower bound.
    pub fn counts_by_total(&self) -> Option<Vec<(i128, BigUint)>> {
        self.by.then(|| match self.is_bound_unknown() {
            true => Vec::new(),
            false => self.sum.totals(self.divisor, self.modulus),
        })
    }

    /// Whether a solution is known, even if a modulus makes their count 0.
    pub fn has_solution(&self) -> bool {
        self.best.is_some() || !self.sum.totals(self.divisor, self.modulus).is_empty()
    }

    pub fn value(&self) -> Option<i128> {
        self.best.as_ref()?.value
    }

    /// Whether the best value is known to be the optimum.
    pub fn is_proved(&self) -> bool {
        self.complete || (self.bound.is_some() && self.bound == self.value())
    }

    /// Whether it can be used without a panic; a stored tally may have been tampered with.
    pub fn is_sound(&self) -> bool {
        let sound = |found: &Found| match &found.choices {
            Choices::Board(position) => position.is_sound(),
            Choices::Cover(_) => true,
        };
        self.divisor > 0 && self.modulus != Some(0) && self.best.as_ref().is_none_or(sound)
    }
}
