//! Takes a bucket of states through steps, in tables that are small enough to stay in the cache.

use std::ops::Range;

use super::layer::{Layer, Shape, is_none};
use super::step::{Masks, Move, Step};
use super::values::{CheapestWays, Kind, Residues, Toll, Values, Ways, Witness};
use crate::engine::method::sink::{MILLISECOND, Work};
use crate::stop::Stop;

/// The most states that try one move together.
const CHUNK: usize = 256;
/// Where a bucket has outgrown the cache, each move waits for memory.
const CACHE_BYTES: usize = 2 << 20;
const MISS: usize = 20;
/// The work of one change to a connection.
const CHANGE: usize = 5;

/// Keys of one word that agree in a run of their bits. The other bits index a dense table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dense {
    pub shift: u32,
    pub run: u32,
    pub other_bits: u32,
}

impl Dense {
    /// An index has at most so many bits, and so many slots for each state of a bucket.
    pub const MOST_BITS: u32 = 20;
    const SLOTS_PER_STATE: usize = 256;

    /// For keys of so many bits that are not sorted into buckets, if it suits so many states.
    pub fn whole(bits: u32, states: usize) -> Option<Self> {
        Some(Self { shift: 0, run: 0, other_bits: bits }).filter(|dense| dense.suits(states))
    }

    pub fn suits(self, states: usize) -> bool {
        let slots = Self::SLOTS_PER_STATE.saturating_mul(states).max(1 << 12);
        self.other_bits <= Self::MOST_BITS && 1 << self.other_bits <= slots
    }

    pub fn bucket(self, key: u64) -> usize {
        (key >> self.shift) as usize & ((1 << self.run) - 1)
    }

    #[inline(always)]
    fn slot(self, key: u64) -> usize {
        let low = (1 << self.shift) - 1;
        (key & low | key >> self.run & !low) as usize
    }
}

/// What holds for all the buckets of a phase.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub kind: Kind,
    pub dense: Option<Dense>,
    pub most_states: usize,
    pub most_bytes: usize,
    pub most_work: Work,
    pub stop: &'a Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    /// The bucket is too large for its terms.
    Large,
    Stopped,
}

/// A move from a state of one layer to a state of the next.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
}

#[derive(Default)]
pub(super) struct Bucket {
    pub layer: Layer,
    pub work: Work,
    pub steps: u64,
    /// How many edges the last step had,
    pub edge_count: usize,
    /// and those of each move, if they are wanted.
    pub edges: Option<Vec<Vec<Edge>>>,
    next: Layer,
    /// The keys of a chunk, after a move's changes to the connections.
    changed: Vec<u64>,
    /// By slot: 0, or a state of `next` counted from 1. It is all zeros between steps.
    index: Vec<u32>,
    next_poll: Work,
}

impl Bucket {
    /// Gives the keys or the values more words.
    pub fn reshape(&mut self, shape: Shape) {
        if shape != self.layer.shape {
            self.next.reset(shape);
            self.next.append(&self.layer, 0..self.layer.states());
            std::mem::swap(&mut self.layer, &mut self.next);
        }
    }

    /// After a failure, the bucket is fit for nothing.
    pub fn advance(&mut self, steps: &[Step], terms: Terms) -> Result<(), Failure> {
        (self.work, self.steps, self.next_poll) = (0, 0, 0);
        let mut unit = 1u64;
        for step in steps {
            while !self.take(step, unit, terms)? {
                let width = self.layer.shape.width + 1;
                self.reshape(Shape { width, ..self.layer.shape.clone() });
            }
            std::mem::swap(&mut self.layer, &mut self.next);
            unit = unit.wrapping_mul(step.moves.len() as u64);
        }
        Ok(())
    }

    /// False if the values need another word. `unit` is that of the step's digit in a path.
    fn take(&mut self, step: &Step, unit: u64, terms: Terms) -> Result<bool, Failure> {
        match (terms.dense, self.layer.shape.words) {
            (Some(_), _) => self.fill::<1, true>(step, unit, terms),
            (None, 1) => self.fill::<1, false>(step, unit, terms),
            (None, 2) => self.fill::<2, false>(step, unit, terms),
            (None, 3) => self.fill::<3, false>(step, unit, terms),
            (None, _) => self.fill::<0, false>(step, unit, terms),
        }
    }

