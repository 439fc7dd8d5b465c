//! An exact total of different values, as a choice among the sets that make it.
//!
//! Two different digits that add up to 5 are {1, 4} or {2, 3}. Each set is an auxiliary option, and
//! each digit has an item: either the digit is placed, or a set without it is chosen. Once no set
//! with a 7 is left, a search sees at once that no 7 can be placed.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::compile::conditions::facts::Facts;
use crate::compile::conditions::linear::Linear;
use crate::compile::conditions::logic::Logic;
use crate::compile::error::Result;
use crate::compile::origin::Origin;
use crate::matrix::{Bounds, OptionId};

/// With more sets than this, an item with weights is faster.
const MOST_SETS: usize = 2000;
/// The search for them gives up after so many steps.
const MOST_STEPS: usize = 50_000;

/// A bit for each value.
type Set = u64;

pub(super) struct Sets {
    /// For each value, in rising order, the options that add it.
    options: Vec<Vec<OptionId>>,
    all: Vec<Set>,
}

impl Sets {
    /// Nothing unless the total is exact, other items let no value come twice, and the sets are few.
    pub fn of(linear: &Linear, facts: &Facts) -> Option<Self> {
        let target = linear.least.filter(|_| linear.least == linear.most)?;
        let mut by_value = BTreeMap::<_, Vec<_>>::new();
        for &(option, value) in linear.slots.iter().flat_map(|slot| &slot.values) {
            by_value.entry(value).or_default().push(option);
        }
        if !(3..=Set::BITS as usize).contains(&by_value.len())
            || !by_value.values().all(|options| facts.are_exclusive(options))
        {
            return None;
        }
        let (values, options): (Vec<_>, _) = by_value.into_iter().unzip();
        let sums_before = (0..=values.len()).map(|end| values[..end].iter().sum()).collect();
        let mut search = Search { sums_before, found: Vec::new(), steps: 0 };
        let fewest = linear.slots.iter().filter(|slot| !slot.may_be_zero).count();
        for size in fewest..=linear.slots.len().min(values.len()) {
            search.extend(0, 0, size, target)?;
        }
        Some(Self { options, all: search.found })
    }

    pub fn write(&self, logic: &mut Logic, origin: Origin) -> Result<()> {
        if self.all.is_empty() {
            return logic.limit(origin, Bounds::PRIMARY, []);
        }
        let chosen = match self.all.len() {
            1 => Vec::new(),
            count => logic.choice(count)?,
        };
        for (bit, options) in self.options.iter().enumerate() {
            let lacks = |set: &Set| set >> bit & 1 == 0;
            if self.all.iter().all(lacks) {
                logic.limit(origin, Bounds { lo: 0, hi: 0 }, options.iter().copied())?;
            } else {
                let without = self.all.iter().positions(lacks).map(|index| chosen[index]);
                logic.limit(origin, Bounds::PRIMARY, options.iter().copied().chain(without))?;
            }
        }
        Ok(())
    }
}

struct Search {
    /// The sums of the first 0, 1, 2, … values.
    sums_before: Vec<i128>,
    found: Vec<Set>,
    steps: usize,
}

impl Search {
    /// Adds each way to put `size` more values, from `first` on and with this sum, into `set`.
    /// Nothing if it gives up.
    fn extend(&mut self, set: Set, first: usize, size: usize, sum: i128) -> Option<()> {
        let count = self.sums_before.len() - 1;
        let run =
            |from: usize, length: usize| self.sums_before[from + length] - self.sums_before[from];
        self.steps += 1;
        if first + size > count || sum < run(first, size) || sum > run(count - size, size) {
            return Some(());
        }
        if size == 0 {
            self.found.push(set);
        } else {
            self.extend(set | 1 << first, first + 1, size - 1, sum - run(first, 1))?;
            self.extend(set, first + 1, size, sum)?;
        }
        (self.found.len() <= MOST_SETS && self.steps <= MOST_STEPS).then_some(())
    }
}
