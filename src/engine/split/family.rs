//! The solutions of the parts of a join, each part listed once however often it recurs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use super::parts::Parts;
use crate::engine::method::Weigher;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::matrix::{Bounds, ItemId, Lists, OptionId, Permutation};
use crate::stop::{Pace, Stop, Stopped};

/// Parts that are alike in themselves and in the shared items that they hold.
pub(crate) struct Family {
    pub members: Vec<Subproblem<'static>>,
    /// For each option of a member, its shared items.
    shared: Lists<ItemId>,
    /// In a member's own options. Empty until the plan has listed them.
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
            let occurrences = member.occurrences();
            let mut shape: Vec<(Bounds, Vec<_>)> = member
                .matrix
                .items
                .iter()
                .copied()
                .zip(occurrences.iter().map(<[_]>::to_vec))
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

    pub fn shared_items<'s>(
        &'s self,
        solution: &'s [OptionId],
    ) -> impl Iterator<Item = ItemId> + Clone + 's {
        solution.iter().flat_map(|&option| &self.shared[option]).copied()
    }
}

/// Keeps the solutions that a search lists, each in order, and counts them.
pub(crate) struct Collector {
    lists: Mutex<Lists<OptionId>>,
    /// The search need list only one solution from each orbit of this group.
    group: Vec<Permutation>,
}

impl Collector {
    pub fn new(group: Vec<Permutation>) -> Self {
        Self { lists: Mutex::default(), group }
    }

    fn lists(&self) -> MutexGuard<'_, Lists<OptionId>> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// At most so many solutions come of those so far, with so many options.
    pub fn sizes(&self) -> (usize, usize) {
        let lists = self.lists();
        (self.group.len() * lists.len(), self.group.len() * lists.values().len())
    }

    /// All the solutions, each once.
    pub fn take(&self, stop: &Stop) -> Result<Lists<OptionId>, Stopped> {
        let (listed, pace) = (std::mem::take(&mut *self.lists()), Pace::new(stop));
        if self.group.len() == 1 {
            return Ok(listed);
        }
        // A solution is known by a sum of random keys, which needs no sorting. Two with one sum
        // would leave the list short, which the caller sees from its count.
        let mut rng = Rng::with_seed(0);
        let keys: Vec<u128> = self.group[0]
            .iter()
            .map(|_| u128::from(rng.word()) << 64 | u128::from(rng.word()))
            .collect();
        let (mut all, mut seen) = (Lists::default(), FxHashSet::default());
        let (mut images, mut options) = (Vec::new(), Vec::new());
        for solution in listed.iter() {
            let key = |map: &Permutation| {
                let keys = solution.iter().map(|&option| keys[map[option as usize] as usize]);
                keys.fold(0, u128::wrapping_add)
            };
            images.clear();
            images.extend(self.group.iter().map(|map| (key(map), map)));
            images.sort_unstable_by_key(|image| image.0);
            images.dedup_by_key(|image| image.0);
            for (_, map) in
                images.iter().take(if seen.insert(images[0].0) { usize::MAX } else { 0 })
            {
                options.extend(solution.iter().map(|&option| map[option as usize]));
                options.sort_unstable();
                all.push(options.drain(..));
            }
            pace.advance(self.group.len())?;
        }
        Ok(all)
    }
}

impl Weigher for Collector {
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped> {
        let (mut lists, mut sorted) = (self.lists(), Vec::new());
        for solution in solutions.iter() {
            sorted.extend_from_slice(solution);
            sorted.sort_unstable();
            lists.push(sorted.drain(..));
        }
        sink.add(solutions.len() as u64);
        Ok(())
    }

    fn work_per_solution(&self) -> Work {
        0
    }

    fn is_symmetric(&self) -> bool {
        self.group.len() > 1
    }
}
