//! Rows that every solution keeps and the linear program's does not: Caprara and Fischetti's
//! {0, ½}-cuts.
//!
//! Add up some upper bounds and halve the sum. A solution's side is then a whole number, so an odd
//! limit may be rounded down; likewise for lower bounds. That cuts off the present amounts if the
//! rows are tight and each option that is taken in part is in an even number of them. Such sets
//! are found by elimination modulo 2 (Koster, Zymolka and Kutschka). The amounts only guide the
//! choice: a cut is made in integers.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::program::Row;
use crate::engine::method::sink::Work;
use crate::matrix::{Bounds, Occurrence, OptionId, total_weight};

/// An amount this close to 0 or 1 is whole, and a row with no more slack is tight.
pub(super) const TOLERANCE: f32 = 0.03;
/// A sum with this much slack cuts off too little. With 1, it would cut off nothing.
const MOST_SLACK: f32 = 0.8;
/// The elimination takes time and memory by the square of this.
const MOST_SUMS: usize = 6000;
/// A cut from more rows is too dense to pay.
const MOST_SUMMED: usize = 60;
/// Rows with more weight in all are not summed, so that no cut can pass the limit on weights.
const HEAVIEST_ROW: u32 = 1 << 24;
/// Of two pivots, one with a whole unit less of slack is worth so many more rows.
const ROWS_PER_SLACK: f32 = 100.0;
/// A cut's options may be in so many deeper cuts, on average.
const MOST_OVERLAP: usize = 2;

struct Sum {
    rows: FixedBitSet,
    /// Among the options that are taken in part, those that it has an odd number of times.
    odd: FixedBitSet,
    is_limit_odd: bool,
    slack: f32,
    size: usize,
}

