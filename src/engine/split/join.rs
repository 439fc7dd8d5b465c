//! Counts the ways to complete a solution of one part with solutions of all the others.
//!
//! The others are listed once, and each shared item gets a bitset of the solutions that hold it.
//! Choosing a solution is then an OR of a few bitsets, and the last part needs only a count of
//! what is left. Alike parts are chosen as a set, and the count is multiplied by their orders.

use num_bigint::BigUint;

use super::family::Family;
use super::parts::Parts;
use crate::engine::cpu::Cpu;
use crate::engine::method::Weigher;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::model::bitset::{count, ones};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::matrix::{Lists, OptionId};
use crate::stop::{Pace, Stop, Stopped};

const WORDS: usize = 16;
const BLOCK_BITS: usize = 64 * WORDS;

/// A block's bitsets for all items stay in the first cache while a batch passes over them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([u64; WORDS]);

pub(crate) struct Join {
    /// For each option of the lead part, its shared items as numbered here.
    lead_items: Lists<u32>,
    /// For each listed solution, likewise. Families begin at whole blocks, padded with empties.
    listed_items: Lists<u32>,
    /// By item as numbered here: whether it must be held.
    is_needed: Vec<bool>,
    /// How many needed items the other parts leave to the lead.
    needed_of_lead: usize,
    /// By block, then by item: the solutions that hold it.
    occurrences: Vec<Block>,
    /// By block: the positions that are solutions.
    all: Vec<Block>,
    /// For each other part, the blocks of its family.
    slots: Vec<std::ops::Range<usize>>,
    orders: BigUint,
    work_per_solution: Work,
}

impl Join {
    /// `None` if the lower bounds of the shared items do not follow from counting.
    pub fn new(
        subproblem: &Subproblem,
        parts: &Parts,
        families: &[Family],
        stop: &Stop,
    ) -> Result<Option<Self>, Stopped> {
        let (matrix, pace) = (&subproblem.matrix, Pace::new(stop));
        let shared: Vec<_> =
            matrix.item_ids().filter(|&item| parts.is_shared[item as usize]).collect();
        let number = |item| shared.binary_search(&item).ok().map(|number| number as u32);
        let is_needed: Vec<bool> = shared.iter().map(|&item| matrix.bounds(item).lo > 0).collect();
        let mut join = Self {
            lead_items: matrix
                .options
                .iter()
                .map(|entries| entries.iter().filter_map(|entry| number(entry.item)))
                .collect(),
            listed_items: Lists::default(),
            needed_of_lead: is_needed.iter().filter(|&&needed| needed).count(),
            is_needed,
            occurrences: Vec::new(),
            all: Vec::new(),
            slots: Vec::new(),
            orders: BigUint::from(1u32),
            work_per_solution: 0,
        };
        for family in families {
            let (first_block, mut needed) = (join.all.len(), None);
            for solution in family.solutions.iter() {
                let position = join.listed_items.len();
                join.listed_items.push(family.shared_items(solution).filter_map(number));
                let held = join.needed_among(&join.listed_items[position as u32]);
                if *needed.get_or_insert(held) != held {
                    return Ok(None);
                }
                join.index(position);
                pace.advance(solution.len())?;
            }
            (join.listed_items.len()..join.all.len() * BLOCK_BITS)
                .for_each(|_| join.listed_items.push([]));
            let needed = needed.unwrap_or(0) * family.members.len();
            let Some(left) = join.needed_of_lead.checked_sub(needed) else { return Ok(None) };
            join.needed_of_lead = left;
            join.slots.extend(family.members.iter().map(|_| first_block..join.all.len()));
            join.orders *= (1..=family.members.len()).product::<BigUint>();
        }
        join.work_per_solution = join.estimate();
        Ok(Some(join))
    }

    fn needed_among(&self, items: &[u32]) -> usize {
        items.iter().filter(|&&item| self.is_needed[item as usize]).count()
    }

    fn index(&mut self, position: usize) {
        let (block, word, bit) =
            (position / BLOCK_BITS, position / 64 % WORDS, 1 << (position % 64));
        self.all.resize(block + 1, Block([0; WORDS]));
        self.occurrences.resize((block + 1) * self.is_needed.len(), Block([0; WORDS]));
        self.all[block].0[word] |= bit;
        for &item in &self.listed_items[position as u32] {
            self.occurrences[block * self.is_needed.len() + item as usize].0[word] |= bit;
        }
    }

    /// What is left of a block once these items are held.
    #[inline(always)]
    fn without(&self, mut alive: Block, block: usize, items: &[u32]) -> Block {
        let occurrences = &self.occurrences[block * self.is_needed.len()..][..self.is_needed.len()];
        for &item in items {
            let held = &occurrences[item as usize].0;
            (0..WORDS).for_each(|word| alive.0[word] &= !held[word]);
        }
        alive
    }

