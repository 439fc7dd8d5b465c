//! One method's work on all the roots of a task, on as many threads as it can use.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::queue::{Queue, Ticket};
use super::saved::Saved;
use super::table::Row;
use super::{Plan, Results, Status};
use crate::engine::method::sink::{NO_BOUND, Want, Work};
use crate::engine::method::{Estimate, Feature, Method, Step, Task};
use crate::engine::methods::search::links::Links;
use crate::engine::model::root::{Root, Roots};
use crate::engine::random::{Rng, hash_pair};
use crate::engine::tuning::{LONGEST_SLICE, LONGEST_TURN, SHORTEST_TURN, TURN_SHARE};
use crate::engine::{Best, Counts, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// A repeatable task has at most this part of its roots out at once, since each must do without
/// what the others find,
const WINDOW_SHARE: u64 = 8;
/// and at most this many.
const WIDEST_WINDOW: u64 = 256;
/// A turn ends early once its listed solutions have this many options.
const MOST_FOUND: usize = 1 << 20;

/// What came of one slice of work on a root.
struct RootResult {
    /// `None` if it was stopped.
    step: Option<Step>,
    counts: Counts,
    found: Vec<Vec<OptionId>>,
    best: Option<Best>,
    bound: Cost,
    work: Work,
    steps: u64,
}

pub(super) struct Attempt<'m> {
    task: Task<'m>,
    /// One for each thread that has been at work.
    workers: Vec<Box<dyn Method<'m> + 'm>>,
    is_forkable: bool,
    /// The cost of the best solution so far, and its options in this subproblem if it has them.
    incumbent: Option<(Cost, Option<Vec<OptionId>>)>,
    progress: Progress,
}

struct Progress {
    queue: Queue<RootResult>,
    counted: Counts,
    /// Of a paused root, which a checkpoint still has as pending.
    provisional: Counts,
    bound: Cost,
    spent: Work,
    finished: u64,
    /// The shares of the roots, at the start of this run and now.
    first_share: f64,
    share_left: f64,
}

/// What the threads of one turn share.
struct Turn<'t, 'm> {
    task: &'t Task<'m>,
    progress: &'t mut Progress,
    results: &'t mut Results,
    /// The turn ends when the work in `results` reaches this.
    until: Work,
    /// What a method that cannot be forked gets in one piece.
    whole_budget: Option<Work>,
    threads: usize,
    found_options: usize,
    idle: usize,
    end: Option<Result<Status, Stopped>>,
}

impl<'m> Attempt<'m> {
    pub fn new(task: &Task<'m>, row: &Row, saved: Saved) -> Option<Self> {
        let (task, counted, state) = match saved {
            Saved::Attempt { counted, pending, state }
                if pending.fit(task.matrix().option_count()) =>
            {
                (task.within(pending.0), counted, state)
            }
            _ => (task.clone(), Counts::default(), None),
        };
        debug_assert!(
            row.handles.contains(&Feature::of_goal(task.want))
                && Feature::are_declared(task.matrix(), row.handles),
            "`{}` is offered a task that it does not handle",
            row.name
        );
        let mut method = (row.propose)(&task)?;
        state.into_iter().for_each(|state| method.restore(state));
        let share = task.roots.iter().map(|root| root.share).sum();
        let progress = Progress {
            queue: Queue::new(task.roots.to_vec(), matches!(task.want, Want::First(_))),
            counted,
            provisional: Counts::default(),
            bound: NO_BOUND,
            spent: 0,
            finished: 0,
            first_share: share,
            share_left: share,
        };
        Some(Self { task, workers: vec![method], is_forkable: false, incumbent: None, progress })
    }

    fn add_workers(&mut self) {
        self.is_forkable = self.is_forkable || self.workers[0].fork().is_some();
        // A small task is over before other threads could start.
        if self.is_forkable && self.progress.spent >= self.task.settings().quantum {
            let room = 1 + self.task.settings().memory / (Links::memory(self.task.matrix()) + 1);
            while self.workers.len() < self.task.context.threads.count.min(room) {
                self.workers.push(self.workers[0].fork().expect("it was forked before"));
            }
        }
    }

