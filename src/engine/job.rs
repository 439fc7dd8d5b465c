//! One pass of the driver over a list of roots.

use std::sync::Mutex;

use fixedbitset::FixedBitSet;

use super::links::MOST_COMPARED;
use super::root::Root;
use super::sink::{MILLISECOND, NO_CEILING, Want, Work};
use super::variant::Variant;
use super::{Settings, Stage};
use crate::matrix::{Cost, Matrix};

/// A search for a few solutions is often lucky, so little is risked on a sweep.
pub(super) const GAMBLE: Work = 100 * MILLISECOND;

pub(super) struct Job<'a> {
    pub matrix: &'a Matrix,
    pub variants: &'a [Variant],
    pub settings: &'a Settings,
    pub want: Want,
    pub ceiling: Cost,
    /// Count only the first solution of each class of the matrix's equivalence.
    pub least_images: bool,
    /// The options that the roots decide.
    pub decided: FixedBitSet,
    /// What a checkpoint calls this job; `None` if it is not worth resuming.
    pub stage: Option<Stage>,
    /// Whether solutions go to the observer.
    pub streams: bool,
    /// Whether to look for better ways than a search.
    pub plans: bool,
    pub threads: usize,
    pub seed: u64,
    /// The work after which a search hands back the rest of its root.
    pub slice: Work,
    pub patience: Patience,
    /// The most work to risk on a sweep that may prove too wide.
    pub gamble: Work,
    /// Held by the one sweep that may fill the memory.
    pub table_turn: Mutex<()>,
}

/// When a job gives up: with `solutions` and `work` both reached, or with `most_solutions`.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub work: Work,
    pub solutions: u64,
    pub most_solutions: u64,
}

impl Patience {
    pub const ENDLESS: Self = Self::work(Work::MAX);

    pub const fn work(work: Work) -> Self {
        Self { work, solutions: 0, most_solutions: u64::MAX }
    }

    pub fn is_spent(self, work: Work, solutions: u64) -> bool {
        (work > self.work && solutions >= self.solutions) || solutions >= self.most_solutions
    }
}

impl<'a> Job<'a> {
    pub fn new(
        matrix: &'a Matrix,
        variants: &'a [Variant],
        settings: &'a Settings,
        want: Want,
        roots: &[Root],
    ) -> Self {
        let mut decided = FixedBitSet::with_capacity(matrix.option_count());
        decided.extend(
            roots.iter().flat_map(Root::decisions).map(|decision| decision.option() as usize),
        );
        Self {
            matrix,
            variants,
            settings,
            want,
            ceiling: NO_CEILING,
            least_images: false,
            decided,
            stage: None,
            streams: false,
            plans: true,
            threads: settings.threads,
            seed: settings.seed,
            slice: budget(matrix, settings, 20.0),
            patience: Patience::ENDLESS,
            gamble: if want == Want::Count || matrix.costs.is_some() { Work::MAX } else { GAMBLE },
            table_turn: Mutex::new(()),
        }
    }

    /// A search on one thread, and so repeatable, that gives up after about `work`.
    pub fn glance(self, work: Work) -> Self {
        Self {
            plans: false,
            threads: 1,
            slice: self.slice.min(work),
            patience: Patience::work(work),
            ..self
        }
    }

    /// What a strategy is asked for. Least images are picked from a list.
    pub fn sink_want(&self) -> Want {
        if self.least_images { Want::Every } else { self.want }
    }

    /// Whether one solution may stand for all of its images.
    pub fn may_use_symmetry(&self) -> bool {
        let suits = matches!(self.want, Want::Count | Want::Cheapest | Want::First(1));
        self.settings.symmetry && suits && !self.least_images
    }
}

/// So many quanta, or more where one path to a solution of a large matrix would need it.
pub(super) fn budget(matrix: &Matrix, settings: &Settings, quanta: f64) -> Work {
    let needy = matrix.items.iter().filter(|bounds| bounds.lo > 0).count();
    let choices = 2 * needy * needy.min(MOST_COMPARED);
    let dive = (30 * (matrix.options.values().len() + matrix.option_count()) + choices) as f64;
    (settings.quantum as f64 * quanta.max(dive / MILLISECOND as f64)) as Work
}
