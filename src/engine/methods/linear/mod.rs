//! The linear relaxation of the whole subproblem, for a bound, for prices and for solutions.
//!
//! Rounds of cuts tighten it while they pay. On large sparse matrices it is then all but whole,
//! and rounding often meets the bound. Otherwise the search gets its cuts and prices, and dives
//! look for better solutions: each takes some of the doubtful options, and solves again.

mod cliques;
mod cuts;
mod program;
pub(crate) mod refutation;
mod rounding;

use std::sync::Arc;

use itertools::Itertools;

use self::cliques::cliques;
use self::cuts::{TOLERANCE, cuts};
use self::program::Program;
use self::rounding::{combine, round};
use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Want, Work};
use crate::engine::method::{Estimate, Lease, Method, Proposal, Step, Task};
use crate::engine::methods::search::relax::{Relaxed, granularity, price_of_cost};
use crate::engine::model::partial::Partial;
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Cost, Entry, Lists, Matrix, OptionId};
use crate::stop::Stopped;

/// Cutting ends when so many rounds together have closed less than this part of the gap.
const IDLE_ROUNDS: usize = 4;
const LEAST_GAIN: f64 = 0.1;
/// Restarts in a round of cuts. The first has twice as many.
const RESTARTS: u32 = 2;
/// Restarts after the last round, which settle the bound and the prices that the search gets.
const LAST_RESTARTS: u32 = 16;
/// Its share falls as the gap to the best solution passes this part of the bound, since cuts and
/// dives close only small gaps.
const SMALL_GAP: f64 = 0.04;
/// The search is given the cuts if they have closed this part of the gap.
const WORTHWHILE_GAIN: f64 = 0.25;
/// The same where items partition the options. The search's steps are then cheap, and cuts slow them.
const DECISIVE_GAIN: f64 = 0.75;
/// A step of a dive takes one in so many of the doubtful options, by their amounts and this noise.
const DIVE_PARTS: usize = 30;
const DIVE_NOISE: f32 = 0.3;
/// Larger costs could overflow the exact bound.
const LARGEST_COST: Cost = 1 << 60;
/// With a copy for the dives, and with cuts.
const BYTES_PER_ENTRY: usize = 150;
const MOST_ENTRIES: usize = 1 << 20;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let costs = &task.subproblem.costs;
    let applies = task.want == Want::Cheapest
        && task.matrix().options.values().len() <= MOST_ENTRIES
        && costs.iter().any(|&cost| cost != 0)
        && costs.iter().all(|cost| cost.abs() < LARGEST_COST);
    applies.then(|| {
        Box::new(Linear {
            task: task.clone(),
            memory: task.context.memory.lease(),
            program: None,
            stage: Stage::Cutting(0),
            bounds: Vec::new(),
            best: None,
            is_close: true,
        }) as _
    })
}

fn bytes(matrix: &Matrix) -> usize {
    BYTES_PER_ENTRY * (matrix.options.values().len() + matrix.option_count())
}

fn work_per_restart(task: &Task) -> f64 {
    task.per_entry(200.0) + task.quanta(0.5)
}

enum Stage {
    /// After so many restarts in this round.
    Cutting(u32),
    /// Likewise, after the last round.
    Polishing(u32),
    Diving(Box<Program>),
}

struct Linear<'m> {
    task: Task<'m>,
    memory: Lease<'m>,
    program: Option<Program>,
    stage: Stage,
    /// After each round.
    bounds: Vec<f64>,
    best: Option<Vec<OptionId>>,
    is_close: bool,
}

