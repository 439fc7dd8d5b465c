//! Matchings of one size between two small sides, by Glynn's formula ("The permanent of a square
//! matrix", 2010), which needs no table.
//!
//! Give each row but the last a sign, and multiply the signs and the columns' sums. Over all signs
//! these add up to 2^(n-1) times the count. Most have a sum of 0, which one vector compare shows.
//! Vertices that a matching leaves out are paired with extra ones, in any order.

use std::array::from_fn;
use std::sync::Arc;

use super::graph::Graph;
use super::matchings::Matchings;
use super::series::{Series, Term};
use super::{Examined, Technique};
use crate::engine::math::log2;
use crate::engine::method::{Context, Lease};
use crate::engine::model::digest::StateDigest;
use crate::engine::model::subproblem::Subproblem;

const LARGEST_SIDE: usize = 32;
/// The sums of so many rows are looked up.
const TABLED_ROWS: usize = 8;
/// A term of the series tries all signs of so many rows.
const TERM_ROWS: usize = 16;
const WORK_PER_SIGNS: f64 = 5.0;

type Sums = [i8; LARGEST_SIDE];

pub(super) const TECHNIQUE: Technique = Technique {
    kind: "permanent",
    action: "Glynn's formula for a permanent",
    reason: "a solution pairs off the items of two sides",
    work: 150.0,
    examine,
};

pub(super) fn may_apply(subproblem: &Subproblem) -> bool {
    subproblem.matrix.option_count() <= 4 * LARGEST_SIDE.pow(2)
}

fn examine<'m>(subproblem: &Arc<Subproblem<'m>>, context: &Context, _: &mut Lease) -> Examined<'m> {
    let graph = Graph::of(subproblem, &context.settings.stop)?;
    Ok(graph.as_ref().and_then(Matchings::of).and_then(series).map(|series| Box::new(series) as _))
}

fn series(matchings: Matchings) -> Option<Series<'static>> {
    let [(pairs, cost)] = matchings.sizes[..] else { return None };
    let [height, width] = matchings.sides.each_ref().map(Vec::len);
    let (size, ways) = (height + width - pairs, matchings.most_ways());
    (size <= LARGEST_SIDE && ways.saturating_mul(size as u64) <= i8::MAX as u64).then_some(())?;
    let row = |place: usize| {
        let mut row = Sums::default();
        if place < height {
            row.iter_mut().zip(matchings.row(place)).for_each(|(sum, ways)| *sum = ways as i8);
            row[width..size].fill(1);
        } else {
            row[..width].fill(1);
        }
        row
    };
    let mut rows: Vec<Sums> = (0..size).map(row).collect();
    // By Bregman's bound. The sum wraps on its way, so only its last value must fit.
    let bits = |row: &Sums| {
        let degree = row.iter().filter(|&&ways| ways > 0).count();
        let factorial: f64 = (1..=degree).map(|factor| log2(factor as f64)).sum();
        factorial / degree as f64 + log2((ways as f64).max(1.0)) + 1.0
    };
    (rows.iter().map(bits).sum::<f64>() < 127.0).then_some(())?;
    rows[size - 1][size..].fill(1);
    let mut orders = (1..=height - pairs).chain(1..=width - pairs).map(|factor| factor as i128);
    let divisor = orders.try_fold(1 << (size - 1), i128::checked_mul)?;
    let (meaning, signed) = (StateDigest::of((&rows, divisor, cost)), size - 1);
    let (tabled, within) = (signed.min(TABLED_ROWS), signed.min(TERM_ROWS));
    let table: Vec<Sums> = (0..1 << tabled).map(|signs| sums(&rows[..tabled], signs)).collect();
    let (shared, work) = (Arc::new((table, rows)), WORK_PER_SIGNS * f64::from(1 << within));
    let term = move |number: u32| {
        let (shared, shift) = (Arc::clone(&shared), within - tabled);
        Term::new(cost, work, move |_| {
            let (table, rows) = &*shared;
            let block = |signs| with_sign(products(table, &sums(&rows[tabled..], signs)), signs);
            Ok((number << shift..(number + 1) << shift).map(block).fold(0, i128::wrapping_add))
        })
    };
    let terms = 1u32 << (signed - within);
    Some(Series::new(Box::new((0..terms).map(term)), divisor, work * f64::from(terms), meaning))
}

/// Each bit of `signs` negates a row.
fn sums(rows: &[Sums], signs: u32) -> Sums {
    rows.iter().zip(0..).fold(Sums::default(), |sums, (row, place)| {
        from_fn(|col| sums[col] + if signs >> place & 1 == 1 { -row[col] } else { row[col] })
    })
}

fn with_sign(value: i128, signs: u32) -> i128 {
    if signs.count_ones() % 2 == 1 { value.wrapping_neg() } else { value }
}

/// For all signs of the table's rows, where the other rows add up to `others`.
fn products(table: &[Sums], others: &Sums) -> i128 {
    let mut total = 0i128;
    for (own, signs) in table.iter().zip(0..) {
        let sums: Sums = from_fn(|col| own[col] + others[col]);
        if sums.iter().fold(0, |zeros, &sum| zeros | u8::from(sum == 0)) == 0 {
            let word = |eight: &[i8]| eight.iter().map(|&sum| i64::from(sum)).product::<i64>();
            let product =
                sums.chunks_exact(8).map(word).map(i128::from).fold(1, i128::wrapping_mul);
            total = total.wrapping_add(with_sign(product, signs));
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::{Matchings, series};

    #[test]
    fn a_count_that_may_not_fit_is_declined() {
        let complete = |side: u32| Matchings {
            sides: [(0..side).collect(), (side..2 * side).collect()],
            edges: vec![(side..2 * side).map(|to| (to, 1)).collect(); side as usize],
            sizes: vec![(side as usize, 0)],
        };
        // 28! 2^27 is below 2^127, and 29! 2^28 is not.
        assert!(series(complete(28)).is_some() && series(complete(29)).is_none());
    }
}
