//! One question, answered as a sequence of jobs.

use std::borrow::Cow;

use super::driver::drive;
use super::job::Job;
use super::ledger::Ledger;
use super::relax::tighten;
use super::root::{Decision, Root};
use super::sink::{NO_CEILING, Want};
use super::variant::Variant;
use super::{Goal, Outline, Refusal, Settings, Snapshot, Stage, Strategy, Task, shard};
use crate::matrix::{Cost, Matrix};
use crate::stop::Stopped;

/// What stays the same through all the jobs of a run.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub matrix: &'a Matrix,
    pub variants: &'a [Variant],
    pub settings: &'a Settings,
    pub goal: Goal,
}

/// The stage that a snapshot was in, and the roots that were left of it.
pub(super) type Resumed = Option<(Stage, Vec<Root>)>;

/// Whether distinct solutions are counted by Burnside's lemma: the classes number as many as the
/// mean, over the maps, of the solutions that a map leaves as they are.
pub(super) fn uses_burnside(matrix: &Matrix, goal: Goal) -> bool {
    goal == Goal::Distinct && matrix.equivalence.keeps_solutions
}

impl<'a> Question<'a> {
    pub fn job(self, want: Want, roots: &[Root]) -> Job<'a> {
        Job::new(self.matrix, self.variants, self.settings, want, roots)
    }

    /// One root for each variant.
    pub fn everything(self) -> Vec<Root> {
        (0..self.variants.len())
            .map(|variant| Root::whole(variant, 1.0 / self.variants.len() as f64))
            .collect()
    }

    /// A matrix with the same solutions within the ceiling, and perhaps fewer beyond it.
    pub fn matrix_within(self, ceiling: Cost) -> Cow<'a, Matrix> {
        match self.settings.strategy {
            Strategy::Brute => Cow::Borrowed(self.matrix),
            _ => tighten(self.matrix, ceiling),
        }
    }

    fn counting_job(self, roots: &[Root]) -> Job<'a> {
        let least_images = self.goal == Goal::Distinct
            && !self.matrix.equivalence.keeps_solutions
            && !self.matrix.equivalence.maps.is_empty();
        Job { least_images, stage: Some(Stage::Counting), ..self.job(Want::Count, roots) }
    }

    pub fn answer(self, resumed: Resumed, ledger: &mut Ledger) -> Result<(), Stopped> {
        if resumed.is_none() {
            self.begin(ledger)?;
        }
        let (counting, optimising) = match resumed {
            Some((Stage::Counting, pending)) => (Some(pending), None),
            Some((Stage::Optimising { ceiling }, pending)) => (None, Some((ceiling, pending))),
            None => (None, None),
        };
        let mut ceiling = NO_CEILING;
        if self.matrix.costs.is_some() || matches!(self.goal, Goal::Optimum { .. }) {
            if counting.is_none() {
                self.optimise(optimising, ledger)?;
            }
            let Some(least) = ledger.best_cost() else {
                return Ok(());
            };
            ledger.observer.optimum(least);
            ceiling = least;
        }
        if matches!(self.goal, Goal::Optimum { .. }) {
            return Ok(());
        }
        Question { matrix: &self.matrix_within(ceiling), ..self }.gather(counting, ceiling, ledger)
    }

    /// Counts or lists the solutions within the ceiling.
    fn gather(
        self,
        counting: Option<Vec<Root>>,
        ceiling: Cost,
        ledger: &mut Ledger,
    ) -> Result<(), Stopped> {
        match self.goal {
            Goal::Optimum { .. } | Goal::Find(0) => Ok(()),
            Goal::Count | Goal::Distinct => {
                self.count(counting.unwrap_or_else(|| ledger.whole.clone()), ceiling, ledger)
            }
            Goal::Find(most) => {
                let roots = self.everything();
                drive(
                    &Job { ceiling, streams: true, ..self.job(Want::First(most), &roots) },
                    roots,
                    ledger,
                )
                .map(drop)
            }
            Goal::All => self.list_in_order(ceiling, ledger),
        }
    }

    fn begin(self, ledger: &mut Ledger) -> Result<(), Stopped> {
        if uses_burnside(self.matrix, self.goal) {
            ledger.outcome.divisor = self.matrix.equivalence.maps.len() as u32 + 1;
            ledger.note(Outline::new(
                "Burnside's lemma",
                "each symmetry takes solutions to solutions",
            ));
        }
        if !self.matrix.balances.is_empty() {
            ledger.note(Outline::new(
                "sum over the common amounts",
                "two items must be held equally often",
            ));
        }
        ledger.whole = self.everything();
        if let Some(shard) = self.settings.shard {
            (ledger.whole, ledger.outcome.cut) = shard::share(&self.counting_job(&[]), shard)?;
        }
        Ok(())
    }

    fn count(self, roots: Vec<Root>, ceiling: Cost, ledger: &mut Ledger) -> Result<(), Stopped> {
        drive(&Job { ceiling, ..self.counting_job(&roots) }, roots, ledger).map(drop)
    }
}

/// Loads a snapshot into the ledger, adding to `variants` any that it names.
pub(super) fn resume(
    matrix: &Matrix,
    snapshot: &Snapshot,
    variants: &mut Vec<Variant>,
    ledger: &mut Ledger,
) -> Result<Resumed, Refusal> {
    let foreign = |what: &str| {
        Refusal::ForeignSnapshot(format!("it names {what} that this problem does not have"))
    };
    let is_option = |&option: &u32| (option as usize) < matrix.option_count();
    let mut numbers: rustc_hash::FxHashMap<Variant, usize> =
        variants.iter().cloned().zip(0..).collect();
    let mut root = |task: &Task| {
        let variant = Variant { fixed_by: task.fixed_by, amounts: task.amounts.clone() };
        if !variant.fits(matrix) || !task.take.iter().chain(&task.exclude).all(is_option) {
            return Err(foreign("work"));
        }
        let number = *numbers.entry(variant).or_insert_with_key(|variant| {
            variants.push(variant.clone());
            variants.len() - 1
        });
        let decisions: Vec<Decision> = task
            .exclude
            .iter()
            .copied()
            .map(Decision::Exclude)
            .chain(task.take.iter().copied().map(Decision::Take))
            .collect();
        let mut root = Root::whole(number, task.share.clamp(0.0, 1.0)).child(&decisions, 1.0);
        root.weight = task.weight;
        Ok(root)
    };
    ledger.whole = snapshot.whole.iter().map(&mut root).collect::<Result<_, _>>()?;
    let pending = snapshot.pending.iter().map(&mut root).collect::<Result<_, _>>()?;
    if let Some(best) = &snapshot.best
        && !(best.options.iter().all(is_option)
            && matrix.is_solution(&best.options)
            && matrix.total_cost(&best.options) == best.cost)
    {
        return Err(foreign("a solution"));
    }
    let outcome = &mut ledger.outcome;
    (outcome.sum, outcome.divisor, outcome.cut) =
        (snapshot.sum.clone(), snapshot.divisor.max(1), snapshot.cut);
    (outcome.best, outcome.bound) = (snapshot.best.clone(), snapshot.bound);
    Ok(Some((snapshot.stage, pending)))
}
