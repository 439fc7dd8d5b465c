//! Turns a subtree into the form that the vector kernel takes: lanes of at most 16 options, of
//! which a solution has one each, and no two that clash.
//!
//! That is the whole problem only where the lanes imply every other bound.

use super::Bits;
use super::kernel::{Kernel, LANE_WIDTH, MOST_LANES};
use super::layout::{ABSENT, Layout, common, count, ones};
use crate::engine::partial::Partial;
use crate::engine::search::Node;
use crate::engine::shape::{Holders, partition};
use crate::engine::sink::{KERNEL_STEPS_PER_WORK, Want, Work};
use crate::matrix::{Bounds, ItemId, Matrix};
use crate::stop::Stopped;

/// Fewer lanes are quicker to search than to lay out.
const FEWEST_LANES: usize = 4;
/// The kernel cannot hand back part of a subtree, so one with more steps is cut first.
const MOST_STEPS: u64 = 1 << 25;
/// Likewise for the work that its listed solutions will cause.
const MOST_LISTED_WORK: Work = 1 << 29;

pub(super) struct Lanes {
    /// The items of the partition, as a bitset.
    partition: Vec<u64>,
    /// The items whose bounds the lanes do not imply. The search must settle them first.
    unimplied: Vec<ItemId>,
    /// A subtree with this many live options is too large.
    too_many: u32,
    calls: u64,
    steps: u64,
    layout: Layout,
    kernel: Kernel,
}

impl Lanes {
    pub fn find(matrix: &Matrix) -> Option<Self> {
        let holders = matrix.holders();
        let items = partition(matrix, &holders)?;
        let mut partition = vec![0; matrix.items.len().div_ceil(64)];
        items.iter().for_each(|&item| partition[item as usize / 64] |= 1 << (item % 64));
        let unimplied = unimplied(matrix, &holders, &items);
        (items.len() >= FEWEST_LANES && unimplied.len() <= items.len() / 2).then(|| Self {
            partition,
            unimplied,
            too_many: u32::MAX,
            calls: 0,
            steps: 0,
            layout: Layout::default(),
            kernel: Kernel::default(),
        })
    }

    /// The quick part of the test. The kernel rests where subtrees prove too small to pay.
    #[inline(always)]
    pub fn may_apply(&self, open: &[u64]) -> bool {
        let lanes = count(common(&self.partition, open)) as usize;
        (FEWEST_LANES..=MOST_LANES).contains(&lanes) && self.steps + 20_000 >= 200 * self.calls
    }

    /// Gives the sink every solution below the present state. False if the kernel cannot.
    #[inline(always)]
    pub fn finish(&mut self, bits: &Bits, node: &mut Node) -> Result<bool, Stopped> {
        let live = count(bits.live().iter().copied());
        if live >= self.too_many || !self.is_settled(bits) || !self.lay_out(bits) {
            return Ok(false);
        }
        let sink = &mut *node.sink;
        let lanes = self.layout.options.len() / LANE_WIDTH;
        self.kernel.begin(lanes);
        for position in 0..self.layout.options.len() {
            if self.layout.options[position] != ABSENT {
                self.kernel
                    .add_option(position, self.layout.friends(position, bits.matrix, &bits.rows));
            }
        }
        if let Some(foreseen) = &mut sink.foreseen {
            let steps = self.kernel.estimate(sink.steps);
            let fits = steps <= MOST_STEPS as f64;
            *foreseen += if fits { steps } else { 0.0 };
            sink.work += 40 * Work::from(live);
            return Ok(fits);
        }
        let most_listed = (sink.want == Want::Every).then(|| {
            (MOST_LISTED_WORK.min(32 * sink.budget.min(1 << 40)) / sink.solution_work).min(1 << 18)
        });
        let most_steps = MOST_STEPS.min(sink.budget.saturating_mul(4));
        let finished = self.kernel.run(bits.cpu, most_steps, most_listed.map(|most| most as usize));
        let steps = self.kernel.steps();
        sink.work += 20 * Work::from(live) + steps / KERNEL_STEPS_PER_WORK;
        sink.poll()?;
        if !finished {
            self.too_many = live - live / 16;
            return Ok(false);
        }
        (self.calls, self.steps) = (self.calls + 1, self.steps + steps);
        sink.steps += steps;
        if most_listed.is_none() {
            sink.add(self.kernel.solutions());
        }
        let mut options = node.taken.to_vec();
        for positions in self.kernel.listed() {
            options.truncate(node.taken.len());
            options.extend(positions.map(|position| self.layout.options[position]));
            sink.record(&options, 0);
        }
        Ok(true)
    }

    /// Whether each unimplied item is within its bounds whatever is taken from now on.
    fn is_settled(&self, bits: &Bits) -> bool {
        self.unimplied.iter().all(|&item| {
            let item = item as usize;
            let supply = count(common(bits.live(), bits.layout().holders(item)));
            match bits.times().nth(bits.counter_of[item] as usize) {
                Some((counter, times)) => {
                    times >= counter.bounds.lo
                        && times + supply * counter.repeats <= counter.bounds.hi
                }
                None => bits.open()[item / 64] >> (item % 64) & 1 == 0,
            }
        })
    }

    #[inline(always)]
    fn lay_out(&mut self, bits: &Bits) -> bool {
        let (source, options) = (bits.layout(), &mut self.layout.options);
        options.clear();
        for item in ones(common(&self.partition, bits.open())) {
            let end = options.len() + LANE_WIDTH;
            source.push_options(common(bits.live(), source.holders(item)), options);
            if options.len() > end {
                return false;
            }
            options.resize(end, ABSENT);
        }
        self.layout.arrange(bits.matrix, &bits.rows);
        true
    }
}

/// The items whose bounds do not follow from taking one option a lane without a clash.
fn unimplied(matrix: &Matrix, holders: &Holders, lanes: &[ItemId]) -> Vec<ItemId> {
    let empty = Partial::new(matrix);
    let usable = |lane: ItemId| {
        holders[lane].iter().map(|holder| holder.0).filter(|&option| empty.fits(option))
    };
    // The fewest and the most entries that a choice of one option a lane has among some items.
    let held = |is_member: &dyn Fn(ItemId) -> bool| {
        lanes.iter().fold((0, 0), |(least, most), &lane| {
            let entries = usable(lane)
                .map(|option| matrix.options[option].iter().filter(|e| is_member(e.item)).count());
            let (fewest, greatest) =
                entries.fold((usize::MAX, 0), |(a, b), count| (a.min(count), b.max(count)));
            (least + fewest.min(greatest), most + greatest)
        })
    };
    // No 1..=1 item is held twice, so enough entries among them means that each is held.
    let is_primary = |item: ItemId| matrix.bounds(item) == Bounds::PRIMARY;
    let primaries_implied =
        held(&is_primary).0 >= matrix.item_ids().filter(|&item| is_primary(item)).count();
    let is_implied = |item: ItemId| match matrix.bounds(item) {
        Bounds { lo: 0, hi: 0 | 1 | Bounds::UNLIMITED } => true,
        Bounds::PRIMARY if primaries_implied || lanes.contains(&item) => true,
        Bounds { lo, hi } => {
            let (least, most) = held(&|other| other == item);
            least >= lo as usize && (hi == 1 || most <= hi as usize)
        }
    };
    matrix.item_ids().filter(|&item| !is_implied(item)).take(lanes.len()).collect()
}
