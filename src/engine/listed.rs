//! The solutions of the parts of a join, each part listed once however often it recurs.

use std::ops::ControlFlow;

use super::driver::drive;
use super::job::{Job, Patience};
use super::ledger::Ledger;
use super::parts::Parts;
use super::root::Root;
use super::sink::Want;
use super::subproblem::Subproblem;
use super::variant::Variant;
use super::{Observer, Settings};
use crate::matrix::{Bounds, ItemId, Lists, OptionId};
use crate::stop::Stopped;

/// Parts that are alike in themselves and in the shared items that they hold.
pub(super) struct Family {
    pub members: Vec<Subproblem<'static>>,
    /// For each option of a member, its shared items.
    shared: Lists<ItemId>,
    /// In a member's own options. Empty until `list`.
    pub solutions: Lists<OptionId>,
}

impl Family {
    pub fn gather<'p>(
        subproblem: &Subproblem,
        parts: &Parts,
        chosen: impl Iterator<Item = &'p Vec<OptionId>>,
    ) -> Vec<Self> {
        let mut families: Vec<(Vec<_>, Self)> = Vec::new();
        for part in chosen {
            let member = parts.other(subproblem, part);
            let items = |&option: &OptionId| {
                subproblem.matrix.options[option].iter().map(|entry| entry.item)
            };
            let shared: Lists<ItemId> = part
                .iter()
                .map(|option| items(option).filter(|&item| parts.is_shared[item as usize]))
                .collect();
            let holders = member.matrix.holders();
            let mut shape: Vec<(Bounds, Vec<_>)> = member
                .matrix
                .items
                .iter()
                .copied()
                .zip(holders.iter().map(<[_]>::to_vec))
                .collect();
            shape.sort_unstable();
            // Members then have different solutions, so they can be chosen as a set.
            let always_meets = shared.iter().all(|items| !items.is_empty())
                && shape.iter().any(|(bounds, _)| bounds.lo > 0);
            match families
                .iter_mut()
                .find(|(other, family)| always_meets && *other == shape && family.shared == shared)
            {
                Some((_, family)) => family.members.push(member),
                None => families.push((
                    shape,
                    Self { members: vec![member], shared, solutions: Lists::default() },
                )),
            }
        }
        families.into_iter().map(|(_, family)| family).collect()
    }

    /// False if there are more than `most` solutions.
    pub fn list(&mut self, settings: &Settings, most: u64) -> Result<bool, Stopped> {
        let (variants, roots) = ([Variant::default()], vec![Root::whole(0, 1.0)]);
        let job = Job::new(&self.members[0].matrix, &variants, settings, Want::Every, &roots);
        let patience = Patience { most_solutions: most, ..Patience::ENDLESS };
        let job = Job { streams: true, plans: false, patience, ..job };
        Ok(!drive(&job, roots, &mut Ledger::new(&mut self.solutions, None))?.gave_up)
    }

    pub fn shared_items<'s>(
        &'s self,
        solution: &'s [OptionId],
    ) -> impl Iterator<Item = ItemId> + Clone + 's {
        solution.iter().flat_map(|&option| &self.shared[option]).copied()
    }
}

impl Observer for Lists<OptionId> {
    fn solution(&mut self, options: &[OptionId]) -> ControlFlow<()> {
        self.push(options.iter().copied());
        ControlFlow::Continue(())
    }
}
