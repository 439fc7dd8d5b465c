//! What is asked of a case.

use serde::{Deserialize, Serialize};

use crate::problem;

/// What to find out. Where there is an objective, each goal applies to the optimal solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Goal {
    /// How many solutions there are.
    Count,
    /// How many there are, up to the symmetries of the board.
    Distinct,
    /// Up to so many solutions, the same on every run.
    Find(u64),
    /// Every solution, in reading order.
    All,
    /// The best value of the objective, and a solution that has it.
    Optimum,
    /// The first so many solutions, in reading order.
    First(u64),
    /// The first solution of each class that [`Distinct`](Self::Distinct) counts, in reading order.
    AllDistinct,
    /// Whether there is just one solution: it finds up to two. See [`is_unique`](crate::Answer::is_unique).
    Unique,
    /// So many solutions, each drawn independently, and any solution as likely as any other. The
    /// same [`seed`](crate::Options::seed) gives the same ones.
    Sample(u64),
    /// The count, and how many solutions have a piece on each cell. See [`heatmap`](crate::Answer::heatmap).
    Heatmap,
    /// What all the solutions share. See [`forced`](crate::Answer::forced).
    Forced,
}

impl Goal {
    pub(crate) fn stated(goal: problem::Goal) -> Self {
        match goal {
            problem::Goal::Count => Self::Count,
            problem::Goal::Distinct => Self::Distinct,
            problem::Goal::Find(most) => Self::Find(most),
            problem::Goal::First(most) => Self::First(most),
            problem::Goal::All => Self::All,
            problem::Goal::Optimum => Self::Optimum,
        }
    }

    /// Whether the answer comes from solutions that are found one by one.
    pub fn lists(self) -> bool {
        !self.counts() && self != Self::Optimum
    }

    /// Whether the answer is a count.
    pub fn counts(self) -> bool {
        matches!(self, Self::Count | Self::Distinct | Self::Heatmap)
    }
}

/// How solutions are counted, where the goal is to count them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counting {
    /// Whether each total of the weights has a count of its own.
    pub by: bool,
    pub modulus: Option<u64>,
}