impl Linear<'_> {
    fn offer_rounded(&mut self, amounts: &[f32], sink: &mut Sink) {
        let subproblem = sink.subproblem;
        sink.work += self.task.per_entry(25.0) as Work;
        let Some(mut options) = round(subproblem, amounts) else { return };
        for other in self.best.as_deref().into_iter().chain(sink.incumbent) {
            options = combine(subproblem, other, &options);
        }
        debug_assert!(subproblem.matrix.is_solution(&options));
        let cost = subproblem.total_cost(&options);
        if cost <= sink.cutoff {
            sink.record(&options, cost);
        }
        self.best = Some(options);
    }

    fn take_stock(&mut self, program: &Program, sink: &mut Sink) {
        let (bound, fraction) = program.bound(&program.prices(), &sink.subproblem.costs);
        let unit = granularity(&sink.subproblem.costs);
        sink.bound = sink.bound.max(-(-bound).div_euclid(unit) * unit);
        self.bounds.push(self.bounds.last().map_or(fraction, |last| last.max(fraction)));
        self.offer_rounded(&program.amounts, sink);
        let gap = ((sink.cutoff + 1 - unit) as f64 - fraction).max(f64::MIN_POSITIVE);
        self.is_close = gap < SMALL_GAP * fraction.abs();
    }

    /// Whether the bound has closed a fair part of the gap since that round.
    fn has_gained(&self, since: usize, part: f64, sink: &Sink) -> bool {
        let (earlier, latest) = (self.bounds[since], self.bounds[self.bounds.len() - 1]);
        let unit = granularity(&sink.subproblem.costs);
        let gap =
            ((sink.cutoff + 1 - unit) as f64 - earlier).min(earlier.abs() / 8.0 + unit as f64);
        latest - earlier > part * gap.max(unit as f64 / 8.0)
    }

    fn end_round(&mut self, program: &mut Program, sink: &mut Sink) -> Stage {
        self.take_stock(program, sink);
        let since = self.bounds.len().checked_sub(IDLE_ROUNDS + 1);
        if since.is_some_and(|since| !self.has_gained(since, LEAST_GAIN, sink)) {
            return Stage::Polishing(0);
        }
        let mut new = cliques(sink.subproblem, &program.amounts, &mut sink.work);
        for is_upper in [true, false] {
            new.extend(cuts(program.rows(), &program.amounts, is_upper, &mut sink.work));
        }
        // Cuts may have twice the entries of the matrix, and a round may add half of them.
        let mut room = self.task.matrix().options.values().len();
        program.change_rows(|rows| {
            rows.retain(|row| row.item.is_some() || row.price != 0.0);
            let all = new.into_iter();
            let old = rows.iter().filter(|row| row.item.is_none());
            room =
                (2 * room).saturating_sub(old.map(|row| row.terms.len()).sum()).min(room / 2 + 20);
            rows.extend(all.take_while(|cut| {
                room.checked_sub(cut.terms.len()).map(|left| room = left).is_some()
            }));
        });
        Stage::Cutting(0)
    }

    /// Leaves the cuts and prices for the bounded search, if they are worth their entries.
    fn publish(&self, program: &Program, sink: &Sink) {
        let (subproblem, matrix) = (sink.subproblem, self.task.matrix());
        let gain = if subproblem.partition().is_some() { DECISIVE_GAIN } else { WORTHWHILE_GAIN };
        if !self.has_gained(0, gain, sink) {
            return;
        }
        let scale = program.typical_cost * price_of_cost(&subproblem.costs);
        let (mut items, mut prices) = (matrix.items.clone(), vec![0.0; matrix.items.len()]);
        let mut entries: Vec<Vec<Entry>> = matrix.options.iter().map(<[_]>::to_vec).collect();
        for row in program.rows().iter().filter(|row| row.price != 0.0) {
            let item = row.item.unwrap_or_else(|| {
                let item = items.len() as u32;
                for term in &row.terms {
                    entries[term.option as usize].push(Entry::weighted(item, term.weight()));
                }
                items.push(row.bounds);
                prices.push(0.0);
                item
            });
            prices[item as usize] = (f64::from(row.price) * scale) as f32;
        }
        let matrix = Matrix { items, options: Lists::from_iter(entries), ..Matrix::default() };
        if Relaxed::supports(&matrix) {
            let mut cut = Subproblem::default();
            (cut.matrix, cut.costs) = (std::borrow::Cow::Owned(matrix), subproblem.costs.clone());
            cut.first_prices
                .get_or_init(|| (prices, program.bound(&program.prices(), &subproblem.costs).0));
            subproblem.with_cuts.get_or_init(|| Arc::new(cut));
        }
    }

    /// Takes a few of the largest doubtful options for good. False if none is left.
    fn dive(&self, program: &mut Program, sink: &mut Sink) -> bool {
        let matrix = self.task.matrix();
        let mut partial = Partial::new(matrix);
        matrix
            .option_ids()
            .filter(|&it| program.floors[it as usize] > 0.0)
            .for_each(|it| partial.add(it));
        let is_doubtful = |&option: &OptionId| {
            (TOLERANCE..1.0 - TOLERANCE).contains(&program.amounts[option as usize])
                && partial.fits(option)
        };
        let mut doubtful = matrix.option_ids().filter(is_doubtful).collect_vec();
        doubtful.sort_by_cached_key(|&option| {
            (-1e3 * (program.amounts[option as usize] + DIVE_NOISE * sink.rng.fraction() as f32))
                as i32
        });
        for &option in doubtful.iter().take(doubtful.len().div_ceil(DIVE_PARTS)) {
            if partial.fits(option) {
                partial.add(option);
                program.floors[option as usize] = 1.0;
            }
        }
        !doubtful.is_empty()
    }

    fn advance(&mut self, program: &mut Program, sink: &mut Sink) {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Cutting(0)) {
            Stage::Cutting(restarts) => {
                program.improve(&mut sink.work);
                let needed = RESTARTS * if self.bounds.is_empty() { 2 } else { 1 };
                if restarts + 1 < needed {
                    Stage::Cutting(restarts + 1)
                } else {
                    self.end_round(program, sink)
                }
            }
            Stage::Polishing(LAST_RESTARTS) => {
                self.take_stock(program, sink);
                self.publish(program, sink);
                Stage::Diving(Box::new(program.clone()))
            }
            Stage::Polishing(restarts) => {
                program.improve(&mut sink.work);
                Stage::Polishing(restarts + 1)
            }
            Stage::Diving(mut dived) => {
                let goes_on = self.dive(&mut dived, sink);
                dived.improve(&mut sink.work);
                self.offer_rounded(&dived.amounts, sink);
                Stage::Diving(if goes_on { dived } else { Box::new(program.clone()) })
            }
        };
    }
}

impl<'m> Method<'m> for Linear<'m> {
    fn outline(&self) -> Outline {
        Outline::new("linear", "linear programming with cuts", "its bound meets the best solution")
    }

    fn estimate(&self) -> Estimate {
        let step = work_per_restart(&self.task);
        match self.stage {
            _ if !self.is_close => Estimate::unlikely(step),
            Stage::Cutting(_) | Stage::Polishing(_) => Estimate::open_ended(step),
            Stage::Diving(_) => Estimate::on_trial(self.task.per_entry(2000.0), step),
        }
    }

    fn run(&mut self, _: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        if !self.memory.hold(bytes(self.task.matrix())) {
            return Ok(Step::GaveUp);
        }
        let mut program = self
            .program
            .take()
            .unwrap_or_else(|| Program::new(sink.subproblem, &sink.subproblem.costs));
        loop {
            self.advance(&mut program, sink);
            sink.steps += 1;
            sink.poll()?;
            if sink.is_spent() || sink.bound > sink.cutoff {
                self.program = Some(program);
                return Ok(Step::Paused);
            }
        }
    }
}
