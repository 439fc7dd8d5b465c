//! Counts or lists the ways to take one option from each lane, many partial solutions at a time.
//!
//! A state is one 16-bit set of live options for each lane still to decide. A level keeps its
//! states lane by lane, so a vector holds the same lane of 16 or 32 states. A step takes each
//! state's lowest option, looks up what that leaves of each later lane, and packs the states with
//! no empty lane into the next level. There is no branch to mispredict. The price is that all
//! states of a level must decide the same lane, so the order of lanes is fixed for the subtree.
//!
//! Lanes are *aligned* if options at the same place of two lanes always clash. A state then also
//! needs as many places as it has lanes (Hall's condition), which spares a quarter of the steps.

use crate::engine::cpu::{Cpu, Simd, Table, Task, slot};
use crate::engine::model::bitset::ones;
use crate::engine::random::Rng;

pub(super) const LANE_WIDTH: usize = 16;
pub(super) const MOST_LANES: usize = 24;

/// A level is expanded once it has this many states: enough to fill the vectors, and few enough
/// that the busy levels stay in the first cache.
const BATCH: usize = 256;
/// A level has fewer than two batches, and a store may write a whole vector past them.
const LAST_START: usize = 2 * BATCH;
const CAPACITY: usize = LAST_START + 32;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([u16; CAPACITY]);

#[derive(Default)]
pub(super) struct Kernel {
    /// The options of each lane.
    full: Vec<u16>,
    is_aligned: bool,
    /// By position, then by lane.
    compatible: Vec<[u16; MOST_LANES]>,
    /// The lanes in use, in the order of their levels.
    order: Vec<usize>,
    /// By level, then by column of the level after the first.
    tables: Vec<Vec<Table>>,
    /// A level's first column is the lane that it decides. When listing, each decided lane moves
    /// to the end and keeps its chosen bit.
    levels: Vec<Vec<Column>>,
    lengths: Vec<usize>,
    most_steps: u64,
    most_listed: Option<usize>,
    steps: u64,
    solutions: u64,
    /// One chosen bit for each level of each solution.
    listed: Vec<u16>,
}

impl Kernel {
    pub fn begin(&mut self, lanes: usize, is_aligned: bool) {
        self.is_aligned = is_aligned;
        self.full.clear();
        self.full.resize(lanes, 0);
        self.compatible.resize(lanes * LANE_WIDTH, [0; MOST_LANES]);
    }

