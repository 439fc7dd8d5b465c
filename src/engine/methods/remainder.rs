//! What is left of a subproblem at a root, once the options that all its solutions have are taken.

use crate::engine::model::partial::Partial;
use crate::engine::model::propagation::forced_decisions;
use crate::engine::model::root::{Decision, Root};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, OptionId};

pub(super) struct Remainder {
    pub subproblem: Subproblem<'static>,
    /// For each of its options, the number in the whole.
    live: Vec<OptionId>,
    taken: Vec<OptionId>,
}

impl Remainder {
    /// `None` if the root plainly has no solution.
    pub fn at(whole: &Subproblem, root: &Root) -> Option<Self> {
        let (mut subproblem, mut live) = whole.restrict(root.decisions())?;
        let is_take = |decision: &Decision| matches!(decision, Decision::Take(_));
        let forced = forced_decisions(&subproblem).into_iter().filter(is_take);
        let mut taken: Vec<OptionId> = forced.map(|it| live[it.option() as usize]).collect();
        if !taken.is_empty() {
            let forced = taken.iter().copied().map(Decision::Take);
            (subproblem, live) = whole.restrict(root.decisions().chain(forced))?;
        }
        taken.extend(root.decisions().filter(is_take).map(Decision::option));
        Some(Self { subproblem, live, taken })
    }

    /// Whether the remainder would be the whole, which then need not be copied.
    pub fn is_needless(whole: &Subproblem, root: &Root) -> bool {
        let (matrix, empty) = (&whole.matrix, Partial::new(&whole.matrix));
        let has_a_choice = |(&Bounds { lo, hi }, &total)| lo == 0 || (lo <= hi && lo < total);
        root.is_whole()
            && matrix.items.iter().zip(whole.totals()).all(has_a_choice)
            && matrix.option_ids().all(|option| empty.fits(option))
    }

    /// The solution of the whole that has these options of the remainder.
    pub fn complete(&self, options: &[OptionId]) -> Vec<OptionId> {
        let own = options.iter().map(|&option| self.live[option as usize]);
        let mut solution: Vec<OptionId> = own.chain(self.taken.iter().copied()).collect();
        solution.sort_unstable();
        // The taken options of a connection are among those of the remainder too.
        solution.dedup();
        solution
    }
}
