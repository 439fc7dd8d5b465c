//! What a task can ask for. A method is offered a task only if it declares all that the task asks.
//!
//! Nothing is handled by default. So a new kind of constraint is a new variant here, and every
//! method and every split of the matrix declines it until someone has taught it and listed it.

use super::sink::Want;
use crate::matrix::Matrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    /// Options that agree on a tint share an item.
    Tints,
    /// An item has other bounds than 1..=1 or 0..=1.
    Bounds,
    /// An option counts more than once towards an item.
    Weights,
    Balances,
    Connections,
    /// The goal is to count the solutions.
    Count,
    /// The goal is the cheapest solution.
    Optimise,
    /// The goal is any one solution.
    FindOne,
    /// The goal is to list several solutions, or all.
    List,
}

impl Feature {
    pub fn of_goal(want: Want) -> Self {
        match want {
            Want::Count => Self::Count,
            Want::Cheapest => Self::Optimise,
            Want::First(1) => Self::FindOne,
            Want::First(_) | Want::Every => Self::List,
        }
    }

    /// The kinds of constraint that a matrix has.
    pub fn of_matrix(matrix: &Matrix) -> impl Iterator<Item = Self> {
        Self::undeclared(matrix, &[])
    }

    /// Whether `declared` has every kind of constraint that the matrix has.
    pub fn are_declared(matrix: &Matrix, declared: &[Self]) -> bool {
        Self::undeclared(matrix, declared).next().is_none()
    }

    fn undeclared(matrix: &Matrix, declared: &[Self]) -> impl Iterator<Item = Self> {
        // Every field is named, so that a new one does not compile until it is thought of here.
        let Matrix {
            items,
            options,
            balances,
            connections,
            auxiliaries: _,
            costs: _,
            symmetries: _,
            equivalence: _,
            ranks: _,
            subcases: _,
        } = matrix;
        let is_present = move |feature: &Self| match feature {
            Self::Tints => options.values().iter().any(|entry| entry.tint() != 0),
            Self::Bounds => items.iter().any(|bounds| bounds.hi != 1),
            Self::Weights => matrix.has_weights(),
            Self::Balances => !balances.is_empty(),
            Self::Connections => !connections.is_empty(),
            Self::Count | Self::Optimise | Self::FindOne | Self::List => false,
        };
        [Self::Tints, Self::Bounds, Self::Weights, Self::Balances, Self::Connections]
            .into_iter()
            .filter(move |feature| !declared.contains(feature))
            .filter(is_present)
    }
}
