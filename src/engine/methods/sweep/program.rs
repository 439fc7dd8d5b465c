//! Lays out a state's key, and works out what deciding each option does to it.
//!
//! A key has a bit for each later option that an earlier one may bar, a field for each counted
//! item that is open, and the frontier of each connection. Bits are reused once their option or
//! item is past.

use std::ops::Range;
use std::slice::Iter;

use itertools::Itertools;

use super::connections::{self, Changes};
use super::key::{Allocator, Field};
use super::roles::{Role, clashes, roles, unary_counters};
use super::step::{Count, Masks, Move, Step};
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Lists, Matrix, OptionId};

/// If one option costs more than this, totals are kept in the key, where only those that occur
/// take room.
const MOST_RISE: Cost = 256;

/// Where the states keep their costs apart.
#[derive(Clone, Copy, Debug)]
pub(super) enum Totals {
    Ignored,
    AsDegree,
    /// In the first field of the key, as what they have more than the least.
    InKey {
        least: Cost,
        most: Cost,
    },
}

impl Totals {
    pub fn of(costs: &[Cost]) -> Self {
        let sum = |sign: Cost| costs.iter().filter(|cost| cost.signum() == sign).sum();
        match costs.iter().map(|cost| cost.abs()).max() {
            None | Some(0) => Self::Ignored,
            Some(..=MOST_RISE) => Self::AsDegree,
            Some(_) => Self::InKey { least: sum(-1), most: sum(1) },
        }
    }

    fn width(least: Cost, most: Cost) -> u32 {
        (most - least).ilog2() + 1
    }

    /// The total of a value in the last layer.
    pub fn read(self, key: &[u64], degree: i64) -> Cost {
        match self {
            Self::Ignored => 0,
            Self::AsDegree => degree.into(),
            Self::InKey { least, most } => {
                least + Cost::from(key[0] & u64::MAX >> (64 - Self::width(least, most)))
            }
        }
    }
}

/// The moves for one option, while they are put together.
#[derive(Default)]
struct Choice {
    take: Move,
    leave: Move,
    /// For each unary counter: its word, and masks for each value at which the option fits.
    cases: Vec<(usize, Vec<Masks>)>,
    is_forced: bool,
}

/// Yields each option's step as it is needed, since all of them together can outweigh the table.
pub(super) struct Program<'a> {
    matrix: &'a Matrix,
    costs: &'a [Cost],
    order: Iter<'a, OptionId>,
    totals: Totals,
    total: Option<Field>,
    roles: Vec<Role>,
    clashes: Lists<OptionId>,
    decided: Vec<bool>,
    /// By option: its bit, from the first decision that may bar it to its own.
    bars: Vec<Option<Field>>,
    /// By item: the weight of all its options, and of the undecided ones.
    item_totals: &'a [u32],
    left: Vec<u32>,
    fields: Vec<Option<Field>>,
    is_unary: Vec<bool>,
    /// By item: the most that its decided options can have added.
    reached: Vec<u32>,
    /// By counted item that is held once: its options that have been given a bar.
    barred: Vec<Vec<OptionId>>,
    connections: std::vec::IntoIter<Changes>,
    allocator: Allocator,
    degrees: Range<i64>,
}

impl<'a> Program<'a> {
    /// `order` has every option of the matrix, which has enough options for each lower bound.
    pub fn new(subproblem: &'a Subproblem, order: &'a [OptionId], totals: Totals) -> Self {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let roles = roles(subproblem, !matches!(totals, Totals::AsDegree));
        let mut allocator = Allocator::default();
        let total = match totals {
            Totals::InKey { least, most } => Some(allocator.allocate(Totals::width(least, most))),
            _ => None,
        };
        Self {
            matrix,
            costs: &subproblem.costs,
            order: order.iter(),
            totals,
            total,
            clashes: clashes(matrix, occurrences, &roles),
            is_unary: unary_counters(matrix, &roles),
            reached: vec![0; matrix.items.len()],
            roles,
            decided: vec![false; matrix.option_count()],
            bars: vec![None; matrix.option_count()],
            item_totals: subproblem.totals(),
            left: subproblem.totals().to_vec(),
            fields: vec![None; matrix.items.len()],
            barred: vec![Vec::new(); matrix.items.len()],
            connections: connections::schedule(matrix, order, &mut allocator).into_iter(),
            allocator,
            degrees: i64::MIN..i64::MAX,
        }
    }

    /// About what it and its subproblem hold.
    pub fn bytes(&self) -> usize {
        set_up_bytes(self.matrix, self.clashes.values().len())
    }

