//! How many solutions there are of each total.

use std::collections::BTreeMap;
use std::convert::Infallible;

use itertools::Itertools;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::matrix::Cost;

const BYTES_PER_TOTAL: usize = 400;

/// A total is present if it has a solution, even where a modulus has made its count 0. A plain
/// count has the one total 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(crate) struct Counts {
    totals: BTreeMap<Cost, BigUint>,
    /// A product to add. Each shard has a share of each factor, so they multiply only at the end.
    factors: Vec<Counts>,
}

impl From<BigUint> for Counts {
    fn from(count: BigUint) -> Self {
        let total = (count != BigUint::ZERO).then_some((0, count));
        Self { totals: total.into_iter().collect(), factors: Vec::new() }
    }
}

impl Counts {
    pub(super) fn one() -> Self {
        BigUint::from(1u32).into()
    }

    pub(super) fn product_of(factors: Vec<Self>) -> Self {
        Self { totals: BTreeMap::new(), factors }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.totals.is_empty() && self.factors.is_empty()
    }

    /// There must be at least one such solution.
    pub(super) fn add_at(&mut self, total: Cost, count: BigUint) {
        *self.totals.entry(total).or_default() += count;
    }

    /// Adds the counts of other solutions, or of another shard.
    pub fn add(&mut self, other: &Self) {
        for (&total, count) in &other.totals {
            *self.totals.entry(total).or_default() += count;
        }
        self.factors.resize(self.factors.len().max(other.factors.len()), Self::default());
        self.factors.iter_mut().zip(&other.factors).for_each(|(own, other)| own.add(other));
    }

    pub(super) fn scale(&mut self, weight: u64) {
        debug_assert!(self.factors.is_empty());
        self.totals.values_mut().for_each(|count| *count *= weight);
    }

    /// About the memory that it takes, with the copies that are made to save and print it.
    pub(super) fn bytes(&self) -> usize {
        self.totals.len().saturating_mul(BYTES_PER_TOTAL)
    }

    /// The pairs of a solution from each.
    pub(super) fn times(&self, other: &Self, modulus: Option<u64>) -> Self {
        let Ok(product) = self.times_while(other, modulus, |_| Ok::<_, Infallible>(()));
        product
    }

    /// Like `times`, but before each step it gives `check` the bytes of the product so far.
    pub(super) fn times_while<E>(
        &self,
        other: &Self,
        modulus: Option<u64>,
        mut check: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        debug_assert!(self.factors.is_empty() && other.factors.is_empty());
        let (short, long) =
            if self.totals.len() < other.totals.len() { (self, other) } else { (other, self) };
        let rows = short.totals.iter().map(|(shift, factor)| {
            long.totals.iter().map(move |(total, count)| (total + shift, count * factor))
        });
        let (mut product, mut bytes) = (Vec::<(Cost, BigUint)>::new(), 0usize);
        for (total, count) in rows.kmerge_by(|left, right| left.0 < right.0) {
            check(bytes)?;
            match product.last_mut() {
                Some((last, sum)) if *last == total => *sum += count,
                _ => {
                    bytes = bytes.saturating_add(BYTES_PER_TOTAL + count.bits() as usize / 2);
                    product.push((total, count));
                }
            }
        }
        let totals = product.into_iter().map(|(total, count)| (total, residue(count, modulus)));
        Ok(Self { totals: totals.collect(), factors: Vec::new() })
    }

    /// Each total that has a solution, rising, with its count. The division rounds up, which
    /// only the counts of a stopped run need.
    pub fn totals(&self, divisor: u32, modulus: Option<u64>) -> Vec<(Cost, BigUint)> {
        let product = self.factors.iter().cloned().reduce(|left, right| left.times(&right, None));
        let mut all = Self { totals: self.totals.clone(), factors: Vec::new() };
        all.add(&product.unwrap_or_default());
        let divided = |count: BigUint| (count + (divisor - 1)) / divisor;
        let totals = all.totals.into_iter();
        totals.map(|(total, count)| (total, residue(divided(count), modulus))).collect()
    }

    /// Of all totals together.
    pub fn count(&self, divisor: u32, modulus: Option<u64>) -> BigUint {
        residue(self.totals(divisor, modulus).into_iter().map(|(_, count)| count).sum(), modulus)
    }
}

fn residue(count: BigUint, modulus: Option<u64>) -> BigUint {
    match modulus {
        Some(modulus) => count % modulus,
        None => count,
    }
}

/// Numbers are decimal strings, which no JSON reader rounds.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Plain(String),
    Full {
        totals: Vec<(String, String)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        factors: Vec<Counts>,
    },
}

impl From<Counts> for Stored {
    fn from(counts: Counts) -> Self {
        let plain = counts.totals.get(&0).cloned().unwrap_or_default();
        if counts == plain.clone().into() {
            return Self::Plain(plain.to_string());
        }
        let spell = |(total, count): (Cost, BigUint)| (total.to_string(), count.to_string());
        Self::Full {
            totals: counts.totals.into_iter().map(spell).collect(),
            factors: counts.factors,
        }
    }
}

impl TryFrom<Stored> for Counts {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let counts = match stored {
            Stored::Plain(count) => count.parse::<BigUint>().ok().map(Self::from),
            Stored::Full { totals, factors } => {
                let read = |(total, count): &(String, String)| {
                    Some((total.parse().ok()?, count.parse().ok()?))
                };
                let is_flat = factors.iter().all(|factor| factor.factors.is_empty());
                let totals = totals.iter().map(read).collect::<Option<_>>();
                totals.filter(|_| is_flat).map(|totals| Self { totals, factors })
            }
        };
        counts.ok_or("a count is no number")
    }
}
