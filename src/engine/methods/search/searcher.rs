//! The search as a method: a brief try, an estimate, a cut by symmetry, and then slice upon slice.

use std::sync::Arc;

use itertools::Itertools;
use self_cell::self_cell;

use super::bits::Bits;
use super::connected::Connected;
use super::links::{Links, MOST_COMPARED};
use super::probe::{TreeSize, estimate};
use super::relax::Relaxed;
use super::{Space, search};
use crate::engine::cpu::Cpu;
use crate::engine::method::sink::{MILLISECOND, NO_CUTOFF, Sink, Want, Work};
use crate::engine::method::{Estimate, Method, Proposal, Step, Task};
use crate::engine::model::root::Root;
use crate::engine::model::shape::is_covering;
use crate::engine::model::subproblem::Subproblem;
use crate::engine::split::automorphisms;
use crate::engine::split::symmetry::{orbits, with_images};
use crate::engine::tuning::{
    BRIEF_OPTIMUM, BRIEF_SEARCH, LEAST_ROOT_WORK, PROBING, SYMMETRY_SEARCH,
};
use crate::engine::{Outline, Strategy};
use crate::matrix::Lists;
use crate::stop::Stopped;

const MOST_SYMMETRIC_ROOTS: f64 = 50_000.0;
/// Where steps cost more than this on average, the kernel takes too few of them to matter.
const MOST_KERNEL_STEP_WORK: f64 = 5.0;
/// Where bounds help to find a packing, they mostly do so within so many quanta.
const PACKING_TRIAL: f64 = 40.0;
/// About a year.
const MOST_EXHAUSTIVE: f64 = 3e16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Plain,
    /// Pruned by Lagrangian bounds.
    Bounded,
    /// Looks for a few solutions, or the cheapest, as if it listed them all, for the sake of the kernel.
    Exhaustive,
    /// Gives up after the brief try.
    Brief,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// After so many brief tries have failed.
    Trying(u8),
    Probing,
    Cutting,
    Searching,
}

pub(crate) fn plain<'m>(task: &Task<'m>) -> Proposal<'m> {
    Searcher::propose(task, Style::Plain, Stage::Trying(0))
}

pub(crate) fn brief<'m>(task: &Task<'m>) -> Proposal<'m> {
    (task.want == Want::Cheapest)
        .then(|| Searcher::propose(task, Style::Brief, Stage::Trying(0)))?
}

pub(crate) fn bounded<'m>(task: &Task<'m>) -> Proposal<'m> {
    let matrix = task.matrix();
    let has_bound = if task.subproblem.costs.is_empty() {
        task.want.is_selective()
            && matrix.connections.is_empty()
            && matrix.items.iter().any(|bounds| bounds.lo > 1)
            && matrix.options.values().iter().all(|entry| entry.tint() == 0)
    } else {
        !task.settings().by_cost
    };
    (has_bound && Relaxed::supports(matrix))
        .then(|| Searcher::propose(task, Style::Bounded, Stage::Trying(0)))?
}

pub(crate) fn exhaustive<'m>(task: &Task<'m>) -> Proposal<'m> {
    (task.want.is_selective() && Store::usual(task).bits)
        .then(|| Searcher::propose(task, Style::Exhaustive, Stage::Probing))?
}

/// How the options that are still possible are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Store {
    pub bits: bool,
    /// Whether `bits` may hand subtrees to its vector kernel.
    pub kernel: bool,
    pub bounded: bool,
}

type AnySpace<'s> = Box<dyn Space + 's>;

self_cell!(
    pub(crate) struct OwnedSpace<'m> {
        owner: Arc<Subproblem<'m>>,
        #[not_covariant]
        dependent: AnySpace,
    }
);

impl Store {
    /// Bitsets where they fit.
    pub fn usual(task: &Task) -> Self {
        let bits = task.settings().strategy != Strategy::Links && Bits::supports(task.matrix());
        Self { bits, kernel: true, bounded: false }
    }

