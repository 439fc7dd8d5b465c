//! The recursion on the first common item, and the bitsets that end it.

use std::ops::Range;

use super::{Item, MOST_OVERLAP};
use crate::engine::cpu::Cpu;
use crate::matrix::Lists;
use crate::stop::{Pace, Stop, Stopped};

const BLOCK_WORDS: usize = 8;
/// What it costs to split a list, for each of its items, in operations on a block.
const SPLITTING: usize = 16;
/// So many items fit the second cache.
const CACHED_ITEMS: usize = if cfg!(test) { 64 } else { 1 << 17 };

/// Some solutions, each with some of its items, rising.
pub(super) struct Selection {
    pub items: Vec<Item>,
    /// The length of each, and where it begins.
    pub spans: Vec<(u32, u32)>,
}

/// The pairs with none of so many items in common: from two sides, or both from one.
pub(super) fn apart(sides: &[Selection], items: usize, stop: &Stop) -> Result<u64, Stopped> {
    let lengths =
        1 + sides.iter().flat_map(|side| &side.spans).map(|span| span.0).max().unwrap_or(0);
    let splits: Vec<Split> = sides.iter().map(|side| Split::by_length(side, lengths)).collect();
    let list = |side: usize| splits[side].list(&sides[side].items, 0, lengths as usize);
    let table = vec![Block::default(); items];
    let mut counter = Counter { table, pace: Pace::new(stop), cpu: Cpu::chosen() };
    counter.apart(list(0), (sides.len() > 1).then(|| list(1)), items)
}

/// The beginnings of some solutions, by their length.
#[derive(Clone, Copy)]
struct List<'l> {
    items: &'l [Item],
    /// Where in `items` each begins.
    starts: &'l [u32],
    /// Those of length n are between the nth of these and the next, in `starts`.
    bounds: &'l [u32],
}

impl<'l> List<'l> {
    fn len(self) -> u64 {
        (self.bounds[self.bounds.len() - 1] - self.bounds[0]).into()
    }

