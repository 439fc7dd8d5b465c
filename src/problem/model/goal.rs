//! What is asked of a problem, which solutions count as one, and how the answer is printed.

use serde::{Deserialize, Serialize};

use super::CellId;

/// Checkpoints and shard results store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sense {
    Maximize,
    Minimize,
}

impl Sense {
    /// A value as a cost to minimise, and equally a cost as a value.
    pub fn orient(self, number: i128) -> i128 {
        match self {
            Self::Maximize => number.saturating_neg(),
            Self::Minimize => number,
        }
    }
}

/// With an objective, each applies to the optimal solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Count,
    Distinct,
    Find(u64),
    /// So many, in the order of `All`.
    First(u64),
    All,
    /// `maximize` or `minimize`, and no other goal.
    Optimum,
}

/// A permutation of the cells that keeps the terrain. It need not keep attacks or shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellMap {
    /// Such as "the half turn".
    pub name: String,
    pub images: Vec<CellId>,
}

/// The group that these generate.
#[derive(Clone, Debug)]
pub(crate) struct Equivalence {
    /// None is the identity.
    pub maps: Vec<CellMap>,
    /// Every permutation of the colours.
    pub colours: bool,
}

/// A `print` statement. The problem's goal can fill each of its fields. Shard results store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Print {
    pub text: Vec<Field>,
    /// For a case with no solution.
    pub otherwise: Option<Vec<Field>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Field {
    /// With its escapes and numbers filled in.
    Text(String),
    Case,
    Count,
    Value,
    Board,
    Columns,
    Digits,
}
