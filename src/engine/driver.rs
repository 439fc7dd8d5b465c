//! The one owner of threads: it hands roots to workers and adds up what they bring back.
//!
//! A root is either pending or wholly added up, so the pending roots are at every moment an
//! exact checkpoint. Each root has a place in an order that no timing can change, and found
//! solutions leave in that order, so the output is the same for any number of threads.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::job::Job;
use super::ledger::Ledger;
use super::links::Links;
use super::plan::Plan;
use super::root::Root;
use super::sink::{Pulse, Want, Work};
use super::worker::{Harvest, Worker};
use super::{Best, Outline};
use crate::matrix::{Cost, OptionId};
use crate::stop::Stopped;

/// How a job ended, unless it was stopped.
#[derive(Default)]
pub(super) struct Finish {
    pub gave_up: bool,
    /// Whether a ceiling may have hidden a solution that is cheaper than the best.
    pub capped: bool,
    pub work: Work,
    /// The solutions, unless the job streams them to the observer.
    pub found: Vec<Vec<OptionId>>,
}

/// A root's place in the order; a child comes after its parent.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    /// When a few solutions are wanted, larger roots come first. Leaving a deep path for the
    /// largest root that is left is a restart that forgets nothing.
    smallness: u64,
    path: Vec<u32>,
}

impl Place {
    fn child(&self, index: usize, root: &Root, want: Want) -> Self {
        let by_size = matches!(want, Want::First(_));
        let smallness = if by_size { u64::MAX - root.share.to_bits() } else { 0 };
        Self {
            smallness: smallness.max(self.smallness),
            path: [&self.path[..], &[index as u32]].concat(),
        }
    }
}

struct Shared<'a, 'o> {
    ledger: &'a mut Ledger<'o>,
    waiting: BTreeMap<Place, Root>,
    running: BTreeMap<Place, Root>,
    /// Solutions that an earlier root may still precede.
    unsettled: BTreeMap<Place, Vec<Vec<OptionId>>>,
    /// For each variant, its pending roots and, while there are any, its plan.
    plans: Vec<(usize, Arc<OnceLock<Plan<'a>>>)>,
    delivered: u64,
    finish: Finish,
    stopped: bool,
}

struct Driver<'a, 'o> {
    job: &'a Job<'a>,
    shared: Mutex<Shared<'a, 'o>>,
    changed: Condvar,
    over: AtomicBool,
}

pub(super) fn drive<'a>(
    job: &'a Job<'a>,
    roots: Vec<Root>,
    ledger: &'a mut Ledger,
) -> Result<Finish, Stopped> {
    let mut shared = Shared {
        ledger,
        waiting: BTreeMap::new(),
        running: BTreeMap::new(),
        unsettled: BTreeMap::new(),
        plans: job.variants.iter().map(|_| Default::default()).collect(),
        delivered: 0,
        finish: Finish::default(),
        stopped: false,
    };
    shared.enqueue(&Place::default(), roots, job.want);
    let driver = Driver {
        job,
        shared: Mutex::new(shared),
        changed: Condvar::new(),
        over: AtomicBool::new(false),
    };
    let threads = job.threads.min(1 + job.settings.memory / (Links::memory(job.matrix) + 1));
    // A small job is over before other threads could start.
    driver.work(if threads > 1 { job.settings.quantum } else { Work::MAX });
    if !driver.is_over() {
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => drop(pool.broadcast(|_| driver.work(Work::MAX))),
            Err(_) => driver.work(Work::MAX),
        }
    }
    let mut shared = driver.lock();
    if shared.stopped {
        let _ = shared.save(job);
        return Err(Stopped);
    }
    Ok(std::mem::take(&mut shared.finish))
}

impl Shared<'_, '_> {
    fn enqueue(&mut self, parent: &Place, roots: Vec<Root>, want: Want) {
        for (index, root) in roots.into_iter().enumerate() {
            self.plans[root.variant].0 += 1;
            self.waiting.insert(parent.child(index, &root, want), root);
        }
    }

    fn save(&mut self, job: &Job) -> ControlFlow<()> {
        self.ledger.save(
            job.variants,
            job.stage,
            self.running.values().chain(self.waiting.values()),
        )
    }

