//! Where items split the options into lanes that give one each, keeps one option of each lane and
//! moves those in conflict (the min-conflicts repair of Minton and others, 1992).
//!
//! An item that stays broken grows heavier, which leads out of local minima (Morris's breakout).
//! It needs no occurrence lists, so it starts at once even on a million options.

use std::ops::Range;

use crate::engine::Outline;
use crate::engine::method::sink::{Sink, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::methods::remainder::Remainder;
use crate::engine::model::root::Root;
use crate::engine::model::subproblem::Subproblem;
use crate::matrix::{Bounds, Entry, ItemId, Matrix, OptionId};
use crate::stop::Stopped;

/// The work, for each entry of the matrix, within which it succeeds if it ever does.
const TRIAL: f64 = 100.0;

pub(crate) fn propose<'m>(task: &Task<'m>) -> Proposal<'m> {
    let applies = task.subproblem.costs.is_empty();
    applies.then(|| Box::new(Conflicts { task: task.clone(), rest: None, state: None }) as _)
}

/// Runs of options that are all the options of a 1..=1 item, if such runs make up the matrix.
fn runs(subproblem: &Subproblem) -> Option<Vec<Range<OptionId>>> {
    let (matrix, supply) = (&*subproblem.matrix, subproblem.totals());
    let (mut runs, mut start, count) = (Vec::new(), 0, matrix.option_ids().end);
    while start < count {
        let run = |entry: &Entry| {
            let mut run = start..count.min(start + supply[entry.item as usize]);
            let is_run = matrix.bounds(entry.item) == Bounds::PRIMARY
                && run.len() == supply[entry.item as usize] as usize
                && run.all(|option| {
                    let entries = &matrix.options[option];
                    entries.contains(entry) && entries.iter().all(|it| it.tint() == 0)
                });
            is_run.then_some(start..run.end)
        };
        runs.push(matrix.options[start].iter().find_map(run)?);
        start = runs[runs.len() - 1].end;
    }
    Some(runs)
}

struct State {
    lanes: Vec<Range<OptionId>>,
    /// One for each of the first lanes, and in the end for all.
    chosen: Vec<OptionId>,
    times: Vec<u32>,
    weights: Vec<i32>,
    /// By item: what one more option on it adds to the weight of the broken bounds.
    prices: Vec<i32>,
    broken: usize,
    /// The lane that moved last.
    last: usize,
}

impl State {
    fn new(subproblem: &Subproblem) -> Option<Self> {
        let matrix = &*subproblem.matrix;
        let (lanes, items) = (runs(subproblem)?, matrix.items.len());
        let mut state = Self {
            lanes,
            chosen: Vec::new(),
            times: vec![0; items],
            weights: vec![1; items],
            prices: vec![0; items],
            broken: matrix.items.iter().filter(|bounds| bounds.lo > 0).count(),
            last: 0,
        };
        matrix.item_ids().for_each(|item| state.reprice(matrix, item));
        Some(state)
    }

    fn reprice(&mut self, matrix: &Matrix, item: ItemId) {
        let (Bounds { lo, hi }, times) = (matrix.bounds(item), self.times[item as usize]);
        let sign = i32::from(times >= hi) - i32::from(times < lo);
        self.prices[item as usize] = sign * self.weights[item as usize];
    }

    fn hold(&mut self, matrix: &Matrix, option: OptionId, change: i32) {
        for &Entry { item, .. } in &matrix.options[option] {
            let (bounds, times) = (matrix.bounds(item), &mut self.times[item as usize]);
            self.broken += usize::from(bounds.contains(*times));
            *times = times.wrapping_add_signed(change);
            self.broken -= usize::from(bounds.contains(*times));
            self.reprice(matrix, item);
        }
    }

    /// Takes one of the lane's cheapest options.
    fn choose(&mut self, matrix: &Matrix, lane: usize, sink: &mut Sink) -> OptionId {
        let Range { start, end } = self.lanes[lane];
        let (mut least, mut best, from) =
            (i64::MAX, start, start + sink.rng.below((end - start).into()) as u32);
        for part in [from..end, start..from] {
            for option in part {
                let entries = matrix.options[option].iter();
                let price = entries.map(|entry| i64::from(self.prices[entry.item as usize])).sum();
                if price < least {
                    (least, best) = (price, option);
                }
            }
        }
        sink.work += 50 + (end - start) as Work * (2 + matrix.options[best].len() as Work);
        self.hold(matrix, best, 1);
        best
    }

    fn grow(&mut self, matrix: &Matrix, item: ItemId) {
        self.weights[item as usize] = self.weights[item as usize].saturating_add(1);
        self.reprice(matrix, item);
    }

    fn step(&mut self, matrix: &Matrix, sink: &mut Sink) {
        let count = self.lanes.len();
        if self.chosen.len() < count {
            let option = self.choose(matrix, self.chosen.len(), sink);
            return self.chosen.push(option);
        }
        let is_over = |state: &Self, entry: &Entry| {
            state.times[entry.item as usize] > matrix.bounds(entry.item).hi
        };
        let is_in_conflict = |lane: &usize| {
            sink.work += 8;
            matrix.options[self.chosen[*lane]].iter().any(|entry| is_over(self, entry))
        };
        let conflicting = (self.last + 1..count).chain(0..=self.last).find(is_in_conflict);
        if conflicting.is_none() {
            for item in matrix.item_ids() {
                if self.times[item as usize] < matrix.bounds(item).lo {
                    self.grow(matrix, item);
                }
            }
            sink.work += matrix.items.len() as Work;
        }
        let lane = conflicting.unwrap_or_else(|| sink.rng.index(count));
        let before = self.chosen[lane];
        self.hold(matrix, before, -1);
        (self.chosen[lane], self.last) = (self.choose(matrix, lane, sink), lane);
        if self.chosen[lane] == before {
            for entry in &matrix.options[before] {
                if is_over(self, entry) {
                    self.grow(matrix, entry.item);
                }
            }
        }
    }
}

struct Conflicts<'m> {
    task: Task<'m>,
    /// Present if some options are forced.
    rest: Option<Remainder>,
    state: Option<State>,
}

impl<'m> Method<'m> for Conflicts<'m> {
    fn outline(&self) -> Outline {
        Outline::new("conflicts", "repair of conflicts", "each lane gives one option")
    }

    fn estimate(&self) -> Estimate {
        Estimate::on_trial(self.task.per_entry(TRIAL), 0.0)
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let whole = sink.subproblem;
        if self.state.is_none() {
            sink.work += self.task.per_entry(3.0) as Work;
            if !Remainder::is_needless(whole, root) {
                sink.work += self.task.per_entry(30.0) as Work;
                self.rest = Remainder::at(whole, root);
            }
        }
        let subproblem = self.rest.as_ref().map_or(whole, |rest| &rest.subproblem);
        let matrix = &*subproblem.matrix;
        self.state = self.state.take().or_else(|| State::new(subproblem));
        let Some(state) = self.state.as_mut().filter(|state| !state.lanes.is_empty()) else {
            return Ok(Step::GaveUp);
        };
        loop {
            state.step(matrix, sink);
            sink.steps += 1;
            sink.poll()?;
            if state.broken == 0 {
                let chosen = &state.chosen;
                sink.record(
                    &self.rest.as_ref().map_or(chosen.clone(), |it| it.complete(chosen)),
                    0,
                );
                return Ok(Step::GaveUp);
            } else if sink.is_spent() {
                return Ok(Step::Paused);
            }
        }
    }
}
