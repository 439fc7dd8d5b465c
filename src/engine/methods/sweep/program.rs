//! Lays out a state's key, and works out what deciding each option does to it.
//!
//! A key has a bit for each later option that an earlier one may bar, and a field for each
//! counted item that is open. Bits are reused once their option or item is past.

use std::ops::Range;
use std::slice::Iter;

use super::step::{Count, Field, Move, Step};
use crate::engine::model::partial::Partial;
use crate::engine::model::shape::Occurrences;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Lists, Matrix, OptionId};

/// A larger amount is counted in the key, where only the values that occur take room.
const MOST_DEGREES: u32 = 1000;
/// Likewise for totals, if one option adds more than this.
const MOST_RISE: Cost = 256;
/// Bars let more states merge, but a larger clique is one bit, which keeps the keys short.
const LARGEST_BARRING: u32 = 8;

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

    /// The total of a value in the last layer.
    pub fn read(self, key: &[u64], degree: i64) -> Cost {
        match self {
            Self::Ignored => 0,
            Self::AsDegree => degree.into(),
            Self::InKey { least, .. } => least + Cost::from(key[0]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It has no bound that the sweep must watch.
    Idle,
    /// A 0..=1 item: its holders bar one another.
    Clique,
    /// A field of the key counts its holders up to `most`.
    Counter { most: u32 },
    /// The largest amount: each state has a value for each count of it, like a polynomial.
    Degree,
}

/// The roles where the degree is free for an amount, or is not.
pub(super) fn roles(subproblem: &Subproblem, has_degree: bool) -> Vec<Role> {
    let (matrix, supply) = (&*subproblem.matrix, subproblem.totals());
    let role = |(&Bounds { lo, hi }, &supply): (&Bounds, &u32)| match (lo, hi) {
        (0, 0) => Role::Idle,
        (0, 1) if supply <= LARGEST_BARRING => Role::Clique,
        (0, _) if hi >= supply => Role::Idle,
        _ if hi >= supply => Role::Counter { most: lo },
        _ => Role::Counter { most: hi },
    };
    let mut roles: Vec<Role> = matrix.items.iter().zip(supply).map(role).collect();
    for entry in matrix.options.values().iter().filter(|entry| entry.tint() != 0) {
        if matrix.bounds(entry.item) == Bounds::SECONDARY {
            roles[entry.item as usize] = Role::Clique;
        }
    }
    let spans_most = |item: ItemId| {
        has_degree
            && supply[item as usize] as usize * 2 >= matrix.option_count()
            && (2..=MOST_DEGREES).contains(&matrix.bounds(item).hi)
    };
    let amounts =
        matrix.item_ids().filter(|&item| spans_most(item) && roles[item as usize] != Role::Idle);
    if let Some(item) = amounts.max_by_key(|&it| (supply[it as usize], matrix.bounds(it).hi)) {
        roles[item as usize] = Role::Degree;
    }
    roles
}

/// For each usable option, the usable options that it clashes with in a clique.
pub(super) fn rivals(
    matrix: &Matrix,
    occurrences: &Occurrences,
    roles: &[Role],
) -> Lists<OptionId> {
    let empty = Partial::new(matrix);
    let usable: Vec<bool> = matrix.option_ids().map(|option| empty.fits(option)).collect();
    let mut seen_by = vec![OptionId::MAX; usable.len()];
    let mut rivals = Lists::default();
    for option in matrix.option_ids() {
        seen_by[option as usize] = option;
        let cliques = matrix.options[option]
            .iter()
            .filter(|e| usable[option as usize] && roles[e.item as usize] == Role::Clique);
        let clashing = cliques.flat_map(|entry| {
            occurrences[entry.item].iter().filter(|it| entry.tint() == 0 || it.mark != entry.mark)
        });
        let is_new = |&rival: &OptionId| {
            usable[rival as usize]
                && std::mem::replace(&mut seen_by[rival as usize], option) != option
        };
        rivals.push(clashing.map(|holder| holder.option).filter(is_new));
    }
    rivals
}

/// The bits of the key that are in use.
#[derive(Default)]
struct Allocator {
    words: Vec<u64>,
    /// None past so many has ever been.
    bits: u32,
}

impl Allocator {
    fn allocate(&mut self, width: u32) -> Field {
        let in_word = |(word, &used): (usize, &u64)| {
            let shifts = used.trailing_ones()..=64 - width;
            shifts.map(|shift| Field { word, shift, width }).find(|field| used & field.mask() == 0)
        };
        let field = self.words.iter().enumerate().find_map(in_word).unwrap_or_else(|| {
            self.words.push(0);
            Field { word: self.words.len() - 1, shift: 0, width }
        });
        self.words[field.word] |= field.mask();
        self.bits = self.bits.max(64 * field.word as u32 + field.shift + width);
        field
    }
}

/// Yields each option's step as it is needed, since all of them together can outweigh the table.
pub(super) struct Program<'a> {
    matrix: &'a Matrix,
    costs: &'a [Cost],
    order: Iter<'a, OptionId>,
    totals: Totals,
    total: Option<Field>,
    roles: Vec<Role>,
    rivals: Lists<OptionId>,
    decided: Vec<bool>,
    /// By option: its bit, from its first rival's turn to its own.
    bars: Vec<Option<Field>>,
    /// By item: the weight of its options still to decide.
    left: Vec<u32>,
    fields: Vec<Option<Field>>,
    /// By counted item that is held once: its holders that have been given a bar.
    barred: Vec<Vec<OptionId>>,
    allocator: Allocator,
    degrees: Range<i64>,
}

impl<'a> Program<'a> {
    /// `order` has every option of the matrix, which has enough holders for each lower bound.
    pub fn new(subproblem: &'a Subproblem, order: &'a [OptionId], totals: Totals) -> Self {
        let (matrix, occurrences) = (&*subproblem.matrix, subproblem.occurrences());
        let roles = roles(subproblem, !matches!(totals, Totals::AsDegree));
        let mut allocator = Allocator::default();
        let total = match totals {
            Totals::InKey { least, most } => Some(allocator.allocate((most - least).ilog2() + 1)),
            _ => None,
        };
        Self {
            matrix,
            costs: &subproblem.costs,
            order: order.iter(),
            totals,
            total,
            rivals: rivals(matrix, occurrences, &roles),
            roles,
            decided: vec![false; matrix.option_count()],
            bars: vec![None; matrix.option_count()],
            left: subproblem.totals().to_vec(),
            fields: vec![None; matrix.items.len()],
            barred: vec![Vec::new(); matrix.items.len()],
            allocator,
            degrees: i64::MIN..i64::MAX,
        }
    }

    /// About what it and its subproblem hold.
    pub fn bytes(&self) -> usize {
        set_up_bytes(self.matrix, self.rivals.values().len())
    }

    fn decide(&mut self, option: OptionId) -> Step {
        let mut take = Move { taken: Some(option), ..Move::default() };
        let mut leave = Move::default();
        self.bar_rivals(option, &mut take);
        for entry in &self.matrix.options[option] {
            self.count(entry.item, entry.weight(), &mut take, &mut leave);
        }
        self.charge(option, &mut take, &mut leave);
        // What is past is cleared either way, and free for the next step.
        for (word, masks) in take.masks.iter_mut().enumerate() {
            self.allocator.words[word] &= !masks.clear;
            masks.set &= !masks.clear;
            leave.word(word).clear = masks.clear;
        }
        let (bits, degrees) = (self.allocator.bits, self.degrees.clone());
        let mut step = Step { bits, moves: vec![leave, take], degrees };
        step.lengthen(step.words());
        step
    }

    fn charge(&self, option: OptionId, take: &mut Move, leave: &mut Move) {
        let cost = self.costs.get(option as usize).map_or(0, |&cost| cost as i64);
        match (self.totals, self.total) {
            (Totals::AsDegree, _) => take.rise = cost,
            (_, Some(field)) => {
                let (times, most) = (cost.unsigned_abs(), u64::MAX);
                let dearer = if cost > 0 { take } else { leave };
                dearer.counts.push(Count { field, times, least: 0, hi: most, most });
            }
            _ => take.cost = cost,
        }
    }

    fn bar_rivals(&mut self, option: OptionId, take: &mut Move) {
        self.decided[option as usize] = true;
        if let Some(bar) = self.bars[option as usize].take() {
            take.word(bar.word).forbid |= bar.mask();
            take.word(bar.word).clear |= bar.mask();
        }
        let is_single = |item: ItemId| {
            self.matrix.bounds(item).hi == 1 && self.roles[item as usize] != Role::Clique
        };
        for &rival in self.rivals[option].iter().filter(|&&rival| !self.decided[rival as usize]) {
            let bar = *self.bars[rival as usize].get_or_insert_with(|| {
                let items = self.matrix.options[rival].iter().map(|entry| entry.item);
                for item in items.filter(|&item| is_single(item)) {
                    self.barred[item as usize].push(rival);
                }
                self.allocator.allocate(1)
            });
            take.word(bar.word).set |= bar.mask();
        }
    }

    fn count(&mut self, item: ItemId, times: u32, take: &mut Move, leave: &mut Move) {
        let (Bounds { lo, hi }, item) = (self.matrix.bounds(item), item as usize);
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
        let field =
            *self.fields[item].get_or_insert_with(|| self.allocator.allocate(most.ilog2() + 1));
        let when = |condition: bool| if condition { field.mask() } else { 0 };
        take.word(field.word).clear |= when(self.left[item] == 0);
        if most > 1 {
            let [times, least, hi, most] = [times, least, hi, most].map(u64::from);
            take.counts.push(Count { field, times, least, hi, most });
            leave.counts.push(Count { field, times: 0, least, hi, most });
            return;
        }
        take.word(field.word).set |= field.mask();
        take.word(field.word).forbid |= when(hi == 1);
        leave.word(field.word).require |= when(least == 1);
        // Barring what the field forbids anyway lets more states merge.
        self.barred[item].retain(|&holder| self.bars[holder as usize].is_some());
        for bar in self.barred[item].iter().filter_map(|&holder| self.bars[holder as usize]) {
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

/// About what a sweep of the matrix needs beside its table, with so many pairs of rivals.
pub(super) fn set_up_bytes(matrix: &Matrix, pairs: usize) -> usize {
    8 * pairs
        + 20 * matrix.options.values().len()
        + 64 * (matrix.option_count() + matrix.items.len())
}
