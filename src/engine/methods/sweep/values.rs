//! What a state knows about the partial solutions that were merged into it.
//!
//! A value is a few words, and all zeros means that there are none.

use num_bigint::BigUint;

/// A cost is stored as this less the cost, so that more is better and none is zero.
pub(super) const NO_COST: u64 = 1 << 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Ways,
    Residues(u64),
    CheapestWays,
    Witness,
}

impl Kind {
    /// The value of the empty set.
    pub fn start(self) -> &'static [u64] {
        match self {
            Self::Ways | Self::Residues(_) => &[1],
            Self::CheapestWays => &[NO_COST, 1],
            Self::Witness => &[NO_COST, 0],
        }
    }

    /// A value's merit, which is the higher the less it costs, and its other words.
    #[inline(always)]
    pub fn split(self, value: &[u64]) -> (u64, &[u64]) {
        match self {
            Self::Ways | Self::Residues(_) => (NO_COST, value),
            Self::CheapestWays | Self::Witness => (value[0], &value[1..]),
        }
    }
}

/// What a move does to a value.
#[derive(Clone, Copy)]
pub(super) struct Toll {
    pub cost: i64,
    /// The move's digit in a witness's path.
    pub digit: u64,
}

pub(super) trait Values: Copy {
    /// The words of a value, or 0 if only the layer knows.
    const WIDTH: usize;
    /// Merges `from` into `into`. False if the result needs another word.
    fn merge(self, into: &mut [u64], from: &[u64], toll: Toll) -> bool;
}

/// How many there are, from the lowest word up.
#[derive(Clone, Copy)]
pub(super) struct Ways<const WIDTH: usize>;

impl<const WIDTH: usize> Values for Ways<WIDTH> {
    const WIDTH: usize = WIDTH;

    #[inline(always)]
    fn merge(self, into: &mut [u64], from: &[u64], _: Toll) -> bool {
        add(into, from)
    }
}

/// False if the sum needs another word.
#[inline(always)]
pub(super) fn add(into: &mut [u64], from: &[u64]) -> bool {
    let mut carry = false;
    for (into, &from) in into.iter_mut().zip(from) {
        let (sum, first) = into.overflowing_add(from);
        let (sum, second) = sum.overflowing_add(carry.into());
        (*into, carry) = (sum, first | second);
    }
    !carry
}

/// Adds a product, and drops the words that do not fit. `right` is as long as `into`.
#[inline(always)]
pub(super) fn add_product(into: &mut [u64], left: &[u64], right: &[u64]) {
    for (place, &left) in left.iter().enumerate().take(into.len()) {
        let mut carry = 0;
        for (into, &right) in into[place..].iter_mut().zip(right) {
            let sum = u128::from(left) * u128::from(right) + u128::from(*into) + carry;
            (*into, carry) = (sum as u64, sum >> 64);
        }
    }
}

pub(super) fn number(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

/// How many there are, as a residue from 1 to the modulus, since 0 means none at all.
#[derive(Clone, Copy)]
pub(super) struct Residues(pub u64);

impl Values for Residues {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn merge(self, into: &mut [u64], from: &[u64], _: Toll) -> bool {
        let sum = into[0] + from[0];
        into[0] = if sum > self.0 { sum - self.0 } else { sum };
        true
    }
}

#[inline(always)]
fn merit(from: &[u64], toll: Toll) -> u64 {
    if from[0] == 0 { 0 } else { from[0].wrapping_add_signed(-toll.cost) }
}

/// The least cost, and how many have it.
#[derive(Clone, Copy)]
pub(super) struct CheapestWays;

impl Values for CheapestWays {
    const WIDTH: usize = 0;

    #[inline(always)]
    fn merge(self, into: &mut [u64], from: &[u64], toll: Toll) -> bool {
        let merit = merit(from, toll);
        if merit > into[0] {
            into.copy_from_slice(from);
            into[0] = merit;
            return true;
        }
        merit < into[0] || add(&mut into[1..], &from[1..])
    }
}

/// The least cost, and a link of the trail that leads to it.
#[derive(Clone, Copy)]
pub(super) struct Witness;

impl Values for Witness {
    const WIDTH: usize = 2;

    #[inline(always)]
    fn merge(self, into: &mut [u64], from: &[u64], toll: Toll) -> bool {
        let merit = merit(from, toll);
        let link = if merit > into[0] { from[1] + toll.digit } else { into[1] };
        (into[0], into[1]) = (into[0].max(merit), link);
        true
    }
}
