//! The search with the live options as a bitset, so that taking an option is one AND.
//!
//! The options are numbered again whenever few are left, so that wide problems shrink to a word
//! or two. Where a partition allows it, whole subtrees go to the vector kernel in `lanes`.

mod kernel;
mod lanes;
mod layout;
mod lookahead;
mod picks;
mod tiling;

use std::ops::RangeInclusive;

use self::lanes::Lanes;
use self::layout::{Layout, Rows};
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::methods::search::{Branch, Choice, Node, Space};
pub(crate) use crate::engine::model::bitset::ones;
use crate::engine::model::bitset::{common, count};
use crate::engine::model::shape::is_covering;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Cost, ItemId, Matrix, OptionId};
use crate::stop::Stopped;

/// The table of compatible options grows with the square of this.
const MOST_OPTIONS: usize = 8192;
/// A dense matrix may have more, since a step of `links` is slow on one.
const MOST_DENSE_OPTIONS: usize = 32_768;
/// A matrix is dense if its items have this many options on average.
const DENSE: usize = 256;
const MOST_ROW_BYTES: u64 = 32 << 20;
const NOT_COUNTED: u32 = u32::MAX;

/// An item that one bit cannot follow.
struct Counter {
    item: ItemId,
    bounds: Bounds,
    /// The largest weight of its options.
    heaviest: u32,
}

#[derive(Clone, Copy)]
struct Level {
    layout: usize,
    /// Where its words begin in `Bits::stack`.
    start: usize,
}

pub(crate) struct Bits<'m> {
    matrix: &'m Matrix,
    cpu: Cpu,
    rows: Rows,
    counters: Vec<Counter>,
    /// For each item, its index in `counters` or `NOT_COUNTED`.
    counter_of: Vec<u32>,
    /// The length of a bitset of items.
    item_words: usize,
    /// For each option, the bitset of its items.
    items_of: Vec<u64>,
    /// The least that an option costs.
    cheapest: Cost,
    /// About how many items with weights an option holds, which makes a step slower.
    weights_per_option: Work,
    /// Whether it judges an item's options by the heaviest of them alone.
    is_coarse: bool,
    is_covering: bool,
    layouts: Vec<Layout>,
    /// For each level: the uncounted items that still need an option, the counters, and the live
    /// options. The present level is last.
    stack: Vec<u64>,
    level: Level,
    marks: Vec<Level>,
    lanes: Option<Lanes>,
    gains: Vec<(u32, u32)>,
}

/// A level's three parts.
struct State<'s> {
    open: &'s mut [u64],
    times: &'s mut [u64],
    live: &'s mut [u64],
}

impl<'m> Bits<'m> {
    pub fn supports(matrix: &Matrix) -> bool {
        let options = matrix.option_count();
        Self::is_small(matrix)
            || (options <= MOST_DENSE_OPTIONS
                && matrix.options.values().len() >= DENSE * matrix.items.len()
                && Rows::new(matrix).count() as u64 * options as u64 / 8 <= MOST_ROW_BYTES)
    }

    /// The cut into shards depends on this test, so it must not change.
    pub fn is_small(matrix: &Matrix) -> bool {
        let options = matrix.option_count();
        let tinted = || matrix.options.values().iter().filter(|entry| entry.tint() != 0).count();
        options <= MOST_OPTIONS
            && (matrix.items.len() + tinted()) as u64 * options as u64 / 8 <= MOST_ROW_BYTES
    }

