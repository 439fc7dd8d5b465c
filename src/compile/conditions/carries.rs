//! Bounds on positive weights of any size.
//!
//! The weights of an item must add up to less than 2^31. Larger ones are added as on paper: one item
//! adds their low digits and so decides the carry, and another adds their high digits and the carry.

use num_integer::{Integer, gcd};

use super::logic::Logic;
use crate::compile::error::{CompileError, Result};
use crate::compile::origin::Origin;
use crate::matrix::{Bounds, Occurrence, OptionId, WEIGHT_LIMIT};
use crate::problem::Amount;

/// A carry is written in this base, with an option for each value of each digit. With so many to
/// choose from, a search leaves the carry until the placements have decided it.
const CARRY_BASE: i128 = 256;

pub(super) type Weights = Vec<(OptionId, i128)>;

/// Both ends are included.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    pub least: i128,
    pub most: Option<i128>,
}

impl Bound {
    pub fn write(self, logic: &mut Logic, origin: Origin, mut weights: Weights) -> Result<()> {
        let Self { least, most } = self;
        let least = least.max(0);
        weights.retain(|&(_, weight)| weight > 0);
        if let Some(most) = most.filter(|&most| weights.iter().any(|it| it.1 > most)) {
            let too_heavy = weights.extract_if(.., |it| it.1 > most).map(|(option, _)| option);
            logic.limit(origin, Bounds { lo: 0, hi: 0 }, too_heavy)?;
        }
        let most = most.filter(|&most| most < total(&weights));
        if most.is_none() {
            if least == 0 {
                return Ok(());
            }
            weights.iter_mut().for_each(|(_, weight)| *weight = least.min(*weight));
        }
        let factor = weights.iter().fold(0, |factor, it| gcd(factor, it.1)).max(1);
        weights.iter_mut().for_each(|(_, weight)| *weight /= factor);
        let least = Integer::div_ceil(&least, &factor);
        let most = most.map(|most| Integer::div_floor(&most, &factor));

        if least > most.unwrap_or(total(&weights)) {
            return logic.limit(origin, Bounds::PRIMARY, []);
        }
        if total(&weights) < WEIGHT_LIMIT.into() {
            let amount =
                Amount { least: least as u64, most: most.map_or(u64::MAX, |it| it as u64) };
            let terms = weights.iter().map(|&(it, weight)| Occurrence::weighted(it, weight as u32));
            return logic.weigh(origin, amount, terms);
        }
        if most == Some(least) {
            return split(logic, origin, &weights, Comparison::Equal, least);
        }
        if least > 0 {
            split(logic, origin, &weights, Comparison::AtLeast, least)?;
        }
        most.map_or(Ok(()), |most| split(logic, origin, &weights, Comparison::Below, most + 1))
    }
}

fn total(weights: &Weights) -> i128 {
    weights.iter().map(|&(_, weight)| weight).sum()
}

#[derive(PartialEq, Eq)]
enum Comparison {
    Below,
    Equal,
    AtLeast,
}

/// Compares a total with a target by its low and its high digits.
fn split(
    logic: &mut Logic,
    origin: Origin,
    weights: &Weights,
    comparison: Comparison,
    target: i128,
) -> Result<()> {
    // The smaller the base, the more the high item prunes. The low item must fit with its carry.
    let limit = i128::from(WEIGHT_LIMIT);
    let largest_base = limit / (2 * CARRY_BASE * (weights.len() as i128 + 1));
    if largest_base < 2 {
        return Err(CompileError::TooLarge(format!(
            "a `sum` of {} terms is too long for values this large",
            weights.len()
        )));
    }
    let base = (2 * total(weights) / limit).clamp(2, largest_base);
    let mut low: Weights = weights.iter().map(|&(it, weight)| (it, weight % base)).collect();
    let mut high: Weights = weights.iter().map(|&(it, weight)| (it, weight / base)).collect();

    // With this added to both sides, the low digit of the target is 0.
    let padding = (-target).rem_euclid(base);
    let most_carry = (total(&low) + padding) / base;
    // Weights cannot be negative, so the low item adds what the carry falls short of its `ceiling`.
    let (mut place, mut ceiling) = (1, 0);
    while place <= most_carry {
        let last = (most_carry / place).min(CARRY_BASE - 1);
        for (digit, option) in (0..).zip(logic.choice(last as usize + 1)?) {
            high.push((option, digit * place));
            low.push((option, (last - digit) * place * base));
        }
        (ceiling, place) = (ceiling + last * place, place * CARRY_BASE);
    }

    let least = ceiling * base - padding;
    let spare = if comparison == Comparison::Equal { 0 } else { base - 1 };
    Bound { least, most: Some(least + spare) }.write(logic, origin, low)?;
    let target = (target + padding) / base;
    let bound = match comparison {
        Comparison::Below => Bound { least: 0, most: Some(target - 1) },
        Comparison::Equal => Bound { least: target, most: Some(target) },
        Comparison::AtLeast => Bound { least: target, most: None },
    };
    bound.write(logic, origin, high)
}