    /// Knuth's estimate again, with a listed solution standing in for the lead's.
    fn estimate(&self) -> Work {
        const PROBES: usize = 16;
        let step = |items: &[u32], blocks: usize| (10 + blocks * (4 + items.len() / 2)) as f64;
        let mut rng = Rng::with_seed(1);
        let mut total = 0.0;
        for _ in 0..PROBES {
            let (mut alive, mut weight, mut alike) = (self.all.clone(), 1.0, 0.0);
            for (turn, blocks) in
                self.slots[..1].iter().chain(&self.slots).take(self.slots.len()).enumerate()
            {
                let positions: Vec<usize> =
                    ones(alive[blocks.clone()].iter().flat_map(|block| block.0)).collect();
                let Some(&position) = rng.choice(&positions) else {
                    break;
                };
                alike = if turn > 1 && self.slots[turn - 2] == *blocks { alike + 1.0 } else { 1.0 };
                weight *= if turn == 0 { 1.0 } else { positions.len() as f64 / alike };
                let items = &self.listed_items[(blocks.start * BLOCK_BITS + position) as u32];
                (0..alive.len())
                    .for_each(|block| alive[block] = self.without(alive[block], block, items));
                total += weight * step(items, alive.len() - blocks.start);
            }
        }
        (total / PROBES as f64).min(1e15) as Work
    }

    /// The listed solutions that suit each of the batch, in all.
    fn count_pairs(&self, batch: &Lists<u32>, sink: &mut Sink) -> Result<u128, Stopped> {
        let mut times = vec![0; self.is_needed.len()];
        batch.values().iter().for_each(|&item| times[item as usize] += 1);
        let is_common = |item: &u32| times[*item as usize] == batch.len();
        let common: Vec<u32> = (0..times.len() as u32).filter(is_common).collect();
        let own: Lists<u32> = batch
            .iter()
            .map(|items| items.iter().copied().filter(|item| !is_common(item)))
            .collect();
        let mut total = 0;
        for (block, &all) in self.all.iter().enumerate().filter(|_| batch.len() > 0) {
            total += Cpu::chosen().run(
                #[inline(always)]
                || {
                    let (alive, mut total) = (self.without(all, block, &common), 0);
                    if alive.0 != [0; WORDS] {
                        for items in own.iter() {
                            total += u128::from(count(self.without(alive, block, items).0));
                        }
                    }
                    total
                },
            );
            sink.tick(10 * batch.len() as Work)?;
        }
        Ok(total)
    }

    /// The ways to fill two or more slots from the solutions alive in `levels[0]`.
    fn complete(
        &self,
        slots: &[std::ops::Range<usize>],
        levels: &mut [Vec<Block>],
        sink: &mut Sink,
    ) -> Result<u128, Stopped> {
        let ([blocks, next, ..], [alive, deeper @ ..]) = (slots, levels) else {
            unreachable!("the last slot is counted")
        };
        let mut total = 0;
        for block in blocks.clone() {
            for bit in ones(alive[block].0) {
                // Gone for good, so that alike parts choose in rising order.
                alive[block].0[bit / 64] &= !(1 << (bit % 64));
                let items = &self.listed_items[(block * BLOCK_BITS + bit) as u32];
                let first = block.max(next.start);
                let left = Cpu::chosen().run(
                    #[inline(always)]
                    || {
                        let mut left = 0;
                        for later in first..self.all.len() {
                            deeper[0][later] = self.without(alive[later], later, items);
                            if later < next.end {
                                left += u64::from(count(deeper[0][later].0));
                            }
                        }
                        left
                    },
                );
                sink.steps += 1;
                sink.tick(10 * (1 + self.all.len() - first) as Work)?;
                if slots.len() == 2 {
                    total += u128::from(left);
                } else if left >= slots[1..].iter().take_while(|&slot| slot == next).count() as u64
                {
                    deeper[0][next.start..first].fill(Block([0; WORDS]));
                    total += self.complete(&slots[1..], deeper, sink)?;
                }
            }
        }
        Ok(total)
    }
}

impl Weigher for Join {
    /// The completions of these solutions of the lead part, in all.
    fn weigh(&self, solutions: &Lists<OptionId>, sink: &mut Sink) -> Result<(), Stopped> {
        let mut batch = Lists::default();
        for solution in solutions.iter() {
            let items: Vec<u32> =
                solution.iter().flat_map(|&option| &self.lead_items[option]).copied().collect();
            if self.needed_among(&items) == self.needed_of_lead {
                batch.push(items);
            }
        }
        let mut total = 0;
        if self.slots.len() == 1 {
            total = self.count_pairs(&batch, sink)?;
        } else {
            let mut levels = vec![self.all.clone(); self.slots.len()];
            for items in batch.iter() {
                (0..self.all.len()).for_each(|block| {
                    levels[0][block] = self.without(self.all[block], block, items)
                });
                total += self.complete(&self.slots, &mut levels, sink)?;
            }
        }
        if total > 0 {
            sink.add_at(0, &self.orders * total);
        }
        Ok(())
    }

    fn work_per_solution(&self) -> Work {
        self.work_per_solution
    }

    fn is_symmetric(&self) -> bool {
        true
    }
}