    /// The work that is left, judged by the roots that are finished.
    fn measured(&self) -> f64 {
        let Progress { ref queue, spent, finished, first_share, share_left, .. } = self.progress;
        let spent = spent as f64;
        if self.is_forkable {
            let done = (1.0 - share_left / first_share).clamp(1e-12, 1.0);
            return (spent * (1.0 - done) / done).max(spent / 16.0);
        }
        let in_hand = self.workers[0].estimate().work;
        let each = if finished > 0 { spent / finished as f64 } else { spent + in_hand };
        let queued = if queue.len() > 1 { each * (queue.len() - 1) as f64 } else { 0.0 };
        // Where each root leaves further roots, the queue stays short however much is left.
        let is_branching = finished > self.task.roots.len() as u64;
        in_hand + if is_branching { queued.max(spent) } else { queued }
    }

    fn find_incumbent(&mut self, results: &Results) {
        if let Some(best) = results.best.as_ref().filter(|_| self.task.want == Want::Cheapest)
            && self.incumbent.as_ref().is_none_or(|(cost, _)| *cost != best.cost)
        {
            self.incumbent = Some((best.cost, self.task.subproblem.locate(&best.options)));
        }
    }
}

fn work_on<'m>(
    task: &Task<'m>,
    method: &mut dyn Method<'m>,
    ticket: &Ticket,
    incumbent: Option<&[OptionId]>,
) -> RootResult {
    let (subproblem, mut sink) = (&task.subproblem, task.sink());
    (sink.cutoff, sink.budget) = (ticket.cutoff - subproblem.offset, ticket.budget);
    sink.incumbent = incumbent;
    sink.rng = Rng::with_seed(hash_pair(task.settings().seed, ticket.number));
    let mut step = method.run(&ticket.root, &mut sink).ok();
    let mut found = std::mem::take(&mut sink.found);
    if let Some(weigher) = &task.weigher {
        let listed = std::mem::take(&mut found);
        step = step.filter(|_| weigher.weigh(&listed, &mut sink).is_ok());
    }
    let best = sink.best.take().map(|(cost, options)| Best {
        cost: cost + subproblem.offset,
        options: subproblem.restore(&options),
    });
    RootResult {
        step,
        counts: sink.take_counts(),
        found: found.iter().map(|options| subproblem.restore(options)).collect(),
        best,
        bound: sink.bound.max(NO_BOUND - subproblem.offset) + subproblem.offset,
        work: sink.work + 500,
        steps: sink.steps,
    }
}

impl Turn<'_, '_> {
    /// Adds up the results that may be, and issues roots in their place.
    fn settle(&mut self) {
        while self.end.is_none() {
            let (task, progress) = (self.task, &mut *self.progress);
            let window = match self.whole_budget {
                Some(_) => 1,
                None if task.repeatable => WIDEST_WINDOW.min(1 + progress.finished / WINDOW_SHARE),
                None => self.threads as u64,
            };
            let cutoff = match task.want {
                Want::Cheapest => self.results.to_beat(task.cutoff),
                _ => task.cutoff,
            };
            let slice = (TURN_SHARE * progress.spent as f64)
                .clamp(task.quanta(SHORTEST_TURN), task.quanta(LONGEST_SLICE));
            progress.queue.issue(
                window as usize,
                cutoff,
                self.whole_budget.unwrap_or(slice as Work),
            );
            if progress.queue.len() == 0 {
                self.end = Some(Ok(Status::Done));
            }
            let Some((ticket, result)) = progress.queue.collect(task.repeatable) else {
                return;
            };
            self.add_up(ticket.root, result);
        }
    }

    fn add_up(&mut self, root: Root, mut result: RootResult) {
        let Self { progress, results, .. } = self;
        progress.spent += result.work;
        results.work += result.work;
        results.steps += result.steps;
        result.best.into_iter().for_each(|best| results.offer(best));
        progress.bound = progress.bound.max(result.bound);
        self.found_options += result.found.iter().map(|options| options.len() + 16).sum::<usize>();
        results.found.append(&mut result.found);
        result.counts.scale(root.weight);
        progress.provisional.add(&result.counts);
        match result.step {
            Some(Step::Done(rest)) => {
                progress.counted.add(&std::mem::take(&mut progress.provisional));
                progress.finished += 1;
                progress.share_left += rest.iter().map(|root| root.share).sum::<f64>() - root.share;
                progress.queue.push(rest);
            }
            Some(Step::GaveUp) => return self.end = Some(Ok(Status::GaveUp)),
            Some(Step::Paused) | None => progress.queue.push_back_paused(root),
        }
        let most_found = if self.task.want == Want::Every { MOST_FOUND } else { 0 };
        if progress.queue.len() == 0 {
            self.end = Some(Ok(Status::Done));
        } else if self.task.context.memory.check_answer(progress.counted.bytes()).is_err() {
            self.end = Some(Err(Stopped));
        } else if results.work >= self.until
            || self.whole_budget.is_some()
            || self.found_options > most_found
        {
            self.end = Some(Ok(Status::Paused));
        }
    }
}

