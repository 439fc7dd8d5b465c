//! Turns a subtree into the form that the vector kernel takes: lanes of at most 16 options, of
//! which a solution has one each, and no two that clash.
//!
//! That is the whole problem only where the lanes imply every other bound. Where a lane may give
//! no option, the kernel runs once for each pick of the lanes that do.

use std::ops::RangeInclusive;

use super::Bits;
use super::kernel::{Kernel, LANE_WIDTH, MOST_LANES};
use super::layout::{ABSENT, Layout};
use super::picks::Picks;
use super::tiling::Tiling;
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{KERNEL_STEPS_PER_WORK, Sink, Want, Work};
use crate::engine::methods::search::Node;
use crate::engine::model::bitset::{common, count, ones};
use crate::engine::model::subproblem::Subproblem;
use crate::engine::random::Rng;
use crate::matrix::{Bounds, ItemId, Lists, OptionId};
use crate::stop::Stopped;

/// Fewer lanes are quicker to search than to lay out.
const FEWEST_LANES: usize = 4;
/// The kernel cannot hand back part of a subtree, so one with more steps is cut first.
const MOST_STEPS: u64 = 1 << 25;
/// Likewise for the work that its listed solutions will cause.
const MOST_LISTED_WORK: Work = 1 << 29;

/// What it costs to start the kernel on another pick of lanes.
const STEPS_PER_RUN: u64 = 3000;
const WORK_PER_LISTED_OPTION: Work = 2;
const WORK_PER_OPTIONAL_LANE: Work = 50;
/// An estimate shares so many probes among at most so many picks.
const PROBES: u32 = 32;
const SAMPLES: u64 = 4;

pub(super) struct Lanes {
    /// The items of the lanes that must give an option, as a bitset.
    needed: Vec<u64>,
    /// Those that may give none.
    optional: Vec<ItemId>,
    /// The items whose bounds the lanes do not imply. The search must settle them first.
    unimplied: Vec<ItemId>,
    /// Items that cross the lanes, and so can align them.
    across: Vec<ItemId>,
    /// A subtree with this many live options is too large.
    too_many: u32,
    /// The limit on steps under which that was learnt.
    most_steps: u64,
    calls: u64,
    steps: u64,
    layout: Layout,
    kernel: Kernel,
    /// Solutions without the options above the subtree, until all its picks are done.
    listed: Lists<OptionId>,
}

impl Lanes {
    pub fn find(subproblem: &Subproblem) -> Option<Self> {
        let matrix = &subproblem.matrix;
        let Tiling { lanes, unimplied, across } = Tiling::find(subproblem)?;
        let (mut needed, mut optional) = (vec![0; matrix.items.len().div_ceil(64)], Vec::new());
        for &item in &lanes {
            match matrix.bounds(item).lo {
                0 => optional.push(item),
                _ => needed[item as usize / 64] |= 1 << (item % 64),
            }
        }
        (lanes.len() >= FEWEST_LANES && unimplied.len() <= lanes.len() / 2).then(|| Self {
            needed,
            optional,
            unimplied,
            across,
            too_many: u32::MAX,
            most_steps: 0,
            calls: 0,
            steps: 0,
            layout: Layout::default(),
            kernel: Kernel::default(),
            listed: Lists::default(),
        })
    }

    /// Forgets what earlier roots taught, if it must not matter or no longer holds.
    pub fn begin(&mut self, sink: &Sink) {
        let most_steps = MOST_STEPS.min(sink.budget.saturating_mul(4));
        if sink.repeatable || most_steps > self.most_steps {
            (self.too_many, self.calls, self.steps) = (u32::MAX, 0, 0);
        }
        self.most_steps = most_steps;
    }

    /// The quick part of the test. The kernel rests where subtrees prove too small to pay.
    #[inline(always)]
    pub fn may_apply(&self, open: &[u64]) -> bool {
        let needed = count(common(&self.needed, open)) as usize;
        (FEWEST_LANES.saturating_sub(self.optional.len())..=MOST_LANES).contains(&needed)
            && self.steps + 20_000 >= 200 * self.calls
    }