    pub fn new(subproblem: &'m Subproblem, cpu: Cpu, kernel: bool) -> Self {
        let matrix = &*subproblem.matrix;
        let mut counters = Vec::new();
        let mut counter_of = vec![NOT_COUNTED; matrix.items.len()];
        let item_words = matrix.items.len().div_ceil(64).max(1);
        let mut open = vec![0; item_words];
        for (item, &bounds) in matrix.items.iter().enumerate() {
            if bounds.lo > 1 || !(bounds.hi <= 1 || bounds.hi == Bounds::UNLIMITED) {
                counter_of[item] = counters.len() as u32;
                counters.push(Counter { item: item as ItemId, bounds, heaviest: 1 });
            } else if bounds.lo == 1 {
                open[item / 64] |= 1 << (item % 64);
            }
        }
        let mut items_of = vec![0; item_words * matrix.option_count()];
        let mut layout = Layout::default();
        for (option, items) in matrix.option_ids().zip(items_of.chunks_mut(item_words)) {
            let mut usable = true;
            for entry in &matrix.options[option] {
                let (item, times) = (entry.item as usize, entry.weight());
                items[item / 64] |= 1 << (item % 64);
                usable &= times <= matrix.items[item].hi;
                if let Some(counter) = counters.get_mut(counter_of[item] as usize) {
                    counter.heaviest = counter.heaviest.max(times);
                }
            }
            layout.options.extend(usable.then_some(option));
        }
        let weighted = counters.iter().filter(|counter| counter.heaviest > 1);
        let weighted_entries: usize =
            weighted.map(|it| subproblem.occurrences()[it.item].len()).sum();
        let rows = Rows::new(matrix);
        layout.arrange(matrix, &rows);
        let mut bits = Self {
            matrix,
            cpu,
            rows,
            counter_of,
            item_words,
            items_of,
            cheapest: layout
                .options
                .iter()
                .map(|&option| subproblem.cost(option))
                .min()
                .unwrap_or(0),
            weights_per_option: weighted_entries.div_ceil(matrix.option_count().max(1)) as Work,
            is_coarse: false,
            is_covering: is_covering(matrix),
            stack: [open, vec![0; counters.len()]].concat(),
            counters,
            layouts: vec![layout],
            level: Level { layout: 0, start: 0 },
            marks: Vec::new(),
            lanes: kernel.then(|| Lanes::find(subproblem)).flatten(),
            gains: Vec::new(),
        };
        bits.make_all_live();
        bits
    }

    /// Shards are cut by this search, which prunes less. See `run/shard.rs`.
    pub fn coarse(subproblem: &'m Subproblem, cpu: Cpu) -> Self {
        Self { is_coarse: true, weights_per_option: 0, ..Self::new(subproblem, cpu, false) }
    }

    /// Whether counting can use the vector kernel.
    pub fn has_lanes(subproblem: &Subproblem) -> bool {
        Lanes::find(subproblem).is_some()
    }

    fn live_start(&self) -> usize {
        self.level.start + self.item_words + self.counters.len()
    }

    #[inline(always)]
    fn live(&self) -> &[u64] {
        &self.stack[self.live_start()..]
    }

    #[inline(always)]
    fn open(&self) -> &[u64] {
        &self.stack[self.level.start..][..self.item_words]
    }

    /// How often each counter's item is held.
    #[inline(always)]
    fn times(&self) -> impl Iterator<Item = (&Counter, u32)> + Clone {
        let times = &self.stack[self.level.start + self.item_words..];
        self.counters.iter().zip(times.iter().map(|&times| times as u32))
    }

    /// How many more options a solution within the cutoff may have, to judge by the cheapest.
    fn affordable(&self, node: &Node) -> RangeInclusive<u32> {
        let slack = node.sink.cutoff - node.cost;
        let options = |count: Cost| count.clamp(0, u32::MAX.into()) as u32;
        match self.cheapest {
            0 => 0..=u32::MAX,
            cost @ 1.. => 0..=options(slack / cost),
            gain => options(-slack.div_euclid(-gain))..=u32::MAX,
        }
    }

    #[inline(always)]
    fn layout(&self) -> &Layout {
        &self.layouts[self.level.layout]
    }