    fn decide(&mut self, option: OptionId) -> Step {
        let mut choice = Choice::default();
        choice.take.taken.push(option);
        self.bar_clashes(option, &mut choice.take);
        for entry in &self.matrix.options[option] {
            self.count(entry.item, entry.weight(), &mut choice);
        }
        let Choice { mut take, mut leave, cases, is_forced } = choice;
        self.charge(option, &mut take, &mut leave);
        let Changes { if_taken, departures, continues } =
            self.connections.next().unwrap_or_default();
        take.changes = [&if_taken[..], &departures].concat();
        leave.changes = departures;
        // What is past is cleared either way, and free for the next step.
        for (word, masks) in take.masks.iter_mut().enumerate() {
            self.allocator.release(word, masks.clear);
            masks.set &= !masks.clear;
            leave.word(word).clear = masks.clear;
        }
        let mut moves = vec![take];
        for (word, cases) in cases {
            let pairs = moves.iter().cartesian_product(&cases);
            moves = pairs.map(|(take, &case)| take.in_case(word, case)).collect();
        }
        if !is_forced {
            moves.insert(0, leave);
        }
        let (bits, degrees) = (self.allocator.bits, self.degrees.clone());
        let mut step = Step { bits, moves, degrees, continues };
        step.lengthen(step.words());
        step
    }

    fn charge(&self, option: OptionId, take: &mut Move, leave: &mut Move) {
        let cost = self.costs.get(option as usize).map_or(0, |&cost| cost as i64);
        match (self.totals, self.total) {
            (Totals::AsDegree, _) => take.rise = cost,
            (_, Some(field)) => {
                let (times, most) = (cost.unsigned_abs(), u64::MAX);
                let paying = if cost > 0 { take } else { leave };
                paying.counts.push(Count { field, times, least: 0, hi: most, most });
            }
            _ => take.cost = cost,
        }
    }

    fn bar_clashes(&mut self, option: OptionId, take: &mut Move) {
        self.decided[option as usize] = true;
        if let Some(bar) = self.bars[option as usize].take() {
            take.word(bar.word).forbid |= bar.mask();
            take.word(bar.word).clear |= bar.mask();
        }
        let is_single = |item: ItemId| {
            self.matrix.bounds(item).hi == 1 && self.roles[item as usize] != Role::Clique
        };
        for &other in self.clashes[option].iter().filter(|&&other| !self.decided[other as usize]) {
            let bar = *self.bars[other as usize].get_or_insert_with(|| {
                let items = self.matrix.options[other].iter().map(|entry| entry.item);
                for item in items.filter(|&item| is_single(item)) {
                    self.barred[item as usize].push(other);
                }
                self.allocator.allocate(1)
            });
            take.word(bar.word).set |= bar.mask();
        }
    }

    fn count(&mut self, item: ItemId, times: u32, choice: &mut Choice) {
        let Choice { take, leave, cases, is_forced } = choice;
        let (Bounds { lo, hi }, item) = (self.matrix.bounds(item), item as usize);
        // An item that needs all its options is not counted, so that links can share their steps.
        if lo == self.item_totals[item] && lo <= hi && !self.matrix.connections.is_empty() {
            *is_forced = true;
            return;
        }
        self.left[item] -= times;
        let least = lo.saturating_sub(self.left[item]);
        let most = match self.roles[item] {
            Role::Idle | Role::Clique => return,
            Role::Degree => {
                (take.rise, self.degrees) = (times.into(), least.into()..i64::from(hi) + 1);
                return;
            }
            Role::Counter { most } => most,
        };
        let width = if self.is_unary[item] { most } else { most.ilog2() + 1 };
        let field = *self.fields[item].get_or_insert_with(|| self.allocator.allocate(width));
        let when = |condition: bool| if condition { field.mask() } else { 0 };
        take.word(field.word).clear |= when(self.left[item] == 0);
        if self.is_unary[item] {
            let unary = |value: u32| ((1 << value.min(most)) - 1) << field.shift;
            let case = |value: u32| Masks {
                require: unary(value),
                forbid: field.mask() & !unary(value),
                clear: 0,
                set: unary(value + times),
            };
            let reached = self.reached[item];
            let values = (0..=reached).filter(|value| (least..=hi).contains(&(value + times)));
            cases.push((field.word, values.map(case).collect()));
            leave.word(field.word).require |= unary(least);
            *is_forced |= least > reached;
            self.reached[item] = most.min(reached + times);
            return;
        } else if most > 1 {
            let [times, least, hi, most] = [times, least, hi, most].map(u64::from);
            take.counts.push(Count { field, times, least, hi, most });
            leave.counts.push(Count { field, times: 0, least, hi, most });
            return;
        }
        take.word(field.word).set |= field.mask();
        take.word(field.word).forbid |= when(hi == 1);
        leave.word(field.word).require |= when(least == 1);
        // Barring what the field forbids anyway lets more states merge.
        self.barred[item].retain(|&option| self.bars[option as usize].is_some());
        for bar in self.barred[item].iter().filter_map(|&option| self.bars[option as usize]) {
            take.word(bar.word).set |= bar.mask();
        }
    }
}

impl Iterator for Program<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        self.order.next().map(|&option| self.decide(option))
    }
}

/// About what a sweep of the matrix needs beside its table, with so many pairs of options that clash.
pub(super) fn set_up_bytes(matrix: &Matrix, pairs: usize) -> usize {
    let others =
        20 * matrix.options.values().len() + 64 * (matrix.option_count() + matrix.items.len());
    pairs.saturating_mul(8).saturating_add(others)
}
