//! The states of one layer of a sweep, and the step to the next.

use std::ops::RangeInclusive;

use super::program::Step;
use super::values::{Taken, Values};
use crate::engine::sink::{Sink, Work};
use crate::stop::Stopped;

/// States between two looks at the memory and the stop signal.
const CHUNK: usize = 256;

#[derive(Default)]
struct Layer {
    keys: Vec<u64>,
    /// For each state, a value for each degree.
    values: Vec<u64>,
}

pub(super) struct Table<V> {
    pub values: V,
    layer: Layer,
    next: Layer,
    /// Open addressing: 0, or a state of `next` counted from 1.
    index: Vec<u32>,
    words: usize,
    /// The words of a value.
    width: usize,
    degrees: RangeInclusive<u32>,
    memory: usize,
}

enum Failure {
    Overflow,
    Full,
    Stopped,
}

impl<V: Values> Table<V> {
    pub fn new(values: V, words: usize, memory: usize) -> Self {
        let layer = Layer { keys: vec![0; words], values: values.start() };
        let width = layer.values.len();
        Self {
            values,
            layer,
            next: Layer::default(),
            index: Vec::new(),
            words,
            width,
            degrees: 0..=0,
            memory,
        }
    }

    pub fn states(&self) -> usize {
        self.layer.keys.len() / self.words
    }

    fn stride(&self, degrees: &RangeInclusive<u32>) -> usize {
        degrees.clone().count() * self.width
    }

    pub fn work_per_state(&self) -> Work {
        let cached = if self.states() < 100_000 { 0 } else { 15 };
        (18 + cached + 2 * self.words + self.stride(&self.degrees)) as Work
    }

    /// Decides one more option. False if that would pass the memory limit.
    pub fn advance(&mut self, step: &Step, cost: i64, sink: &mut Sink) -> Result<bool, Stopped> {
        loop {
            let result = match (self.words, self.width) {
                (1, 1) => self.fill::<1, 1>(step, cost, sink),
                (1, 2) => self.fill::<1, 2>(step, cost, sink),
                (1, _) => self.fill::<1, 0>(step, cost, sink),
                (2, _) => self.fill::<2, 0>(step, cost, sink),
                (4, _) => self.fill::<4, 0>(step, cost, sink),
                _ => self.fill::<0, 0>(step, cost, sink),
            };
            match result {
                Ok(()) => break,
                Err(Failure::Overflow) => self.widen(),
                Err(Failure::Full) => return Ok(false),
                Err(Failure::Stopped) => return Err(Stopped),
            }
        }
        std::mem::swap(&mut self.layer, &mut self.next);
        self.degrees = step.degrees.clone();
        Ok(true)
    }

    fn widen(&mut self) {
        self.next.values.clear();
        self.next.values.extend(
            self.layer.values.chunks(self.width).flat_map(|value| value.iter().chain(&[0])),
        );
        std::mem::swap(&mut self.layer.values, &mut self.next.values);
        self.width += 1;
    }

    /// Everything that is left, merged.
    pub fn total(&mut self) -> Vec<u64> {
        let mut total = vec![0; self.width + 1];
        for value in self.layer.values.chunks(self.width) {
            self.values.merge(&mut total, &[value, &[0]].concat(), None);
        }
        total
    }

    /// Makes room for a chunk's new states. Pages count once they are written, so a vector's
    /// spare capacity does not, but the two layers take turns and each may reach this size.
    fn has_room(&self, stride: usize) -> bool {
        let states = self.next.keys.len() / self.words + 2 * CHUNK.min(self.states());
        let layer =
            (states * (self.words + stride)).max(self.layer.keys.len() + self.layer.values.len());
        states < 1 << 31
            && 2 * 8 * layer + 4 * self.index.len() + self.values.memory() <= self.memory
    }