    #[inline(always)]
    fn split(words: &mut [u64], item_words: usize, counters: usize) -> State<'_> {
        let (open, rest) = words.split_at_mut(item_words);
        let (times, live) = rest.split_at_mut(counters);
        State { open, times, live }
    }

    fn make_all_live(&mut self) {
        let (options, words) = (self.layout().options.len(), self.layout().words);
        self.stack.truncate(self.live_start());
        let ones = |word: usize| options.saturating_sub(64 * word).min(64) as u32;
        self.stack.extend((0..words).map(|word| u64::MAX.unbounded_shr(64 - ones(word))));
    }

    #[inline(always)]
    fn renumber(&mut self) {
        let next = self.level.layout + 1;
        if next == self.layouts.len() {
            self.layouts.push(Layout::default());
        }
        let mut options = std::mem::take(&mut self.layouts[next].options);
        options.clear();
        self.layout().push_options(self.live().iter().copied(), &mut options);
        self.layouts[next].options = options;
        self.layouts[next].arrange(self.matrix, &self.rows);
        self.level.layout = next;
        self.make_all_live();
    }

    /// The open item with the fewest live options, as their number and the item.
    #[inline(always)]
    fn scarcest<const WORDS: usize>(&self, salt: u32) -> Option<(u32, usize)> {
        let words = if WORDS == 0 { self.layout().words } else { WORDS };
        let (live, rows) = (&self.live()[..words], self.layout().rows());
        let mut least = u64::MAX;
        for item in ones(self.open().iter().copied()) {
            let among = count(common(live, &rows[item * words..][..words]));
            least = least.min(u64::from(among) << 32 | u64::from(item as u32 ^ salt));
            // A forced step costs less than looking on for a dead end.
            if among <= 1 {
                break;
            }
        }
        (least != u64::MAX).then_some(((least >> 32) as u32, (least as u32 ^ salt) as usize))
    }

    /// The weights on the item of its live options.
    fn live_weights(&self, item: ItemId) -> impl Iterator<Item = u32> {
        let positions = ones(common(self.live(), self.layout().occurrences(item as usize)));
        positions.map(move |position| self.matrix.weight(self.layout().options[position], item))
    }

    /// The needy item with the fewest options to spare. It has none if `among < need`.
    #[inline(always)]
    fn tightest(&self, salt: u32) -> Option<(Choice, usize)> {
        let scarcest = match self.layout().words {
            1 => self.scarcest::<1>(salt),
            2 => self.scarcest::<2>(salt),
            4 => self.scarcest::<4>(salt),
            _ => self.scarcest::<0>(salt),
        };
        let mut tightest = scarcest.map(|(among, item)| (Choice { need: 1, among }, item));
        let spare = |choice: Choice| i64::from(choice.among) - i64::from(choice.need);
        for (counter, times) in self.times().filter(|&(counter, times)| times < counter.bounds.lo) {
            let among =
                count(common(self.live(), self.layout().occurrences(counter.item as usize)));
            let mut choice = Choice { need: counter.bounds.lo - times, among };
            if self.is_coarse {
                choice.need = choice.need.div_ceil(counter.heaviest);
            } else if counter.heaviest > 1 {
                choice = Choice::weighted(choice.need, self.live_weights(counter.item));
            }
            if tightest.is_none_or(|(other, _)| spare(choice) < spare(other)) {
                tightest = Some((choice, counter.item as usize));
            }
        }
        tightest
    }

    #[inline(always)]
    fn choose(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        let needs = count(self.open().iter().copied()) as usize + self.counters.len();
        node.sink.work += (20 + needs * (2 + self.layout().words) / 5) as Work;
        if self.weights_per_option > 0 {
            node.sink.work +=
                10 * self.weights_per_option * Work::from(count(self.live().iter().copied()));
        }
        if !self.look_ahead(node) {
            return Ok(Branch::Done);
        }
        let salt = node.rng.as_mut().map_or(0, |rng| rng.word() as u32);
        let Some((choice, item)) = self.tightest(salt) else {
            let Some(first) = ones(self.live().iter().copied()).next() else {
                return Ok(Branch::Solution);
            };
            if node.sink.takes_bulk() && self.finish_in_kernel(node)? {
                return Ok(Branch::Done);
            }
            let position = ones(self.live().iter().copied()).nth(node.free_skip()).unwrap_or(first);
            node.candidates.push(self.layout().options[position]);
            return Ok(Branch::Choose(Choice::FREE));
        };
        if choice.among < choice.need
            || (node.sink.takes_bulk() && self.finish_in_bulk(item, node)?)
        {
            return Ok(Branch::Done);
        }
        let (words, live) = (self.layout().words, count(self.live().iter().copied()) as usize);
        // Only a real choice among many options has enough below it to pay for new numbers.
        if choice.among > choice.need + 1 && (65..=64 * words / 4).contains(&live) {
            node.sink.work += (200 + 15 * live + self.rows.count() / 2) as Work;
            self.renumber();
        }
        let (layout, base) = (self.layout(), node.candidates.len());
        layout.push_options(common(self.live(), layout.occurrences(item)), node.candidates);
        match node.rng.as_mut() {
            Some(rng) => rng.shuffle(&mut node.candidates[base..]),
            None => node.candidates[base..].reverse(),
        }
        if choice.need > 2 && node.sink.want.is_selective() {
            self.keep_loneliest(base, node);
        }
        Ok(Branch::Choose(choice))
    }

    /// Gives the sink all the solutions below at once, if there is a quick way to.
    #[inline(always)]
    fn finish_in_bulk(&mut self, tightest: usize, node: &mut Node) -> Result<bool, Stopped> {
        if let Some(solutions) = self.count_last_step(tightest, node) {
            node.sink.add(solutions.into());
            return Ok(true);
        }
        self.finish_in_kernel(node)
    }

    #[inline(always)]
    fn finish_in_kernel(&mut self, node: &mut Node) -> Result<bool, Stopped> {
        let Some(mut lanes) =
            self.lanes.take_if(|lanes| lanes.may_apply(&self.stack[self.level.start..]))
        else {
            return Ok(false);
        };
        let finished = lanes.finish(self, node);
        self.lanes = Some(lanes);
        finished
    }
}