    /// Makes the next layer. `WORDS` repeats the length of a key as a constant, or is 0.
    fn fill<const WORDS: usize, const DENSE: bool>(
        &mut self,
        step: &Step,
        unit: u64,
        terms: Terms,
    ) -> Result<bool, Failure> {
        let Self { layer, next, index, changed, .. } = self;
        let Shape { words, width, .. } = layer.shape;
        next.reset(Shape { words, width, degrees: step.degrees_after(&layer.shape.degrees) });
        let (record, next_record, states) =
            (layer.shape.record(), next.shape.record(), layer.states());
        let dense = terms.dense.unwrap_or(Dense { shift: 0, run: 0, other_bits: 0 });
        let mut slots = if DENSE { 1 << dense.other_bits } else { 0 };
        if index.len() < slots {
            *index = vec![0; slots];
        }
        let (mut count, mut fits, mut paths) = (0, true, [Path::default(); CHUNK + 1]);
        self.edge_count = 0;
        self.edges.iter_mut().for_each(|edges| *edges = vec![Vec::new(); step.moves.len()]);
        let chunk_states = (8 * CHUNK / record).clamp(4, CHUNK);
        for (chunk_number, chunk) in layer.records.chunks(chunk_states * record).enumerate() {
            for (number, each) in step.moves.iter().enumerate() {
                let Some((from, to, length)) = overlap(&layer.shape, &next.shape, each.rise) else {
                    continue;
                };
                let kept = (length < record - words).then_some(from..from + length);
                let mut paths = pick::<WORDS>(chunk, &layer.shape, each, kept, &mut paths);
                let mut keys = chunk;
                if !each.changes.is_empty() {
                    self.work += (paths.len() * each.changes.len() * CHANGE) as Work;
                    paths = connect::<WORDS>(chunk, words, each, paths, changed);
                    keys = changed;
                }
                let (most, used) = (count + paths.len(), count * next_record);
                let bytes = most.saturating_mul(16 * next_record + if DENSE { 0 } else { 32 });
                if count > terms.most_states
                    || bytes > terms.most_bytes
                    || self.work > terms.most_work
                {
                    return Err(Failure::Large);
                } else if next.records.len() < most * next_record {
                    next.records.resize(most * next_record, 0);
                }
                if !DENSE && 3 * most > slots {
                    index[..slots].fill(0);
                    slots = (6 * most.max(states)).next_power_of_two();
                    rehash(index, slots, &next.records[..used], &next.shape);
                }
                count = locate::<WORDS, DENSE>(
                    keys,
                    each,
                    paths,
                    next,
                    count,
                    &mut index[..slots],
                    dense,
                );
                self.edge_count += paths.len();
                if let Some(edges) = &mut self.edges {
                    edges[number].extend(paths.iter().map(|path| Edge {
                        from: (chunk_number * chunk_states + path.from / record) as u32,
                        to: (path.to / next_record) as u32,
                    }));
                }
                let toll = Toll { cost: each.cost, digit: unit.wrapping_mul(number as u64) };
                let flow = Flow { paths, from: &chunk[from..], length, width, toll };
                fits &= flow.merge(terms.kind, next.records.get_mut(to..).unwrap_or_default());
                let per_move = if DENSE { 3 } else { 5 }
                    + if WORDS == 0 { 6 * words } else { 2 * words }
                    + length
                    + if bytes > CACHE_BYTES { MISS + 4 * next_record } else { 0 };
                let (tried, counts) = (chunk.len() / record, each.counts.len());
                self.work +=
                    (30 + tried * (words + counts) + paths.len() * (per_move + counts)) as Work;
            }
            if self.work >= self.next_poll {
                self.next_poll = self.work + MILLISECOND / 10;
                terms.stop.check().map_err(|_| Failure::Stopped)?;
            }
        }
        next.records.truncate(count * next_record);
        if DENSE && slots > 16 * count {
            next.records.iter().step_by(next_record).for_each(|&key| index[dense.slot(key)] = 0);
        } else {
            index[..slots].fill(0);
        }
        self.steps += states as u64;
        Ok(fits)
    }
}

/// Where a move's record begins in its chunk, and where the one to which it leads begins.
#[derive(Clone, Copy, Default)]
struct Path {
    from: usize,
    to: usize,
}

/// The move's masks, if they are all there is to it. A copy of them can stay in registers.
fn plain_masks<const WORDS: usize>(each: &Move) -> Option<[Masks; WORDS]> {
    each.masks[..].try_into().ok().filter(|_| each.counts.is_empty())
}

/// The states that can make a move, and have a value among the words that it keeps. They are
/// picked without a branch, since which can is hard to predict.
#[inline(never)]
fn pick<'p, const WORDS: usize>(
    chunk: &[u64],
    shape: &Shape,
    each: &Move,
    kept: Option<Range<usize>>,
    paths: &'p mut [Path; CHUNK + 1],
) -> &'p mut [Path] {
    let (record, mut picked, mut from) = (shape.record(), 0, 0);
    if let (Some(masks), None) = (plain_masks::<WORDS>(each), &kept) {
        while let Some(key) = chunk.get(from..from + WORDS) {
            paths[picked].from = from;
            picked += usize::from(Masks::allow(&masks, key));
            from += record;
        }
        return &mut paths[..picked];
    }
    for source in chunk.chunks_exact(record) {
        paths[picked].from = from;
        let has_value = kept.clone().is_none_or(|kept| !is_none(&source[kept]));
        picked += usize::from(has_value & each.allows(&source[..shape.words]));
        from += record;
    }
    &mut paths[..picked]
}