    /// Gives the sink every solution below the present state. False if the kernel cannot.
    #[inline(always)]
    pub fn finish(&mut self, bits: &Bits, node: &mut Node) -> Result<bool, Stopped> {
        let live = count(bits.live().iter().copied());
        if live >= self.too_many {
            return Ok(false);
        }
        let Some(sizes) = self.sizes(bits, node) else {
            return Ok(false);
        };
        let sink = &mut *node.sink;
        sink.work += WORK_PER_OPTIONAL_LANE * self.optional.len() as Work;
        let Some(picks) = self.lay_out(bits, sizes) else {
            return Ok(false);
        };
        let is_aligned = self.align(bits);
        self.layout.arrange(bits.matrix, &bits.rows);
        self.kernel.begin(picks.lanes, is_aligned);
        for position in 0..self.layout.options.len() {
            if self.layout.options[position] != ABSENT {
                self.kernel.add_option(
                    position,
                    self.layout.compatible(position, bits.matrix, &bits.rows),
                );
            }
        }
        sink.work += 20 * Work::from(live);
        if let Some(foreseen) = &mut sink.foreseen {
            let steps = self.foresee(&picks, sink.steps);
            let fits = steps <= MOST_STEPS as f64;
            *foreseen += if fits { steps } else { 0.0 };
            sink.work += 20 * Work::from(live) * picks.count().clamp(1, SAMPLES);
            return Ok(fits);
        }
        // Without the lessons of earlier roots, a sample must tell what is too large.
        if sink.repeatable && 2.0 * self.foresee(&picks, sink.steps) > self.most_steps as f64 {
            sink.work += 20 * Work::from(live);
            return Ok(false);
        }
        let finished = self.run(&picks, bits.cpu, node)?;
        if !finished {
            self.too_many = live - live / 16;
        }
        Ok(finished)
    }

    /// Runs the kernel on each pick. False, with no solution given, if that passes a limit.
    #[inline(always)]
    fn run(&mut self, picks: &Picks, cpu: Cpu, node: &mut Node) -> Result<bool, Stopped> {
        let most_listed = (node.sink.want == Want::Every).then(|| {
            let most_work = MOST_LISTED_WORK.min(32 * node.sink.budget.min(1 << 40));
            (most_work / node.sink.solution_work).min(1 << 18) as usize
        });
        let (mut steps, mut solutions, mut runs) = (0, 0, 0);
        self.listed = Lists::default();
        for lanes in picks.all() {
            let room = most_listed.map(|most| most.saturating_sub(self.listed.len()));
            self.kernel.select(lanes.into_iter());
            let left = self.most_steps.saturating_sub(steps + runs * STEPS_PER_RUN);
            let finished = self.kernel.run(cpu, left, room);
            node.sink.work +=
                (self.kernel.steps() + runs.min(1) * STEPS_PER_RUN) / KERNEL_STEPS_PER_WORK;
            node.sink.poll()?;
            if !finished {
                return Ok(false);
            } else if most_listed.is_some() {
                self.keep_listed(node);
            }
            (steps, runs) = (steps + self.kernel.steps(), runs + 1);
            solutions += self.kernel.solutions();
        }
        (self.calls, self.steps) = (self.calls + 1, self.steps + steps);
        node.sink.steps += steps;
        if most_listed.is_none() {
            node.sink.add(solutions);
        }
        let mut options = node.taken.to_vec();
        for below in self.listed.iter() {
            options.truncate(node.taken.len());
            options.extend_from_slice(below);
            node.sink.record(&options, node.cost + node.sink.subproblem.total_cost(below));
        }
        Ok(true)
    }

    /// Keeps the solutions of the kernel's last run that are within the cutoff.
    fn keep_listed(&mut self, node: &mut Node) {
        let (subproblem, slack) = (node.sink.subproblem, node.sink.cutoff - node.cost);
        let has_costs = !subproblem.costs.is_empty();
        for positions in self.kernel.listed() {
            node.sink.work += WORK_PER_LISTED_OPTION * positions.len() as Work;
            let options = positions.map(|position| self.layout.options[position]);
            if !has_costs || slack >= options.clone().map(|it| subproblem.cost(it)).sum() {
                self.listed.push(options);
            }
        }
    }