impl Space for Bits<'_> {
    fn begin(&mut self, sink: &Sink) {
        self.lanes.iter_mut().for_each(|lanes| lanes.begin(sink));
    }

    fn mark(&mut self) {
        self.marks.push(self.level);
        let start = std::mem::replace(&mut self.level.start, self.stack.len());
        self.stack.extend_from_within(start..);
    }

    fn undo(&mut self) {
        if let Some(level) = self.marks.pop() {
            self.stack.truncate(self.level.start);
            self.level = level;
        }
    }

    fn is_live(&self, option: OptionId) -> bool {
        let position = self.layout().position(option);
        position.is_some_and(|position| self.live()[position / 64] >> (position % 64) & 1 == 1)
    }

    fn take(&mut self, option: OptionId) -> bool {
        let layout = &mut self.layouts[self.level.layout];
        let Some(position) = layout.position(option) else {
            return false;
        };
        let State { open, times, live } =
            Self::split(&mut self.stack[self.level.start..], self.item_words, self.counters.len());
        let items = &self.items_of[option as usize * self.item_words..];
        open.iter_mut().zip(items).for_each(|(open, held)| *open &= !held);
        let compatible = layout.compatible(position, self.matrix, &self.rows);
        live.iter_mut().zip(compatible).for_each(|(live, word)| *live &= word);
        if times.is_empty() {
            return true;
        }
        for entry in &self.matrix.options[option] {
            let index = self.counter_of[entry.item as usize] as usize;
            let Some(times) = times.get_mut(index) else {
                continue;
            };
            *times += u64::from(entry.weight());
            let Counter { item, bounds, heaviest } = self.counters[index];
            let Some(room) = bounds.hi.checked_sub(*times as u32) else { return false };
            let occurrences = layout.occurrences(item as usize);
            if room == 0 {
                live.iter_mut().zip(occurrences).for_each(|(live, holder)| *live &= !holder);
            } else if room < heaviest && !self.is_coarse {
                for ((live, held), options) in
                    live.iter_mut().zip(occurrences).zip(layout.options.chunks(64))
                {
                    for bit in ones([*live & held]) {
                        *live ^= u64::from(self.matrix.weight(options[bit], item) > room) << bit;
                    }
                }
            }
        }
        true
    }

    fn exclude(&mut self, option: OptionId) -> bool {
        if let Some(position) = self.layout().position(option) {
            let word = self.live_start() + position / 64;
            self.stack[word] &= !(1 << (position % 64));
        }
        true
    }

    fn branch(&mut self, node: &mut Node) -> Result<Branch, Stopped> {
        self.cpu.run(
            #[inline(always)]
            || self.choose(node),
        )
    }
}