/// Copies the paths' keys to the same places in `changed`, and makes the move's changes to the
/// connections there. Returns the paths that survive them.
#[inline(never)]
fn connect<'p, const WORDS: usize>(
    chunk: &[u64],
    words: usize,
    each: &Move,
    mut paths: &'p mut [Path],
    changed: &mut Vec<u64>,
) -> &'p mut [Path] {
    let words = if WORDS == 0 { words } else { WORDS };
    changed.resize(changed.len().max(chunk.len()), 0);
    let changed = &mut changed[..];
    for &Path { from, .. } in &*paths {
        changed[from..from + words].copy_from_slice(&chunk[from..from + words]);
    }
    for change in &each.changes {
        let mut kept = 0;
        for path in 0..paths.len() {
            let from = paths[path].from;
            paths[kept].from = from;
            kept += usize::from(change.apply(&mut changed[from..from + words]));
        }
        paths = &mut paths[..kept];
    }
    paths
}

/// Finds or makes the states to which the paths lead, and returns how many there are then. Each
/// key is first written after the last state, so that a new one too needs no branch of its own.
#[inline(never)]
fn locate<const WORDS: usize, const DENSE: bool>(
    chunk: &[u64],
    each: &Move,
    paths: &mut [Path],
    next: &mut Layer,
    mut count: usize,
    index: &mut [u32],
    dense: Dense,
) -> usize {
    let words = if WORDS == 0 { next.shape.words } else { WORDS };
    let (record, records, masks) =
        (next.shape.record(), &mut next.records[..], plain_masks::<WORDS>(each));
    let (mut short_key, mut long_key) = ([0; WORDS], vec![0; words - WORDS]);
    let key = if WORDS == 0 { &mut long_key[..] } else { &mut short_key[..] };
    for path in paths {
        key.copy_from_slice(&chunk[path.from..path.from + words]);
        match &masks {
            Some(masks) => Masks::apply(masks, key),
            None => each.follow(key),
        }
        records[count * record..count * record + words].copy_from_slice(key);
        let mut slot = if DENSE { dense.slot(key[0]) } else { home(key, index.len()) };
        let state = loop {
            // An empty slot wraps round to more than any state.
            let state = count.min(index[slot].wrapping_sub(1) as usize);
            if DENSE || records[state * record..state * record + words] == *key {
                break state;
            }
            slot = (slot + 1) & (index.len() - 1);
        };
        (index[slot], path.to) = (state as u32 + 1, state * record);
        count += usize::from(state == count);
    }
    count
}

/// The values that one move takes along some paths: `length` words of each.
struct Flow<'f> {
    paths: &'f [Path],
    from: &'f [u64],
    length: usize,
    width: usize,
    toll: Toll,
}

impl Flow<'_> {
    /// False if a result needs another word.
    fn merge(&self, kind: Kind, into: &mut [u64]) -> bool {
        match (kind, self.width) {
            (Kind::Ways, 1) => self.merge_by(Ways::<1>, into),
            (Kind::Ways, 2) => self.merge_by(Ways::<2>, into),
            (Kind::Ways, 3) => self.merge_by(Ways::<3>, into),
            (Kind::Ways, 4) => self.merge_by(Ways::<4>, into),
            (Kind::Ways, _) => self.merge_by(Ways::<0>, into),
            (Kind::Residues(modulus), _) => self.merge_by(Residues(modulus), into),
            (Kind::CheapestWays, _) => self.merge_by(CheapestWays, into),
            (Kind::Witness, _) => self.merge_by(Witness, into),
        }
    }

    #[inline(never)]
    fn merge_by<V: Values>(&self, values: V, into: &mut [u64]) -> bool {
        let Self { paths, from: sources, length, toll, .. } = *self;
        let (width, mut fits) = (if V::WIDTH == 0 { self.width } else { V::WIDTH }, true);
        if length == width {
            for &Path { from, to } in paths {
                fits &= values.merge(&mut into[to..to + width], &sources[from..from + width], toll);
            }
            return fits;
        }
        for &Path { from, to } in paths {
            let sources = sources[from..from + length].chunks_exact(width);
            for (into, from) in into[to..to + length].chunks_exact_mut(width).zip(sources) {
                fits &= values.merge(into, from, toll);
            }
        }
        fits
    }
}

/// Enters the records in the first `slots` of an empty index.
fn rehash(index: &mut Vec<u32>, slots: usize, records: &[u64], shape: &Shape) {
    index.resize(index.len().max(slots), 0);
    for (record, state) in records.chunks(shape.record()).zip(1..) {
        let mut slot = home(&record[..shape.words], slots);
        while index[slot] != 0 {
            slot = (slot + 1) & (slots - 1);
        }
        index[slot] = state;
    }
}

/// The first slot to try for a key.
#[inline(always)]
fn home(key: &[u64], slots: usize) -> usize {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (key.iter().copied().fold(0, mix) >> (64 - slots.ilog2())) as usize
}

/// Where the degrees that survive a rise begin in an old record and in a new one, and their
/// length, all in words.
fn overlap(old: &Shape, new: &Shape, rise: i64) -> Option<(usize, usize, usize)> {
    let Range { start, end } = old.degrees;
    let (start, end) = ((start + rise).max(new.degrees.start), (end + rise).min(new.degrees.end));
    (start < end)
        .then(|| (old.offset(start - rise), new.offset(start), (end - start) as usize * old.width))
}
