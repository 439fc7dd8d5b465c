//! Lays out a state's key, and works out what deciding each option does to it.
//!
//! A key has a bit for each later option that an earlier one may bar, and a field for each
//! counted item that is open. Bits are reused once their option or item is past.

use super::step::{Count, Field, Masks, Move, Step};
use crate::engine::partial::Partial;
use crate::engine::shape::Holders;
use crate::matrix::{Bounds, Entry, Lists, Matrix, OptionId};

/// A larger amount is counted in the key, where only the values that occur take room.
const MOST_DEGREES: u32 = 1000;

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

pub(super) fn roles(matrix: &Matrix, holders: &Holders) -> Vec<Role> {
    let role = |(&Bounds { lo, hi }, holders): (&Bounds, &[_])| match (lo, hi) {
        (0, 0) => Role::Idle,
        (0, 1) => Role::Clique,
        (0, _) if hi as usize >= holders.len() => Role::Idle,
        _ if hi as usize >= holders.len() => Role::Counter { most: lo },
        _ => Role::Counter { most: hi },
    };
    let mut roles: Vec<Role> = matrix.items.iter().zip(holders.iter()).map(role).collect();
    let spans_most = |item| {
        holders[item].len() * 2 >= matrix.option_count()
            && (2..=MOST_DEGREES).contains(&matrix.bounds(item).hi)
    };
    let amounts =
        matrix.item_ids().filter(|&item| spans_most(item) && roles[item as usize] != Role::Idle);
    if let Some(item) = amounts.max_by_key(|&item| (holders[item].len(), matrix.bounds(item).hi)) {
        roles[item as usize] = Role::Degree;
    }
    roles
}

/// For each usable option, the usable options that it clashes with in a clique.
pub(super) fn rivals(matrix: &Matrix, holders: &Holders, roles: &[Role]) -> Lists<OptionId> {
    let empty = Partial::new(matrix);
    let usable: Vec<bool> = matrix.option_ids().map(|option| empty.fits(option)).collect();
    let mut seen_by = vec![OptionId::MAX; usable.len()];
    let mut rivals = Lists::default();
    for option in matrix.option_ids() {
        seen_by[option as usize] = option;
        let cliques = matrix.options[option]
            .iter()
            .filter(|e| usable[option as usize] && roles[e.item as usize] == Role::Clique);
        let clashing = cliques.flat_map(|&Entry { item, tint }| {
            holders[item].iter().filter(move |h| tint == 0 || h.1 != tint)
        });
        let is_new = |&rival: &OptionId| {
            usable[rival as usize]
                && std::mem::replace(&mut seen_by[rival as usize], option) != option
        };
        rivals.push(clashing.map(|holder| holder.0).filter(is_new));
    }
    rivals
}

pub(super) struct Program {
    /// The length of a key.
    pub words: usize,
    pub steps: Vec<Step>,
}

/// The bits of the key that are in use.
#[derive(Default)]
struct Allocator(Vec<u64>);

impl Allocator {
    fn allocate(&mut self, width: u32) -> Field {
        let in_word = |word: usize| (0..=64 - width).map(move |shift| Field { word, shift, width });
        let mut fields =
            (0..self.0.len()).filter(|&word| self.0[word] != u64::MAX).flat_map(in_word);
        let field =
            fields.find(|field| self.0[field.word] & field.mask() == 0).unwrap_or_else(|| {
                self.0.push(0);
                Field { word: self.0.len() - 1, shift: 0, width }
            });
        self.0[field.word] |= field.mask();
        field
    }
}

impl Program {
    /// `order` has every option of the matrix, which has enough holders for each lower bound.
    pub fn new(matrix: &Matrix, order: &[OptionId]) -> Self {
        let holders = matrix.holders();
        let roles = roles(matrix, &holders);
        let rivals = rivals(matrix, &holders, &roles);
        let mut left: Vec<u32> = holders.iter().map(|holders| holders.len() as u32).collect();
        let mut decided = vec![false; matrix.option_count()];
        let mut bars: Vec<Option<Field>> = vec![None; matrix.option_count()];
        let mut fields: Vec<Option<Field>> = vec![None; matrix.items.len()];
        let mut allocator = Allocator::default();
        let mut degrees = 0..=0;
        let mut steps = Vec::with_capacity(order.len());
        for (last, &option) in order.iter().enumerate() {
            let (mut take, mut leave) =
                (Move { taken: Some(option), ..Move::default() }, Move::default());
            decided[option as usize] = true;
            if let Some(bar) = bars[option as usize].take() {
                take.masks(bar).forbid |= bar.mask();
                take.masks(bar).clear |= bar.mask();
            }
            for &rival in rivals[option].iter().filter(|&&rival| !decided[rival as usize]) {
                let bar = *bars[rival as usize].get_or_insert_with(|| allocator.allocate(1));
                take.masks(bar).set |= bar.mask();
            }
            for repeats in matrix.options[option].chunk_by(|a, b| a.item == b.item) {
                let (item, times) = (repeats[0].item, repeats.len() as u32);
                let Bounds { lo, hi } = matrix.bounds(item);
                left[item as usize] -= times;
                let least = lo.saturating_sub(left[item as usize]);
                let most = match roles[item as usize] {
                    Role::Idle | Role::Clique => continue,
                    Role::Degree => {
                        (take.rise, degrees) = (times, least..=hi.min(degrees.end() + times));
                        continue;
                    }
                    Role::Counter { most } => most,
                };
                let field = *fields[item as usize]
                    .get_or_insert_with(|| allocator.allocate(most.ilog2() + 1));
                let when = |condition: bool| if condition { field.mask() } else { 0 };
                take.masks(field).clear |= when(left[item as usize] == 0);
                if most > 1 {
                    let [times, least, hi, most] = [times, least, hi, most].map(u64::from);
                    take.counts.push(Count { field, times, least, hi, most });
                    leave.counts.push(Count { field, times: 0, least, hi, most });
                    continue;
                }
                let masks = take.masks(field);
                masks.set |= field.mask();
                masks.forbid |= when(hi == 1);
                leave.masks(field).require |= when(least == 1);
                // Barring what the field forbids anyway lets more states merge.
                for bar in holders[item]
                    .iter()
                    .filter(|_| hi == 1)
                    .filter_map(|holder| bars[holder.0 as usize])
                {
                    take.masks(bar).set |= bar.mask();
                }
            }
            // What is past is cleared either way, and free for the next step.
            leave.masks.resize(take.masks.len(), Masks::default());
            for ((used, take), leave) in
                allocator.0.iter_mut().zip(&mut take.masks).zip(&mut leave.masks)
            {
                (*used, take.set, leave.clear) =
                    (*used & !take.clear, take.set & !take.clear, take.clear);
            }
            steps.push(Step { option, last, moves: vec![leave, take], degrees: degrees.clone() });
        }
        let words = match allocator.0.len() {
            0 => 1,
            3 => 4,
            words => words,
        };
        for each in steps.iter_mut().flat_map(|step| &mut step.moves) {
            each.masks.resize(words, Masks::default());
        }
        steps.dedup_by(|next, step| step.absorb(next));
        Self { words, steps }
    }
}