/// The cuts from upper bounds or from lower ones, the deepest first.
pub(super) fn cuts(rows: &[Row], amounts: &[f32], is_upper: bool, work: &mut Work) -> Vec<Row> {
    let doubt = |option: OptionId| amounts[option as usize].min(1.0 - amounts[option as usize]);
    let mut partial =
        (0..amounts.len() as OptionId).filter(|&it| doubt(it) > TOLERANCE).collect_vec();
    partial.sort_by(|&a, &b| doubt(b).total_cmp(&doubt(a)));
    let mut places = vec![None; amounts.len()];
    partial.iter().enumerate().for_each(|(place, &option)| places[option as usize] = Some(place));
    let is_useful = |row: &&Row| {
        (is_upper || row.bounds.lo > 0)
            && slack(row, amounts, is_upper) < MOST_SLACK / 2.0
            && row.terms.iter().any(|term| places[term.option as usize].is_some())
            && total_weight(&row.terms) <= HEAVIEST_ROW
    };
    let rows = rows.iter().filter(is_useful).take(MOST_SUMS).collect_vec();
    if partial.len() > MOST_SUMS {
        return Vec::new();
    }
    let single = |(index, row): (usize, &&Row)| {
        let mut sum = Sum {
            rows: FixedBitSet::with_capacity(rows.len()),
            odd: FixedBitSet::with_capacity(partial.len()),
            is_limit_odd: limit(row, is_upper) % 2 == 1,
            slack: slack(row, amounts, is_upper).max(0.0),
            size: 1,
        };
        sum.rows.insert(index);
        for &Occurrence { option, .. } in row.terms.iter().filter(|it| it.weight() % 2 == 1) {
            places[option as usize].into_iter().for_each(|place| sum.odd.toggle(place));
            sum.is_limit_odd ^= amounts[option as usize] > 0.5;
        }
        sum
    };
    let mut sums = rows.iter().enumerate().map(single).collect_vec();
    let slacks = sums.iter().map(|sum| sum.slack).collect_vec();
    let words = (rows.len() + partial.len()) as Work / 64 + 20;
    let mut found = Vec::new();
    let mut look_at = |sum: &Sum| {
        let mut slack = sum.slack;
        let is_deep = |place: usize| {
            slack += doubt(partial[place]);
            slack < MOST_SLACK
        };
        if sum.is_limit_odd && sum.slack < MOST_SLACK && sum.odd.ones().all(is_deep) {
            found.push(sum.rows.ones().collect_vec());
        }
    };
    sums.iter().for_each(&mut look_at);
    for place in 0..partial.len() {
        *work += 2 * sums.len() as Work;
        let pivots = sums.iter().enumerate().filter(|(_, sum)| sum.odd[place]);
        let burden = |sum: &Sum| sum.size as f32 + ROWS_PER_SLACK * sum.slack;
        let Some((pivot, _)) = pivots.min_by(|a, b| burden(a.1).total_cmp(&burden(b.1))) else {
            continue;
        };
        let pivot = sums.swap_remove(pivot);
        for sum in sums.iter_mut().filter(|sum| sum.odd[place]) {
            sum.rows.symmetric_difference_with(&pivot.rows);
            sum.odd.symmetric_difference_with(&pivot.odd);
            sum.is_limit_odd ^= pivot.is_limit_odd;
            sum.size = sum.rows.count_ones(..);
            sum.slack = sum.rows.ones().map(|row| slacks[row]).sum();
            *work += 4 * words;
            if sum.size <= MOST_SUMMED {
                look_at(sum);
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    let halved = found.iter().map(|sum| halve(sum.iter().map(|&row| rows[row]), amounts, is_upper));
    let depth = |cut: &Row| -slack(cut, amounts, is_upper) / (cut.terms.len() as f32).sqrt();
    let mut cuts = halved.map(|cut| (depth(&cut), cut)).collect_vec();
    *work += cuts.iter().map(|cut| 40 * cut.1.terms.len() as Work).sum::<Work>();
    cuts.retain(|(_, cut)| !cut.terms.is_empty() && -slack(cut, amounts, is_upper) > TOLERANCE);
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Cuts that overlap mostly say the same.
    let mut uses = vec![0; amounts.len()];
    let is_new = |cut: &Row| {
        let options = || cut.terms.iter().map(|term| term.option);
        let own = || options().filter(|&option| places[option as usize].is_some());
        let is_new = own().map(|option| uses[option as usize]).sum::<usize>()
            <= MOST_OVERLAP * own().count();
        own().for_each(|option| uses[option as usize] += usize::from(is_new));
        is_new
    };
    cuts.into_iter().map(|(_, cut)| cut).filter(is_new).collect()
}

fn limit(row: &Row, is_upper: bool) -> u32 {
    if is_upper { row.bounds.hi } else { row.bounds.lo }
}

fn slack(row: &Row, amounts: &[f32], is_upper: bool) -> f32 {
    (limit(row, is_upper) as f32 - row.activity(amounts)) * if is_upper { 1.0 } else { -1.0 }
}

/// Half the sum of the rows. An odd weight is rounded to the safe
/// side; or, if it is mostly taken, to the other, for which the limit gives way by one.
fn halve<'r>(rows: impl Iterator<Item = &'r Row> + Clone, amounts: &[f32], is_upper: bool) -> Row {
    let mut total: i64 = rows.clone().map(|row| i64::from(limit(row, is_upper))).sum();
    let all = rows.flat_map(|row| &row.terms).sorted_unstable().collect_vec();
    let mut terms = Vec::new();
    for same in all.chunk_by(|a, b| a.option == b.option) {
        let (option, weight) = (same[0].option, same.iter().map(|it| it.weight()).sum::<u32>());
        let gives_way = weight % 2 == 1 && amounts[option as usize] > 0.5;
        total += i64::from(gives_way) * if is_upper { 1 } else { -1 };
        let half = (weight + u32::from(gives_way == is_upper)) / 2;
        terms.extend((half > 0).then(|| Occurrence::weighted(option, half)));
    }
    let half = |total: i64| (total / 2).clamp(0, Bounds::UNLIMITED.into()) as u32;
    let bounds = match is_upper {
        true => Bounds { lo: 0, hi: half(total) },
        false => Bounds { lo: half(total + 1), hi: Bounds::UNLIMITED },
    };
    Row::cut(bounds, terms)
}