    /// `compatible` has a bit for each position that can be taken with this one.
    #[inline(always)]
    pub fn add_option(&mut self, position: usize, compatible: &[u64]) {
        self.full[position / LANE_WIDTH] |= 1 << (position % LANE_WIDTH);
        for (lanes, word) in self.compatible[position].chunks_exact_mut(4).zip(compatible) {
            lanes.copy_from_slice(&[0, 16, 32, 48].map(|shift| (word >> shift) as u16));
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// The positions of each listed solution.
    pub fn listed(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = usize> + Clone> {
        let lanes = self.order.len();
        (0..self.solutions as usize).map(move |solution| {
            let bits = self.listed[solution * lanes..].iter().zip(&self.order);
            bits.map(|(bit, lane)| lane * LANE_WIDTH + bit.trailing_zeros() as usize)
        })
    }

    /// Sets the lanes that are to give an option each.
    #[inline(always)]
    pub fn select(&mut self, lanes: impl Iterator<Item = usize>) {
        self.order.clear();
        self.order.extend(lanes);
        self.choose_order();
    }

    /// Counts, or with `most_listed` lists. False if that passes a limit.
    #[inline(always)]
    pub fn run(&mut self, cpu: Cpu, most_steps: u64, most_listed: Option<usize>) -> bool {
        (self.most_steps, self.most_listed, self.steps, self.solutions) =
            (most_steps, most_listed, 0, 0);
        self.listed.clear();
        // A count ends with two lanes, and a list with one.
        match self.order[..] {
            [] => self.solutions = 1,
            [lane] if most_listed.is_none() => self.solutions = self.full[lane].count_ones().into(),
            _ => {
                self.prepare_levels();
                return cpu.vectorise(self);
            }
        }
        true
    }

    #[inline(always)]
    fn options(&self, lane: usize) -> impl Iterator<Item = (usize, &[u16; MOST_LANES])> {
        let places = ones([self.full[lane].into()]);
        places.map(move |place| (place, &self.compatible[lane * LANE_WIDTH + place]))
    }

    /// Knuth's estimate of the steps that `run` would take.
    pub fn estimate(&self, probes: u32, rng: &mut Rng) -> f64 {
        let mut steps = 0.0;
        for _ in 0..probes {
            let (mut left, mut weight) = (self.full.clone(), 1.0);
            for (level, &lane) in self.order.iter().enumerate() {
                let count = left[lane].count_ones();
                if self.order[level..].iter().any(|&later| left[later] == 0) {
                    break;
                }
                weight *= f64::from(count);
                steps += weight;
                let chosen = (0..rng.below(count.into()))
                    .fold(left[lane], |options, _| options & (options - 1));
                let compatible =
                    &self.compatible[lane * LANE_WIDTH + chosen.trailing_zeros() as usize];
                left.iter_mut().zip(compatible).for_each(|(left, compatible)| *left &= compatible);
            }
        }
        steps / f64::from(probes)
    }

    /// First the lanes that have few options, and that leave the other lanes the least of theirs.
    #[inline(always)]
    fn choose_order(&mut self) {
        let mut full = [0; MOST_LANES];
        full[..self.full.len()].copy_from_slice(&self.full);
        let sizes = full.map(|lane| lane.count_ones() as f32);
        // For two lanes: the part of their pairs of options that do not clash.
        let mut odds = [[1.0; MOST_LANES]; MOST_LANES];
        for &lane in &self.order {
            let mut pairs = [0u16; MOST_LANES];
            for (_, compatible) in self.options(lane) {
                (0..MOST_LANES).for_each(|other| {
                    pairs[other] += (compatible[other] & full[other]).count_ones() as u16
                });
            }
            (0..MOST_LANES).for_each(|other| {
                odds[lane][other] = f32::from(pairs[other]) / (sizes[other] * sizes[lane]).max(1.0)
            });
            odds[lane][lane] = 1.0;
        }
        let mut scores = sizes;
        for &lane in &self.order {
            (0..MOST_LANES).for_each(|other| scores[other] *= odds[lane][other]);
        }
        self.order.sort_by_key(|&lane| scores[lane].to_bits());
    }

    #[inline(always)]
    fn prepare_levels(&mut self) {
        let lanes = self.order.len();
        self.lengths.clear();
        self.lengths.resize(lanes + 1, 0);
        self.levels.resize_with(self.levels.len().max(lanes + 1), Vec::new);
        self.tables.resize_with(self.tables.len().max(lanes), Vec::new);
        for level in 0..=lanes {
            let columns = if self.most_listed.is_some() { lanes } else { lanes - level };
            if self.levels[level].len() < columns {
                self.levels[level].resize(columns, Column([0; CAPACITY]));
            }
        }
        for level in 0..lanes {
            let mut tables = std::mem::take(&mut self.tables[level]);
            tables.clear();
            tables.resize(lanes - level - 1, [0; LANE_WIDTH]);
            for (index, compatible) in self.options(self.order[level]) {
                let slot = slot(1 << index);
                tables
                    .iter_mut()
                    .zip(&self.order[level + 1..])
                    .for_each(|(table, &lane)| table[slot] = compatible[lane]);
            }
            if self.most_listed.is_some() {
                tables.resize(lanes - 1, [u16::MAX; LANE_WIDTH]);
            }
            self.tables[level] = tables;
            self.levels[0][level].0[0] = self.full[self.order[level]];
        }
        self.lengths[0] = usize::from(self.order.iter().all(|&lane| self.full[lane] != 0));
    }

    /// One step for each of the level's last `BATCH` states.
    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, level: usize) {
        let end = self.lengths[level];
        let start = end.saturating_sub(BATCH);
        self.steps += (end - start) as u64;
        let [here, next, ..] = &mut self.levels[level..] else {
            unreachable!("a level follows each lane")
        };
        // The last vector is filled up with states that have no option.
        here[0].0[end..][..S::WIDTH].fill(0);
        let tables = &self.tables[level][..];
        let later = (self.order.len() - level - 1) as u16;
        let places = if self.is_aligned { later } else { 0 };
        let batch = Batch { start, end, children: self.lengths[level + 1], places };
        // A constant number of lanes keeps them all in registers.
        macro_rules! step {
            ($($later:literal)*) => {
                match (self.most_listed.is_some(), tables.len()) {
                    (true, _) => batch.step::<S, MOST_LANES, true>(simd, here, next, tables),
                    (false, 1) => (batch.count_pairs(simd, here, &tables[0], &mut self.solutions), 0),
                    $((false, $later) => batch.step::<S, $later, false>(simd, here, next, &tables[..$later]),)*
                    _ => batch.step::<S, MOST_LANES, false>(simd, here, next, tables),
                }
            };
        }
        (self.lengths[level], self.lengths[level + 1]) = step!(2 3 4 5 6 7 8 9 10);
        if level + 1 == self.order.len() {
            self.solutions += self.lengths[level + 1] as u64;
            for state in 0..std::mem::take(&mut self.lengths[level + 1]) {
                self.listed.extend(next[..self.order.len()].iter().map(|column| column.0[state]));
            }
        }
    }
}

impl Task for &mut Kernel {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        // The levels above `top` are empty for good, so `top` no longer waits for a full batch.
        let (mut top, mut level) = (0, 0);
        let most_listed = self.most_listed.unwrap_or(0) * self.order.len();
        while top < self.order.len() {
            if self.lengths[level] >= if level == top { 1 } else { BATCH } {
                self.expand(simd, level);
                level += usize::from(self.lengths[level + 1] >= BATCH);
                if self.steps > self.most_steps || self.listed.len() > most_listed {
                    return false;
                }
            } else if level == top {
                (top, level) = (top + 1, top + 1);
            } else {
                level -= 1;
            }
        }
        true
    }
}

/// The lowest options of a vector of states.
struct Pick<S: Simd> {
    chosen: S::Vector,
    others: S::Vector,
    slots: S::Slots,
    /// Keeps the states that have others.
    stays: S::Packing,
}

impl<S: Simd> Pick<S> {
    #[inline(always)]
    fn at(simd: S, lane: &Column, state: usize) -> Self {
        let (chosen, others) = simd.split_lowest(simd.load(&lane.0[state.min(LAST_START)..]));
        Self { chosen, others, slots: simd.slots(chosen), stays: simd.packing(others) }
    }
}

/// The states `start..end` of a level, and how many the next level has.
#[derive(Clone, Copy)]
struct Batch {
    start: usize,
    end: usize,
    children: usize,
    /// How many places a child needs among its lanes, or 0.
    places: u16,
}

impl Batch {
    /// Returns the new lengths of the two levels. `LATER` is at least the number of tables.
    #[inline(always)]
    fn step<S: Simd, const LATER: usize, const LIST: bool>(
        self,
        simd: S,
        here: &mut [Column],
        next: &mut [Column],
        tables: &[Table],
    ) -> (usize, usize) {
        let later = tables.len().min(LATER);
        let (here, next) = (&mut here[..later + 1], &mut next[..later + usize::from(LIST)]);
        let (mut parents, mut children) = (self.start, self.children);
        // Choosing, looking up and packing each wait long for the one before. So a round chooses
        // for the next vector and packs the children of the last, and has all three to work on.
        let mut upcoming = Pick::at(simd, &here[0], self.start);
        let (mut left, mut taken) = ([simd.zero(); LATER], simd.zero());
        let mut lives = simd.packing(simd.zero());
        let mut at = self.start;
        while at < self.end {
            // The clamps change nothing; they let the compiler drop every bounds check.
            let (from, back, on) =
                (at.min(LAST_START), parents.min(LAST_START), children.min(LAST_START));
            at += S::WIDTH;
            let Pick { chosen, others, slots, stays } =
                std::mem::replace(&mut upcoming, Pick::at(simd, &here[0], at));
            let (mut smallest, mut places) = (chosen, simd.zero());
            for lane in 0..later {
                let options = simd.load(&here[lane + 1].0[from..]);
                simd.store_packed(left[lane], lives, &mut next[lane].0[on..]);
                left[lane] = simd.and(options, simd.look_up(&tables[lane], slots));
                smallest = simd.min(smallest, left[lane]);
                places = simd.or(places, left[lane]);
            }
            if LIST {
                simd.store_packed(taken, lives, &mut next[later].0[on..]);
            }
            if self.places > 0 {
                smallest = simd.min(smallest, simd.bits_beyond(places, self.places - 1));
            }
            children += simd.packed_length(lives);
            (taken, lives) = (chosen, simd.packing(smallest));
            simd.store_packed(others, stays, &mut here[0].0[back..]);
            for lane in 0..later {
                let options = simd.load(&here[lane + 1].0[from..]);
                simd.store_packed(options, stays, &mut here[lane + 1].0[back..]);
            }
            parents += simd.packed_length(stays);
        }
        let on = children.min(LAST_START);
        for lane in 0..later {
            simd.store_packed(left[lane], lives, &mut next[lane].0[on..]);
        }
        if LIST {
            simd.store_packed(taken, lives, &mut next[later].0[on..]);
        }
        (parents, children + simd.packed_length(lives))
    }

    /// The last two lanes: each option left in the second is a solution.
    #[inline(always)]
    fn count_pairs<S: Simd>(
        self,
        simd: S,
        here: &[Column],
        table: &Table,
        solutions: &mut u64,
    ) -> usize {
        let mut at = self.start;
        while at < self.end {
            let from = at.min(LAST_START);
            let mut options = simd.load(&here[0].0[from..]);
            let last = simd.load(&here[1].0[from..]);
            while simd.packed_length(simd.packing(options)) > 0 {
                let (chosen, others) = simd.split_lowest(options);
                let left = simd.and(last, simd.look_up(table, simd.slots(chosen)));
                *solutions += simd.count_ones_where(left, chosen);
                options = others;
            }
            at += S::WIDTH;
        }
        self.start
    }
}