    pub fn plain_space<'s>(self, subproblem: &'s Subproblem) -> AnySpace<'s> {
        let space: AnySpace = if self.bits {
            Box::new(Bits::new(subproblem, Cpu::chosen(), self.kernel && !self.bounded))
        } else {
            Box::new(Links::new(&subproblem.matrix))
        };
        Connected::around(space, &subproblem.matrix)
    }

    /// `setup` counts the work of the first prices.
    pub fn space<'m>(self, task: &Task<'m>, setup: &mut Sink) -> Result<OwnedSpace<'m>, Stopped> {
        // Laying out a huge matrix is slow, and so was making the subproblem.
        task.settings().stop.check()?;
        OwnedSpace::try_new(Arc::clone(&task.subproblem), |subproblem| {
            let plain = self.plain_space(subproblem);
            Ok(if self.bounded { Box::new(Relaxed::new(plain, subproblem, setup)?) } else { plain })
        })
    }
}

/// The work of one path to a solution.
pub(crate) fn dive_work(task: &Task) -> f64 {
    let needy = task.matrix().items.iter().filter(|bounds| bounds.lo > 0).count();
    task.per_entry(30.0)
        + task.quanta(2e-6) * (needy * needy.min(MOST_COMPARED)) as f64
        + task.quanta(1e-6) * Connected::dive_work(task.matrix())
}

/// The search without bounds for these roots, and what it will meet. The kernel's steps are far
/// cheaper than others, but its fixed order can need so many more that it loses.
pub(crate) fn best_store(task: &Task, work: &mut Work) -> Result<(Store, TreeSize), Stopped> {
    let store = Store { kernel: false, ..Store::usual(task) };
    let mut plain = sample(task, store, PROBING, work)?;
    let solution_work = if task.want == Want::Every { task.sink().solution_work } else { 0 };
    let listing = solution_work as f64 * plain.solutions;
    if store.bits && task.want.takes_bulk(&task.subproblem) && Bits::has_lanes(&task.subproblem) {
        let store = Store { kernel: true, ..store };
        let TreeSize { steps, work, .. } = sample(task, store, PROBING / 4.0, work)?;
        if work < plain.work {
            return Ok((store, TreeSize { steps, work: work + listing, ..plain }));
        }
    }
    plain.work += listing;
    Ok((store, plain))
}

fn sample(task: &Task, store: Store, quanta: f64, work: &mut Work) -> Result<TreeSize, Stopped> {
    // Without bounds, a cutoff kills nearly every probe and yet leaves a huge tree.
    let is_pruned = store.bounded || store.kernel || is_covering(task.matrix());
    let mut sink = task.sink();
    if !is_pruned {
        sink.cutoff = NO_CUTOFF;
    }
    let mut space = store.space(task, &mut sink)?;
    let most = sink.work + task.quanta(quanta).max(1e4) as Work;
    let foreseen =
        space.with_dependent_mut(|_, space| estimate(&mut **space, &task.roots, &mut sink, most));
    *work += sink.work + task.per_entry(5.0) as Work;
    foreseen
}

struct Searcher<'m> {
    task: Task<'m>,
    style: Style,
    stage: Stage,
    store: Store,
    space: Option<OwnedSpace<'m>>,
    dive: f64,
    /// Whether the same search with bounds is far likelier to win.
    is_outdone: bool,
    foreseen: TreeSize,
    /// The roots that symmetry left, and the order of its group.
    cut: Option<(usize, usize)>,
}

