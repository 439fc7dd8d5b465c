//! What a state knows about the partial solutions that were merged into it.
//!
//! A value is a few words, and all zeros means that there are none.

use num_bigint::BigUint;

use crate::matrix::OptionId;

/// A cost is stored as this less the cost, so that more is better and none is zero.
pub(super) const NO_COST: u64 = 1 << 63;

/// An option that a step takes, with its cost.
pub(super) type Taken = Option<(OptionId, i64)>;

pub(super) trait Values {
    /// The value of the empty set.
    fn start(&self) -> Vec<u64>;
    /// Merges `from` into `into`. False if the result needs another word.
    fn merge(&mut self, into: &mut [u64], from: &[u64], taken: Taken) -> bool;
    /// The bytes that it holds outside the table.
    fn memory(&self) -> usize {
        0
    }
}

/// How many there are, from the lowest word up.
pub(super) struct Ways;

impl Values for Ways {
    fn start(&self) -> Vec<u64> {
        vec![1]
    }

    #[inline(always)]
    fn merge(&mut self, into: &mut [u64], from: &[u64], _: Taken) -> bool {
        let mut carry = false;
        for (into, &from) in into.iter_mut().zip(from) {
            let (sum, first) = into.overflowing_add(from);
            let (sum, second) = sum.overflowing_add(carry.into());
            (*into, carry) = (sum, first | second);
        }
        !carry
    }
}

pub(super) fn number(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

#[inline(always)]
fn merit(from: &[u64], taken: Taken) -> u64 {
    if from[0] == 0 { 0 } else { from[0].wrapping_add_signed(taken.map_or(0, |(_, cost)| -cost)) }
}

/// The least cost, and how many have it.
pub(super) struct CheapestWays;

impl Values for CheapestWays {
    fn start(&self) -> Vec<u64> {
        vec![NO_COST, 1]
    }

    #[inline(always)]
    fn merge(&mut self, into: &mut [u64], from: &[u64], taken: Taken) -> bool {
        let merit = merit(from, taken);
        if merit > into[0] {
            into.copy_from_slice(from);
            into[0] = merit;
            return true;
        }
        merit < into[0] || Ways.merge(&mut into[1..], &from[1..], taken)
    }
}

/// The least cost, and the end of a chain of options that has it.
#[derive(Default)]
pub(super) struct Witness {
    /// An option and the link before it. Links count from 1.
    links: Vec<(OptionId, u32)>,
}

impl Witness {
    pub fn options(&self, value: &[u64]) -> Vec<OptionId> {
        let link = |number: u32| Some(self.links[number.checked_sub(1)? as usize]);
        std::iter::successors(link(value[1] as u32), |&(_, before)| link(before))
            .map(|(option, _)| option)
            .collect()
    }
}

impl Values for Witness {
    fn start(&self) -> Vec<u64> {
        vec![NO_COST, 0]
    }

    #[inline(always)]
    fn merge(&mut self, into: &mut [u64], from: &[u64], taken: Taken) -> bool {
        let merit = merit(from, taken);
        if merit > into[0] {
            self.links.extend(taken.map(|(option, _)| (option, from[1] as u32)));
            into[0] = merit;
            into[1] = if taken.is_some() { self.links.len() as u64 } else { from[1] };
        }
        true
    }

    /// Twice the links, for the moment when their vector grows.
    fn memory(&self) -> usize {
        if self.links.len() > 1 << 31 { usize::MAX / 2 } else { 2 * size_of_val(&self.links[..]) }
    }
}