    /// The steps that the kernel would take for all the picks.
    #[inline(always)]
    fn foresee(&mut self, picks: &Picks, seed: u64) -> f64 {
        let (mut rng, runs) = (Rng::with_seed(seed), picks.count());
        let samples = runs.min(SAMPLES) as u32;
        let mut steps = 0.0;
        for _ in 0..samples {
            self.kernel.select(picks.random(&mut rng).into_iter());
            steps += self.kernel.estimate(PROBES / samples, &mut rng) / f64::from(samples);
        }
        steps * runs as f64 + (runs.saturating_sub(1) * STEPS_PER_RUN) as f64
    }

    /// How many more options a solution may have. `None` unless each unimplied item asks only for
    /// such a number, or is within its bounds whatever is taken from now on.
    fn sizes(&self, bits: &Bits, node: &Node) -> Option<RangeInclusive<usize>> {
        let (mut least, mut most) = bits.affordable(node).into_inner();
        for item in self.unimplied.iter().map(|&item| item as usize) {
            let Some((counter, times)) = bits.times().nth(bits.counter_of[item] as usize) else {
                (bits.open()[item / 64] >> (item % 64) & 1 == 0).then_some(())?;
                continue;
            };
            let Bounds { lo, hi } = counter.bounds;
            if counter.heaviest == 1 && bits.holds_all(counter) {
                (least, most) = (least.max(lo.saturating_sub(times)), most.min(hi - times));
            } else {
                let supply = count(common(bits.live(), bits.layout().occurrences(item)));
                (times >= lo
                    && times.saturating_add(supply.saturating_mul(counter.heaviest)) <= hi)
                    .then_some(())?;
            }
        }
        (most as usize >= FEWEST_LANES).then_some(least as usize..=most as usize)
    }

    /// The needed lanes come first.
    #[inline(always)]
    fn lay_out(&mut self, bits: &Bits, sizes: RangeInclusive<usize>) -> Option<Picks> {
        let (source, options) = (bits.layout(), &mut self.layout.options);
        let occurrences = |item: usize| common(bits.live(), source.occurrences(item));
        let needed = || ones(common(&self.needed, bits.open()));
        let optional = self.optional.iter().map(|&item| item as usize);
        options.clear();
        for item in needed().chain(optional.filter(|&item| occurrences(item).any(|word| word != 0)))
        {
            let end = options.len() + LANE_WIDTH;
            source.push_options(occurrences(item), options);
            if options.len() > end {
                return None;
            }
            options.resize(end, ABSENT);
        }
        let picks = Picks::new(options.len() / LANE_WIDTH, needed().count(), sizes);
        if picks.lanes < FEWEST_LANES || picks.count() * STEPS_PER_RUN > MOST_STEPS {
            return None;
        }
        Some(picks)
    }

    /// Moves each option to the place of its crossing item, if a lane has room for the open ones.
    fn align(&mut self, bits: &Bits) -> bool {
        let is_open = |&&item: &&ItemId| bits.open()[item as usize / 64] >> (item % 64) & 1 == 1;
        let open: Vec<ItemId> = self.across.iter().filter(is_open).copied().collect();
        if open.is_empty() || open.len() > LANE_WIDTH {
            return false;
        }
        for lane in self.layout.options.chunks_mut(LANE_WIDTH) {
            let mut aligned = [ABSENT; LANE_WIDTH];
            for &option in lane.iter().filter(|&&option| option != ABSENT) {
                let mut items = bits.matrix.options[option].iter().map(|entry| entry.item);
                let place = items.find_map(|item| open.iter().position(|&other| other == item));
                aligned[place.expect("a live option holds an open crossing item")] = option;
            }
            lane.copy_from_slice(&aligned);
        }
        true
    }
}