impl<'m> Searcher<'m> {
    fn propose(task: &Task<'m>, style: Style, stage: Stage) -> Proposal<'m> {
        let store = Store { bounded: style == Style::Bounded, ..Store::usual(task) };
        let is_outdone = style == Style::Plain
            && !task.subproblem.costs.is_empty()
            && !(is_covering(task.matrix()) && task.subproblem.costs.iter().all_equal())
            && bounded(task).is_some();
        let (task, dive, foreseen) = (task.clone(), dive_work(task), TreeSize::default());
        Some(Box::new(Self {
            task,
            style,
            stage,
            store,
            space: None,
            dive,
            is_outdone,
            foreseen,
            cut: None,
        }))
    }

    /// Bounds find a tight packing by following the whole relaxation, which a cut would upset.
    fn may_cut(&self) -> bool {
        let is_packing = self.style == Style::Bounded && self.task.subproblem.costs.is_empty();
        self.task.is_whole() && self.task.may_use_symmetry() && !is_packing
    }

    fn most_roots(&self) -> f64 {
        (self.foreseen.work / LEAST_ROOT_WORK).clamp(32.0, MOST_SYMMETRIC_ROOTS)
    }

    fn search(&mut self, root: &Root, sink: &mut Sink) -> Result<Vec<Root>, Stopped> {
        let want = sink.want;
        // One try takes the options in order, which is how tight packings are found.
        let is_ordered = self.stage == Stage::Trying(1) || self.style == Style::Exhaustive;
        let rng = (want.is_selective() && !is_ordered).then(|| sink.rng.fork());
        let space = match &mut self.space {
            Some(space) => space,
            None if self.stage == Stage::Searching => {
                self.space.insert(self.store.space(&self.task, &mut self.task.sink())?)
            }
            None => self.space.insert(self.store.space(&self.task, sink)?),
        };
        sink.budget = sink.budget.max(self.dive as Work).saturating_add(sink.work);
        if self.style == Style::Exhaustive {
            sink.want = Want::Every;
        }
        let rest = space.with_dependent_mut(|_, space| search(&mut **space, root, sink, rng))?;
        match want {
            Want::First(most @ 2..) if self.task.may_use_symmetry() => {
                sink.found = with_images(&self.task.subproblem, &sink.found, most);
            }
            Want::Cheapest => {
                for options in std::mem::take(&mut sink.found).iter() {
                    sink.offer(options, sink.subproblem.total_cost(options));
                }
            }
            _ => {}
        }
        Ok(rest)
    }

    fn try_briefly(&mut self, failed: u8, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let is_longer = self.task.want == Want::Cheapest && self.style != Style::Plain;
        let quanta = if is_longer { BRIEF_OPTIMUM } else { BRIEF_SEARCH };
        sink.budget = self.task.quanta(quanta) as Work;
        let rest = self.search(root, sink)?;
        if rest.is_empty() {
            return Ok(Step::Done(rest));
        } else if self.style == Style::Brief {
            return Ok(Step::GaveUp);
        }
        let tries = if matches!(self.task.want, Want::First(_)) { 5 } else { 1 };
        self.stage = if failed + 1 < tries { Stage::Trying(failed + 1) } else { Stage::Probing };
        if self.task.want == Want::Every && !self.may_cut() {
            return Ok(Step::Done(rest));
        }
        // The root stays whole, for symmetry to cut.
        (sink.found, _) = (Lists::default(), sink.take_counts());
        Ok(Step::Paused)
    }

    fn probe(&mut self, sink: &mut Sink) -> Result<Step, Stopped> {
        self.space = None;
        let mut task = self.task.clone();
        task.cutoff = sink.cutoff + task.subproblem.offset;
        if self.style == Style::Bounded {
            self.foreseen = sample(&task, self.store, 2.0 * PROBING, &mut sink.work)?;
        } else if self.style == Style::Plain {
            (self.store, self.foreseen) = best_store(&task, &mut sink.work)?;
        } else if Bits::has_lanes(&task.subproblem) {
            let listing = task.wanting(Want::Every);
            self.foreseen = sample(&listing, self.store, PROBING / 4.0, &mut sink.work)?;
        }
        let TreeSize { steps, work, .. } = self.foreseen;
        let is_kernel_idle = work == 0.0 || work > MOST_KERNEL_STEP_WORK * steps;
        if self.style == Style::Exhaustive && (is_kernel_idle || work > MOST_EXHAUSTIVE) {
            return Ok(Step::GaveUp);
        }
        self.stage = if self.may_cut() { Stage::Cutting } else { Stage::Searching };
        Ok(Step::Paused)
    }

    fn cut(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        let (most, stop) = (self.most_roots() as usize, &self.task.settings().stop);
        // A weigher knows of more than the matrix, and keeps only the symmetries that it was given.
        if self.task.weigher.is_none() {
            let budget = (self.foreseen.work / 16.0).min(SYMMETRY_SEARCH * MILLISECOND as f64);
            sink.work += automorphisms::find(&self.task.subproblem, budget as Work, stop)?;
        }
        let orbits = orbits(&self.task.subproblem, root, most, stop)?;
        self.stage = Stage::Searching;
        sink.work += self.task.per_entry(20.0) as Work;
        let Some(orbits) = orbits else {
            return Ok(Step::Paused);
        };
        let weights: f64 = orbits.roots.iter().map(|root| root.share * root.weight as f64).sum();
        self.foreseen.work /= weights.max(1.0);
        self.foreseen.steps /= weights.max(1.0);
        self.cut = Some((orbits.roots.len(), orbits.group_order));
        let images = orbits.group_order * self.task.matrix().option_count();
        sink.work += (1000 * orbits.roots.len() + 50 * images) as Work;
        Ok(Step::Done(orbits.roots))
    }
}

impl<'m> Method<'m> for Searcher<'m> {
    fn outline(&self) -> Outline {
        let store = if self.store.bits { "bits" } else { "links" };
        let (kind, manner) = match self.style {
            Style::Plain => ("search", ""),
            Style::Brief => ("brief", ""),
            Style::Bounded => ("bounded", ", with Lagrangian bounds"),
            Style::Exhaustive => ("exhaustive", ", through all solutions"),
        };
        let (reason, steps) = match self.stage {
            Stage::Trying(_) => ("a brief search finishes it", None),
            _ => ("it tries the scarcest item first", Some(self.foreseen.steps)),
        };
        let cut = self.cut.map(|(roots, order)| {
            let reason = format!("one for each orbit of {order} symmetries");
            Outline::new("orbits", format!("sum of {roots} roots"), reason)
        });
        Outline { steps, ..Outline::new(kind, format!("{store}{manner}"), reason).of(cut) }
    }

