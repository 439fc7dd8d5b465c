//! The first tries at a formula with long sums, such as the number of all the mines on a board.
//!
//! A long sum fails only when nearly all is decided, and the clause that it gives teaches little.
//! So at first such sums imply nothing. The solver satisfies the rest, again and again, and steers
//! its decisions away from any long sum that is heading for an overflow. Each try starts from the
//! values of the last, so the totals move towards their bounds a few units at a time.

use super::{Literal, Solver, Variable, Weight};

pub(super) const TRIES: u32 = 30;

impl Solver {
    /// The value that a decision gives the variable.
    pub(super) fn value_for(&self, variable: Variable) -> Literal {
        let literal = self.phases.choose(variable, self.restarts.is_stable);
        let is_crowded = |literal| self.tries > 0 && self.sums.is_crowded(literal);
        if is_crowded(literal) && !is_crowded(!literal) { !literal } else { literal }
    }

    /// Whether the rest of the formula is so hard that further tries would be wasted.
    pub(super) fn is_opening_stuck(&self) -> bool {
        self.tries > 0 && self.conflicts > self.variables as u64
    }

    /// Comes when all is decided, and a long sum does not hold.
    pub(super) fn try_again(&mut self) {
        self.backtrack(0);
        self.tries -= 1;
        if self.tries == 0 {
            self.end_opening();
        }
    }

    pub(super) fn end_opening(&mut self) {
        self.tries = 0;
        self.sums.defer_none();
        (0..self.sums.len()).for_each(|sum| self.tighten(sum, Weight::MAX / 2));
    }
}