    /// Calls `visit` with the place and the start of each that is not empty and lies in a range of
    /// `starts`, and with its items.
    #[inline(always)]
    fn each(self, range: Range<u32>, mut visit: impl FnMut(u32, u32, &'l [Item])) {
        for (length, bounds) in self.bounds.windows(2).enumerate().skip(1) {
            let places = bounds[0].max(range.start)..bounds[1].min(range.end);
            // Most are short, and a constant length unrolls the visitor's loop.
            match length {
                _ if places.is_empty() => {}
                1 => self.each_of(1, places, &mut visit),
                2 => self.each_of(2, places, &mut visit),
                3 => self.each_of(3, places, &mut visit),
                4 => self.each_of(4, places, &mut visit),
                5 => self.each_of(5, places, &mut visit),
                6 => self.each_of(6, places, &mut visit),
                7 => self.each_of(7, places, &mut visit),
                8 => self.each_of(8, places, &mut visit),
                9 => self.each_of(9, places, &mut visit),
                10 => self.each_of(10, places, &mut visit),
                _ => self.each_of(length, places, &mut visit),
            }
        }
    }

    #[inline(always)]
    fn each_of(
        self,
        length: usize,
        places: Range<u32>,
        visit: &mut impl FnMut(u32, u32, &'l [Item]),
    ) {
        let starts = &self.starts[places.start as usize..places.end as usize];
        for (place, &start) in (places.start..).zip(starts) {
            (*visit)(place, start, &self.items[start as usize..start as usize + length]);
        }
    }

    fn volume(self) -> usize {
        self.bounds.windows(2).zip(0..).map(|(it, length)| (it[1] - it[0]) as usize * length).sum()
    }

    /// A copy with its items side by side, if they are spread over more than the cache holds.
    /// The recursion reads each solution many times.
    fn compacted(self) -> Option<(Vec<Item>, Split)> {
        let volume = self.volume();
        if self.items.len() < CACHED_ITEMS.max(4 * volume) {
            return None;
        }
        let (mut items, mut starts) = (Vec::with_capacity(volume), vec![0; self.len() as usize]);
        self.each(
            0..u32::MAX,
            #[inline(always)]
            |place, _, held| {
                starts[(place - self.bounds[0]) as usize] = items.len() as u32;
                items.extend_from_slice(held);
            },
        );
        let bounds = self.bounds.iter().map(|bound| bound - self.bounds[0]).collect();
        Some((items, Split { starts, bounds }))
    }

    /// For each item, the list of what comes before it in the solutions that have it.
    fn split(self, items: usize, lengths: usize) -> Split {
        let mut bounds = vec![0; items * lengths + 2];
        let counts = &mut bounds[2..];
        self.each(
            0..u32::MAX,
            #[inline(always)]
            |_, _, held| {
                for (length, &item) in held.iter().enumerate() {
                    counts[item as usize * lengths + length] += 1;
                }
            },
        );
        let mut starts = vec![0; accumulate(&mut bounds)];
        let (nexts, into) = (&mut bounds[1..], &mut starts[..]);
        self.each(
            0..u32::MAX,
            #[inline(always)]
            |_, start, held| {
                for (length, &item) in held.iter().enumerate() {
                    let next = &mut nexts[item as usize * lengths + length];
                    into[*next as usize] = start;
                    *next += 1;
                }
            },
        );
        Split { starts, bounds }
    }
}

/// Several lists of the same items, end to end.
struct Split {
    starts: Vec<u32>,
    bounds: Vec<u32>,
}

fn accumulate(counts: &mut [u32]) -> usize {
    counts.iter_mut().fold(0, |sum, count| {
        *count += sum;
        *count
    }) as usize
}

impl Split {
    fn by_length(selection: &Selection, lengths: u32) -> Self {
        let lists = Lists::grouped(lengths as usize, || selection.spans.iter().copied());
        let ends = (0..lengths).map(|length| lists.span(length).end as u32);
        Self { bounds: [0].into_iter().chain(ends).collect(), starts: lists.values().to_vec() }
    }

    fn list<'l>(&'l self, items: &'l [Item], number: usize, lengths: usize) -> List<'l> {
        List { items, starts: &self.starts, bounds: &self.bounds[number * lengths..][..=lengths] }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block([u64; BLOCK_WORDS]);

struct Counter {
    /// By item: which solutions of the block in hand have it.
    table: Vec<Block>,
    pace: Pace,
    cpu: Cpu,
}

impl Counter {
    /// The pairs with no item in common. Without `right` both come from `left`. All items are
    /// below `items`.
    fn apart(&mut self, left: List, right: Option<List>, items: usize) -> Result<u64, Stopped> {
        let other = right.unwrap_or(left);
        let (all, lengths) = (left.len() * other.len(), left.bounds.len() - 1);
        let volume = left.volume() + right.map_or(0, List::volume);
        if all == 0 || volume == 0 {
            return Ok(all);
        }
        let blocks =
            other.len() as usize / (64 * BLOCK_WORDS) / if right.is_some() { 1 } else { 2 };
        let joining = blocks.saturating_mul(left.volume() + 4 * left.len() as usize);
        if joining > volume.saturating_mul(SPLITTING).saturating_add(4 * items * lengths)
            && volume < 1 << 31
        {
            let copies = [Some(left), right].map(|list| list.and_then(List::compacted));
            let [left_copy, right_copy] = copies
                .each_ref()
                .map(|copy| copy.as_ref().map(|(items, split)| split.list(items, 0, lengths)));
            let (left, right) = (left_copy.unwrap_or(left), right_copy.or(right));
            let other = right.unwrap_or(left);
            let (lefts, rights) =
                (left.split(items, lengths), right.map(|it| it.split(items, lengths)));
            self.pace.advance(volume / 4)?;
            let lists = |item: usize| {
                let right = rights.as_ref().map(|rights| rights.list(other.items, item, lengths));
                (lefts.list(left.items, item, lengths), right)
            };
            let pairs =
                (0..items).map(lists).map(|(left, right)| left.len() * right.unwrap_or(left).len());
            if pairs.sum::<u64>() as f64 <= MOST_OVERLAP * all as f64 {
                let mut meeting = 0;
                for item in 0..items {
                    let (left, right) = lists(item);
                    meeting += self.apart(left, right, item)?;
                }
                return Ok(all - meeting);
            }
        }
        let cpu = self.cpu;
        let meeting = cpu.run(
            #[inline(always)]
            || self.meeting(left, right, items),
        );
        Ok(all - meeting?)
    }

    #[inline(always)]
    fn meeting(&mut self, left: List, right: Option<List>, items: usize) -> Result<u64, Stopped> {
        let (indexed, table) = (right.unwrap_or(left), &mut self.table[..items]);
        let (mut end, mut meeting) = (indexed.bounds[indexed.bounds.len() - 1], 0);
        // The longest are indexed first, since within one list only the shorter are looked up.
        while end > indexed.bounds[1] {
            let start = end.saturating_sub(64 * BLOCK_WORDS as u32).max(indexed.bounds[1]);
            table.fill(Block::default());
            indexed.each(
                start..end,
                #[inline(always)]
                |place, _, held| {
                    // Neighbours have items in common, and would wait for each other in one word.
                    let place = (place - start) as usize;
                    let (word, bit) = (place % BLOCK_WORDS, 1 << (place / BLOCK_WORDS % 64));
                    held.iter().for_each(|&item| table[item as usize].0[word] |= bit);
                },
            );
            let shorter = look_up(table, left, 0..if right.is_some() { u32::MAX } else { start });
            meeting += match right {
                Some(_) => shorter,
                None => 2 * shorter + look_up(table, left, start..end),
            };
            self.pace.advance(left.len() as usize / 4)?;
            end = start;
        }
        Ok(meeting)
    }
}

/// How many of the table's block meet each in a range of the list, in all.
#[inline(always)]
fn look_up(table: &[Block], list: List, range: Range<u32>) -> u64 {
    let mut meeting = [0; BLOCK_WORDS];
    list.each(
        range,
        #[inline(always)]
        |_, _, held| {
            let mut met = [0; BLOCK_WORDS];
            // Keep the bounds check. Without it the compiler turns this loop into gathers over
            // the items, which are several times slower than one vector for each block.
            for &item in held {
                let occurrences = &table[item as usize].0;
                (0..BLOCK_WORDS).for_each(|word| met[word] |= occurrences[word]);
            }
            (0..BLOCK_WORDS).for_each(|word| meeting[word] += u64::from(met[word].count_ones()));
        },
    );
    meeting.iter().sum()
}