    fn estimate(&self) -> Estimate {
        let has_costs = !self.task.subproblem.costs.is_empty();
        let trial = match (self.style, self.task.want) {
            // Under a loose cutoff both look hopeless, but only bounds gain from a better solution.
            (Style::Bounded, _) if has_costs => f64::INFINITY,
            (Style::Bounded, Want::First(_)) => self.task.quanta(PACKING_TRIAL) + 4.0 * self.dive,
            (Style::Plain | Style::Exhaustive, Want::First(_)) => f64::INFINITY,
            // A listing goes on once it has a batch.
            (Style::Plain, Want::Every) if self.task.weigher.is_none() => f64::INFINITY,
            _ => 0.0,
        };
        let is_symmetric = !self.task.subproblem.symmetries().is_empty();
        let is_first = matches!(self.style, Style::Plain | Style::Brief);
        let estimate = match self.stage {
            // Without bounds, a cutoff prunes little but a cover.
            Stage::Trying(_) | Stage::Probing if self.is_outdone => {
                let next = self.dive + self.task.quanta(BRIEF_SEARCH);
                Estimate { next, ..Estimate::new(self.task.quanta(1e6)) }
            }
            Stage::Trying(_) if is_first => Estimate::unexamined(self.dive),
            Stage::Trying(_) if has_costs => {
                Estimate::unexamined(self.dive + self.task.quanta(0.5))
            }
            Stage::Probing if is_first => Estimate::unexamined(self.task.quanta(0.2)),
            Stage::Trying(_) | Stage::Probing => {
                Estimate::unexamined(2.0 * self.dive + self.task.quanta(2.0))
            }
            Stage::Cutting => Estimate {
                next: self.task.per_entry(20.0)
                    + self.task.quanta(3e-4)
                        * self.most_roots()
                        * f64::from(u8::from(is_symmetric)),
                ..Estimate::new(self.foreseen.work / if is_symmetric { 4.0 } else { 1.0 })
            },
            Stage::Searching => Estimate { next: self.dive, ..Estimate::new(self.foreseen.work) },
        };
        Estimate { trial, ..estimate }
    }

    fn run(&mut self, root: &Root, sink: &mut Sink) -> Result<Step, Stopped> {
        match self.stage {
            Stage::Trying(failed) => self.try_briefly(failed, root, sink),
            Stage::Probing => self.probe(sink),
            Stage::Cutting => self.cut(root, sink),
            Stage::Searching => self.search(root, sink).map(Step::Done),
        }
    }

    fn fork(&self) -> Proposal<'m> {
        let fork = || Self { task: self.task.clone(), space: None, ..*self };
        (self.stage == Stage::Searching).then(|| Box::new(fork()) as _)
    }
}