struct Shared<'t, 'm> {
    turn: Mutex<Turn<'t, 'm>>,
    changed: Condvar,
}

impl<'t, 'm> Shared<'t, 'm> {
    fn lock(&self) -> MutexGuard<'_, Turn<'t, 'm>> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, mut work_on: impl FnMut(&Ticket) -> RootResult) {
        let _guard = EndOnPanic(self);
        let mut turn = self.lock();
        loop {
            turn.settle();
            if turn.idle > 0 {
                turn.idle = 0;
                self.changed.notify_all();
            }
            let ticket = loop {
                if turn.end.is_some() {
                    return;
                } else if let Some(ticket) = turn.progress.queue.start() {
                    break ticket;
                }
                turn.idle += 1;
                turn = self.changed.wait(turn).unwrap_or_else(PoisonError::into_inner);
            };
            drop(turn);
            let mut result = work_on(&ticket);
            turn = self.lock();
            if result.step.is_none() {
                result.best.take().into_iter().for_each(|best| turn.results.offer(best));
                turn.results.steps += result.steps;
                turn.end.get_or_insert(Err(Stopped));
            }
            turn.progress.queue.finish(ticket.number, result.step.is_some().then_some(result));
        }
    }
}

/// Wakes the other threads if this one panics, so that the panic is seen and nothing hangs.
struct EndOnPanic<'s, 't, 'm>(&'s Shared<'t, 'm>);

impl Drop for EndOnPanic<'_, '_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().end = Some(Err(Stopped));
            self.0.changed.notify_all();
        }
    }
}

impl Plan for Attempt<'_> {
    fn run(&mut self, budget: Work, results: &mut Results) -> Result<Status, Stopped> {
        self.add_workers();
        if !self.is_forkable {
            self.find_incumbent(results);
        }
        let Self { task, workers, progress, .. } = self;
        // Threads wait for each other at the end of a turn, so a long one lasts as long for each.
        let is_long = !task.repeatable && budget as f64 >= task.quanta(LONGEST_TURN / 4.0);
        let turn = Turn {
            task,
            progress,
            until: results.work + budget * if is_long { workers.len() as Work } else { 1 },
            results,
            whole_budget: (!self.is_forkable).then_some(budget),
            threads: workers.len(),
            found_options: 0,
            idle: 0,
            end: None,
        };
        let shared = Shared { turn: Mutex::new(turn), changed: Condvar::new() };
        let incumbent = self.incumbent.as_ref().filter(|_| !self.is_forkable);
        let incumbent = incumbent.and_then(|(_, options)| options.as_deref());
        task.context.threads.each(workers, |method| {
            shared.work(|ticket| work_on(task, &mut **method, ticket, incumbent));
        });
        shared.lock().end.expect("the threads leave only when the turn has ended")
    }

    fn outline(&self) -> Outline {
        self.workers[0].outline()
    }

    fn save(&self) -> Saved {
        let Progress { counted, queue, provisional, .. } = &self.progress;
        let state = provisional.is_empty().then(|| self.workers[0].save()).flatten();
        Saved::Attempt { counted: counted.clone(), pending: Roots(queue.pending()), state }
    }

    fn counted(&self) -> Counts {
        self.progress.counted.clone()
    }

    fn share(&self) -> f64 {
        let Progress { share_left, spent, .. } = self.progress;
        let in_hand = match self.is_forkable {
            true => 0.0,
            false => spent as f64 / (spent as f64 + self.estimate().work + 1.0),
        };
        (1.0 - share_left * (1.0 - in_hand)).clamp(0.0, 1.0)
    }

    fn bound(&self) -> Cost {
        self.progress.bound
    }

    fn estimate(&self) -> Estimate {
        let (own, measured) = (self.workers[0].estimate(), self.measured());
        let spent = self.progress.spent as f64;
        let work = if !self.is_forkable {
            measured
        } else if spent > own.work && own.trial > 0.0 {
            // Restarts take the largest roots first, so their shares soon look done.
            f64::INFINITY
        } else {
            // The more roots are finished, the more they say, and the less the first probes do.
            let probed = (own.work - spent).max(spent);
            let trust = (spent / (spent + measured + 1.0)).sqrt();
            probed.powf(1.0 - trust) * measured.powf(trust)
        };
        Estimate { work, ..own }
    }
}