    /// `WORDS` and `WIDTH` repeat the fields as constants, or are 0.
    fn fill<const WORDS: usize, const WIDTH: usize>(
        &mut self,
        step: &Step,
        cost: i64,
        sink: &mut Sink,
    ) -> Result<(), Failure> {
        let words = if WORDS == 0 { self.words } else { WORDS };
        let width = if WIDTH == 0 { self.width } else { WIDTH };
        let (states, stride, next_stride) =
            (self.states(), self.stride(&self.degrees), self.stride(&step.degrees));
        let slots = (3 * states).next_power_of_two().max(2);
        if 4 * slots > self.memory {
            return Err(Failure::Full);
        }
        self.index.clear();
        self.index.resize(slots, 0);
        self.next.keys.clear();
        self.next.values.clear();
        let moves: [(Taken, _); 2] = [
            (None, overlap(&self.degrees, &step.degrees, 0, width)),
            (Some((step.option, cost)), overlap(&self.degrees, &step.degrees, step.rise, width)),
        ];
        let masks = &step.masks[..words];
        let mut key = vec![0; words];
        let key = &mut key[..words];
        for first in (0..states).step_by(CHUNK) {
            if states > 1 && !self.has_room(next_stride) {
                return Err(Failure::Full);
            }
            let last = states.min(first + CHUNK);
            let Layer { keys, values } = &mut self.next;
            let mut count = keys.len() / words;
            keys.resize((count + 2 * (last - first)) * words, 0);
            values.resize((count + 2 * (last - first)) * next_stride, 0);
            let mut fits = true;
            for &(taken, (from, to, length)) in &moves {
                for state in first..last {
                    let old = &self.layer.keys[state * words..][..words];
                    let source = &self.layer.values[state * stride + from..][..length];
                    if !follow(old, key, masks, step, taken.is_some())
                        || (length < stride && source.iter().all(|&word| word == 0))
                    {
                        continue;
                    }
                    let hash = key.iter().fold(0u64, |hash, word| {
                        (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    });
                    let mut slot = (hash >> (64 - slots.ilog2())) as usize;
                    let target = loop {
                        match self.index[slot] as usize {
                            0 => {
                                keys[count * words..][..words].copy_from_slice(key);
                                count += 1;
                                self.index[slot] = count as u32;
                                break count - 1;
                            }
                            other if keys[(other - 1) * words..][..words] == *key => {
                                break other - 1;
                            }
                            _ => slot = (slot + 1) & (slots - 1),
                        }
                    };
                    let target = &mut values[target * next_stride + to..][..length];
                    if length == width {
                        fits &= self.values.merge(&mut target[..width], &source[..width], taken);
                    } else {
                        for (into, from) in
                            target.chunks_exact_mut(width).zip(source.chunks_exact(width))
                        {
                            fits &= self.values.merge(into, from, taken);
                        }
                    }
                }
            }
            keys.truncate(count * words);
            values.truncate(count * next_stride);
            if !fits {
                return Err(Failure::Overflow);
            }
            sink.steps += (last - first) as u64;
            sink.work += 50 + (last - first) as Work * self.work_per_state();
            sink.poll().map_err(|Stopped| Failure::Stopped)?;
        }
        Ok(())
    }
}

/// Where the degrees that survive a rise begin among the old values and among the new, and
/// their length, all in words.
fn overlap(
    old: &RangeInclusive<u32>,
    new: &RangeInclusive<u32>,
    rise: u32,
    width: usize,
) -> (usize, usize, usize) {
    let (first, last) =
        ((old.start() + rise).max(*new.start()), (old.end() + rise).min(*new.end()));
    if first > last {
        return (0, 0, 0);
    }
    let words = |degrees: u32| degrees as usize * width;
    (words(first - rise - old.start()), words(first - new.start()), words(last - first + 1))
}

/// Writes the key after the step. False if the step is not allowed.
#[inline(always)]
fn follow(
    old: &[u64],
    new: &mut [u64],
    masks: &[super::program::Masks],
    step: &Step,
    take: bool,
) -> bool {
    let mut broken = 0;
    for ((new, old), masks) in new.iter_mut().zip(old).zip(masks) {
        broken |= if take { old & masks.forbid } else { !old & masks.require };
        *new = if take { old | masks.set } else { *old };
    }
    for count in &step.counts {
        let (word, field) = (&mut new[count.field.word], count.field);
        let value = ((*word & field.mask()) >> field.shift) + if take { count.times } else { 0 };
        broken |= u64::from(value < count.least || value > count.hi);
        *word = *word & !field.mask() | value.min(count.most) << field.shift;
    }
    new.iter_mut().zip(masks).for_each(|(new, masks)| *new &= !masks.clear);
    broken == 0
}
