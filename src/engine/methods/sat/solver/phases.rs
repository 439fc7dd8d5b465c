//! Which value a decision gives its variable.
//!
//! Usually it is the value that the variable last had, so that a restart does not lose the parts
//! that were solved. In stable mode it is the value in the target: the longest trail without a
//! conflict (Biere and Fleury). That pulls the search towards a solution.

use std::mem::take;

use fixedbitset::FixedBitSet;

use super::Literal;
use crate::engine::methods::sat::formula::Variable;

/// All by variable.
pub(super) struct Phases {
    /// A decision makes these true, whatever value they last had.
    eager: FixedBitSet,
    initial: Vec<bool>,
    saved: Vec<bool>,
    target: Vec<Option<bool>>,
    target_length: usize,
}

impl Phases {
    pub fn new(initial: Vec<bool>, eager: FixedBitSet) -> Self {
        let (saved, target) = (initial.clone(), vec![None; initial.len()]);
        Self { eager, initial, saved, target, target_length: 0 }
    }

    pub fn choose(&self, variable: Variable, is_stable: bool) -> Literal {
        let target = self.target[variable as usize].filter(|_| is_stable);
        let value = target.unwrap_or(self.saved[variable as usize]);
        Literal::new(variable, value || self.eager.contains(variable as usize))
    }

    pub fn is_saved(&self, literal: Literal) -> bool {
        self.saved[literal.variable()] == literal.is_positive()
    }

    /// True if that is a change.
    #[inline]
    pub fn save(&mut self, literal: Literal) -> bool {
        let value = literal.is_positive();
        std::mem::replace(&mut self.saved[literal.variable()], value) != value
    }

    /// These literals hold together without a conflict.
    pub fn offer_target(&mut self, literals: &[Literal]) {
        if literals.len() > self.target_length {
            self.target_length = literals.len();
            literals.iter().for_each(|it| self.target[it.variable()] = Some(it.is_positive()));
        }
    }

    /// Lets a shorter trail become the target, so that the search can move on from this one.
    pub fn loosen_target(&mut self) {
        self.target_length = 0;
    }

    /// Forgets all, so that the search begins somewhere else.
    pub fn reset(&mut self) {
        *self = Self::new(take(&mut self.initial), take(&mut self.eager));
    }
}
