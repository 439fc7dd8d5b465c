//! A step of a sweep: the moves that lead from a state to the next layer's.
//!
//! Options that exclude each other are decided in one step, which spares the layers between them.
//! So are the links at one vertex of a loop or a path.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::frontier::Change;
use super::key::Field;
use crate::matrix::OptionId;

pub(super) const MOST_MOVES: usize = 128;

/// What a move does to a field of more than one bit.
#[derive(Clone, Copy, Debug, Hash)]
pub(super) struct Count {
    pub field: Field,
    /// What it adds.
    pub times: u64,
    /// With less than this after the move, the lower bound is out of reach.
    pub least: u64,
    pub hi: u64,
    /// Counts past this are all alike.
    pub most: u64,
}

impl Count {
    #[inline(always)]
    fn after(&self, key: &[u64]) -> u64 {
        ((key[self.field.word] & self.field.mask()) >> self.field.shift) + self.times
    }
}

/// One word's share of a move.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub(super) struct Masks {
    /// The move needs these clear,
    pub forbid: u64,
    /// and these set.
    pub require: u64,
    /// It clears these,
    pub clear: u64,
    /// and then sets these.
    pub set: u64,
}

impl Masks {
    #[inline(always)]
    pub fn allow(all: &[Self], key: &[u64]) -> bool {
        let broken = |(word, masks): (&u64, &Self)| word & masks.forbid | !word & masks.require;
        key.iter().zip(all).map(broken).fold(0, |all, bits| all | bits) == 0
    }

    #[inline(always)]
    pub fn apply(all: &[Self], key: &mut [u64]) {
        key.iter_mut().zip(all).for_each(|(word, masks)| *word = *word & !masks.clear | masks.set);
    }

    /// `None` if no key allows `next` after this.
    fn then(self, next: Self) -> Option<Self> {
        let (known, zeros) = (self.set | self.clear, self.clear & !self.set);
        let both = Self {
            forbid: self.forbid | next.forbid & !known,
            require: self.require | next.require & !known,
            clear: self.clear | next.clear,
            set: self.set & !next.clear | next.set,
        };
        let contradictions = next.forbid & self.set | next.require & zeros;
        (contradictions | both.forbid & both.require == 0).then_some(both)
    }
}

/// Takes some of a step's options, and leaves the others.
#[derive(Clone, Default)]
pub(super) struct Move {
    pub taken: Vec<OptionId>,
    pub masks: Vec<Masks>,
    pub counts: Vec<Count>,
    /// What it adds to the degree.
    pub rise: i64,
    pub cost: i64,
    /// What it does to the connections, whose bits the masks and the counts leave alone.
    pub changes: Vec<Arc<Change>>,
}

/// A checkpoint's table goes with the hash of its steps, so what a step lacks adds nothing to it.
impl Hash for Move {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.taken, &self.masks, &self.counts, self.rise, self.cost).hash(hasher);
        Hash::hash_slice(&self.changes, hasher);
    }
}

impl Move {
    pub fn word(&mut self, word: usize) -> &mut Masks {
        self.masks.resize(self.masks.len().max(word + 1), Masks::default());
        &mut self.masks[word]
    }

    /// The same move for the keys that also meet some masks of one word, and with their effect.
    pub fn in_case(&self, word: usize, case: Masks) -> Self {
        let mut narrower = self.clone();
        let masks = narrower.word(word);
        masks.forbid |= case.forbid;
        masks.require |= case.require;
        masks.set |= case.set & !masks.clear;
        narrower
    }

    #[inline(always)]
    pub fn allows(&self, key: &[u64]) -> bool {
        let fits = |count: &Count| (count.least..=count.hi).contains(&count.after(key));
        self.counts
            .iter()
            .fold(Masks::allow(&self.masks, key), |allows, count| allows & fits(count))
    }

    #[inline(always)]
    pub fn follow(&self, key: &mut [u64]) {
        for count in &self.counts {
            let (after, field) = (count.after(key).min(count.most), count.field);
            key[field.word] = key[field.word] & !field.mask() | after << field.shift;
        }
        Masks::apply(&self.masks, key);
    }

    /// Both in one, for moves without counts. `None` if no key allows that.
    fn then(&self, next: &Self) -> Option<Self> {
        let masks = self.masks.iter().zip(&next.masks).map(|(masks, &next)| masks.then(next));
        Some(Self {
            masks: masks.collect::<Option<_>>()?,
            taken: [&self.taken[..], &next.taken].concat(),
            changes: [&self.changes[..], &next.changes].concat(),
            counts: Vec::new(),
            rise: self.rise + next.rise,
            cost: self.cost + next.cost,
        })
    }
}

#[derive(Clone)]
pub(super) struct Step {
    /// No key so far has had a bit past so many.
    pub bits: u32,
    pub moves: Vec<Move>,
    /// The degrees that can still lead to a solution after the step.
    pub degrees: Range<i64>,
    /// Whether the next step is about the same vertex of a loop or a path.
    pub continues: bool,
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.bits, &self.moves, &self.degrees).hash(hasher);
    }
}

impl Step {
    pub fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1) as usize
    }

    /// About what it holds, on any machine.
    pub fn bytes(&self) -> usize {
        self.moves.len() * (200 + size_of::<Masks>() * self.words())
    }

    pub fn lengthen(&mut self, words: usize) {
        self.moves.iter_mut().for_each(|each| each.masks.resize(words, Masks::default()));
    }

    /// The bits of a key that it may change, and those of `others`.
    pub fn touched(&self, others: &[u64]) -> Vec<u64> {
        let mut touched = others.to_vec();
        touched.resize(self.words(), 0);
        for each in &self.moves {
            touched.iter_mut().zip(&each.masks).for_each(|(word, it)| *word |= it.clear | it.set);
            each.counts.iter().for_each(|count| touched[count.field.word] |= count.field.mask());
            each.changes.iter().for_each(|change| change.touch(&mut touched));
        }
        touched
    }

    pub fn degrees_after(&self, before: &Range<i64>) -> Range<i64> {
        let rises = || self.moves.iter().map(|each| each.rise);
        let start = self.degrees.start.max(before.start + rises().min().unwrap_or(0));
        start..self.degrees.end.min(before.end + rises().max().unwrap_or(0))
    }

    /// Takes in the next step, if that saves work and this has fewer than `most_moves`.
    pub fn absorb(&mut self, next: &Self, most_moves: usize) -> bool {
        self.lengthen(next.words());
        let pairs = || self.moves.iter().cartesian_product(&next.moves);
        let has_counts = self.moves.iter().chain(&next.moves).any(|each| !each.counts.is_empty());
        let takes_two = |(own, then): (&Move, &Move)| {
            !own.taken.is_empty() && !then.taken.is_empty() && own.then(then).is_some()
        };
        // Where options can go together, the moves multiply.
        let may_multiply = self.continues || self.moves.len() == 1;
        if self.moves.len() >= most_moves || has_counts || (!may_multiply && pairs().any(takes_two))
        {
            return false;
        }
        let moves: Vec<Move> = pairs().filter_map(|(own, then)| own.then(then)).collect();
        if moves.len() > MOST_MOVES {
            return false;
        }
        *self = Self { moves, degrees: next.degrees.clone(), ..*next };
        true
    }
}