    /// Passes on the solutions that nothing can precede. Breaks when no more are wanted.
    fn deliver(&mut self, job: &Job) -> ControlFlow<()> {
        let pending = [&self.running, &self.waiting].map(|roots| roots.keys().next());
        let first_pending = pending.into_iter().flatten().min().filter(|_| job.want != Want::Every);
        while let Some(entry) = self.unsettled.first_entry()
            && first_pending.is_none_or(|pending| entry.key() < pending)
        {
            for solution in entry.remove() {
                self.delivered += 1;
                if job.streams {
                    self.ledger.outcome.sum += 1u32;
                    self.stopped |= self.ledger.observer.solution(&solution).is_break();
                } else {
                    self.finish.found.push(solution);
                }
                if self.stopped || job.want == Want::First(self.delivered) {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<'a, 'o> Driver<'a, 'o> {
    fn lock(&self) -> MutexGuard<'_, Shared<'a, 'o>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.over.load(Ordering::Relaxed)
    }

    /// The caller holds the lock, so that no waiting thread misses the news.
    fn end(&self) {
        self.over.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// Works on roots until the job is over or has cost `until`.
    fn work(&self, until: Work) {
        let _panic_guard = EndOnPanic(self);
        let mut next = self.next_root(until);
        while let Some((_, first)) = &next {
            let variant = first.variant;
            let plan = Arc::clone(&self.lock().plans[variant].1);
            let mut worker =
                Worker::new(plan.get_or_init(|| Plan::new(self.job, variant)), self.job, self);
            while let Some((place, root)) = next.take_if(|(_, root)| root.variant == variant) {
                let rng = Rng::with_seed(FxBuildHasher.hash_one((self.job.seed, &place.path)));
                let harvest = worker.run(&root, rng);
                self.commit(&place, &root, harvest);
                next = self.next_root(until);
            }
        }
    }

    fn next_root(&self, until: Work) -> Option<(Place, Root)> {
        let mut shared = self.lock();
        while !self.is_over() {
            if shared.waiting.is_empty() && shared.running.is_empty() {
                self.end();
            } else if shared.finish.work >= until {
                break;
            } else if let Some((place, root)) = shared.waiting.pop_first() {
                shared.running.insert(place.clone(), root.clone());
                return Some((place, root));
            } else {
                shared = self.changed.wait(shared).unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    }

    fn commit(&self, place: &Place, root: &Root, harvest: Result<Harvest, Stopped>) {
        let shared = &mut *self.lock();
        if self.is_over() {
            return;
        }
        let Ok(harvest) = harvest else {
            shared.stopped = true;
            return self.end();
        };
        shared.running.remove(place);
        shared.ledger.outcome.sum += harvest.count * root.weight;
        shared.ledger.outcome.steps += harvest.steps;
        shared.finish.work = shared.finish.work.saturating_add(harvest.work);
        shared.ledger.work = shared.ledger.work.saturating_add(harvest.work);
        shared.finish.capped |= harvest.capped;
        if !harvest.found.is_empty() {
            shared.unsettled.insert(place.clone(), harvest.found);
        }
        if !harvest.rest.is_empty() {
            shared.enqueue(place, harvest.rest, self.job.want);
            self.changed.notify_all();
        }
        let (pending, plan) = &mut shared.plans[root.variant];
        *pending -= 1;
        if *pending == 0 {
            *plan = Arc::default();
        }
        if shared.deliver(self.job).is_break() {
            return self.end();
        }
        if !shared.waiting.is_empty() || !shared.running.is_empty() {
            shared.finish.gave_up =
                self.job.patience.is_spent(shared.finish.work, shared.delivered);
            shared.stopped = self.job.settings.stop.is_due() || self.tick(shared).is_break();
            if shared.finish.gave_up || shared.stopped {
                self.end();
            }
        }
    }

    fn tick(&self, shared: &mut Shared) -> ControlFlow<()> {
        shared.ledger.report_if_due(shared.running.values().chain(shared.waiting.values()));
        if shared.ledger.is_save_due() { shared.save(self.job) } else { ControlFlow::Continue(()) }
    }
}

impl Pulse for Driver<'_, '_> {
    fn beat(&self) -> Result<(), Stopped> {
        self.job.settings.stop.check()?;
        let halted = self.is_over()
            || self.shared.try_lock().is_ok_and(|mut shared| self.tick(&mut shared).is_break());
        if halted { Err(Stopped) } else { Ok(()) }
    }

    fn best_cost(&self) -> Option<Cost> {
        self.lock().ledger.best_cost()
    }

    fn offer(&self, solution: Best) {
        self.lock().ledger.offer(solution);
    }

    fn advance(&self, share: f64) {
        self.lock().ledger.unfinished_share = share;
    }

    fn note(&self, outline: Outline) {
        self.lock().ledger.note(outline);
    }
}

/// Wakes the other threads if this one panics, so that the panic is seen and nothing hangs.
struct EndOnPanic<'d, 'a, 'o>(&'d Driver<'a, 'o>);

impl Drop for EndOnPanic<'_, '_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _held = self.0.lock();
            self.0.end();
        }
    }
}
