//! Counts, lists and optimises the solutions of a [`Matrix`], and knows nothing else.
//!
//! `plan` builds a tree for the goal, whose leaves are the `methods`, and the driver in `run` gives
//! it turns. Each folder imports only those after it: `run`, `plan`, `methods`, `split`, `method`,
//! `model`.

mod counts;
mod cpu;
mod math;
mod method;
mod methods;
mod model;
mod plan;
mod questions;
mod random;
mod request;
mod run;
mod split;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::Arc;

pub(crate) use self::counts::Counts;
use self::method::sink::{NO_CUTOFF, Want};
use self::method::{Context, Feature, Task, Weigher};
use self::methods::classes::Classes;
use self::methods::search::bits::Bits;
use self::methods::search::brute::{self, Brute};
use self::methods::sweep;
use self::model::subproblem::Subproblem;
use self::model::variant::Variant;
use self::plan::listing::Listing;
use self::plan::saved::{Region, Saved};
use self::plan::stages::Stages;
use self::plan::{AnyPlan, Results, rules};
pub(crate) use self::questions::{Forced, forced, heatmap, sample};
pub use self::request::Strategy;
pub(crate) use self::request::{
    Best, Goal, Observer, Outcome, Outline, Progress, Refusal, Settings, Shard,
};
use self::run::driver::Driver;
use self::run::shard;
pub(crate) use self::run::snapshot::Snapshot;
use crate::matrix::{Cost, Matrix};
use crate::stop::Stopped;

/// Answers `goal`. Where the matrix has an objective, the goal applies to the cheapest solutions.
pub(crate) fn solve(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<Outcome, Refusal> {
    let mut outcome = answer(matrix, goal, settings, Given::default(), observer)?;
    let is_in_pieces = settings.resume.is_some() || settings.shard.is_some();
    if goal == (Goal::Optimum { witness: true })
        && let Some(best) = outcome.best.as_mut().filter(|_| outcome.complete && is_in_pieces)
    {
        let quanta = settings.shard.map_or(tuning::WITNESS, |_| tuning::SHARD_WITNESS);
        let most_work = Some(quanta * settings.quantum);
        let stop = settings.stop.clone();
        let whole =
            Settings { shard: None, resume: None, save_every: None, most_work, stop, ..*settings };
        let given = Given { optimum: Some(best.cost), weigher: None };
        let witness = answer(matrix, goal, &whole, given, &mut ())?.best;
        *best = witness.filter(|witness| witness.cost == best.cost).unwrap_or(best.clone());
    }
    let steps = outcome.complete.then_some(outcome.steps as f64).or(outcome.plan.steps);
    let is_reported = outcome.work >= tuning::LEAST_REPORTED * settings.quantum;
    let work = is_reported.then(|| format!("{:.1e} units of work", outcome.work));
    let plan = Outline::new("goal", goal.action(), work.unwrap_or_default()).of([outcome.plan]);
    outcome.plan = Outline { steps, ..plan };
    Ok(outcome)
}

/// The plan that [`solve`] follows. Methods earn their shares by trying, so this runs the start.
pub(crate) fn explain(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
) -> Result<Outline, Refusal> {
    let most_work = Some(tuning::EXPLANATION * settings.quantum);
    let settings = Settings { most_work, threads: 1, ..settings.clone() };
    Ok(solve(matrix, goal, &settings, &mut ())?.plan)
}

/// What a run takes over from the runs before it, or from the question that it serves.
#[derive(Default)]
struct Given<'g> {
    /// The least cost, if that is known.
    optimum: Option<Cost>,
    /// It sees every solution of a count, and says what is counted.
    weigher: Option<Arc<dyn Weigher + 'g>>,
}

fn answer(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
    given: Given,
    observer: &mut dyn Observer,
) -> Result<Outcome, Refusal> {
    let mut start = match &settings.resume {
        Some(snapshot) => snapshot.check(matrix).map(|()| snapshot.clone())?,
        None => fresh_start(matrix, goal)?,
    };
    start.divisor = start.divisor.max(1);
    let context = Context::new(matrix, settings, start.divisor);
    let (want, wanted) = match goal {
        Goal::Count | Goal::Distinct => (Want::Count, None),
        Goal::Optimum { .. } => (Want::Cheapest, None),
        Goal::Find(most) => (Want::First(most), Some(most)),
        Goal::First(most) => (Want::Every, Some(most)),
        Goal::All | Goal::AllDistinct => (Want::Every, Some(u64::MAX)),
    };
    let mut task = Task::new(&context, Subproblem::of(matrix), want);
    let mut weigher: Option<Arc<dyn Weigher>> = given.weigher.map(|it| it as _);
    if goal == Goal::Distinct && start.divisor == 1 && !matrix.equivalence.maps.is_empty() {
        let classes = Classes { matrix, stop: &settings.stop };
        weigher = Some(Arc::new(classes));
    }
    if weigher.is_some() {
        task = Task { weigher, ..task.wanting(Want::Every) };
    }
    // A known optimum ends the search for it, and spares any other goal that search.
    let target = given.optimum.filter(|_| want == Want::Cheapest);
    if let (Some(optimum), None) = (given.optimum, target) {
        task.cutoff = optimum;
    }
    refuse_unsupported(&task, wanted.is_some(), start.whole.len())?;
    if let (Some(shard), None) = (settings.shard, &settings.resume) {
        match shard::share(&task, &start.whole, shard) {
            Ok(share) => (start.whole, start.cut) = share,
            Err(Stopped) => return Ok(Outcome { divisor: start.divisor, ..Outcome::default() }),
        }
    }
    let mut results = Results { best: start.best.take(), ..Results::default() };
    let saved = std::mem::take(&mut start.plan);
    let mut plan = plan_for(&task, goal, wanted, start.whole.clone(), saved, &mut results);
    let plan = &mut *plan;
    let outcome =
        Driver { context: &context, plan, results, start, wanted, target, observer }.run();
    if context.memory.is_exhausted() {
        let reason = "the table of counts, one for each total, does not fit in the memory limit";
        return Err(Refusal::Unsupported(reason.to_owned()));
    }
    Ok(outcome)
}

/// Where every map keeps the solutions, Burnside's lemma applies: the classes number as many as
/// the mean, over the maps, of the solutions that a map leaves as they are.
fn fresh_start(matrix: &Matrix, goal: Goal) -> Result<Snapshot, Refusal> {
    // The kinds of constraint that a variant keeps when it is fixed by a map.
    const FOLDS: &[Feature] = &[
        Feature::Tints,
        Feature::Bounds,
        Feature::Weights,
        Feature::Balances,
        Feature::Connections,
    ];
    let burnside = goal == Goal::Distinct
        && matrix.equivalence.keeps_solutions
        && Feature::are_declared(matrix, FOLDS);
    let divisor = if burnside { matrix.equivalence.maps.len() as u32 + 1 } else { 1 };
    let whole = Variant::all(matrix, burnside)?.into_iter().map(Region::whole).collect();
    Ok(Snapshot { divisor, cut: 0, best: None, bound: None, whole, plan: Saved::Fresh })
}

fn plan_for<'m>(
    task: &Task<'m>,
    goal: Goal,
    wanted: Option<u64>,
    regions: Vec<Region>,
    saved: Saved,
    results: &mut Results,
) -> AnyPlan<'m> {
    let build = move |task: &Task<'m>, saved: Saved| -> AnyPlan<'m> {
        match wanted.filter(|_| task.want == Want::Every) {
            Some(most) => Box::new(Listing::new(task, &regions, most, goal == Goal::AllDistinct)),
            None => rules::regions(task, &regions, saved),
        }
    };
    let has_objective = task.matrix().costs.is_some() && !task.settings().by_cost;
    if has_objective && task.want != Want::Cheapest && task.cutoff == NO_CUTOFF {
        Box::new(Stages::new(task, Box::new(build), saved, results))
    } else {
        build(task, saved)
    }
}

fn refuse_unsupported(task: &Task, lists: bool, variants: usize) -> Result<(), Refusal> {
    let (matrix, settings) = (task.matrix(), task.settings());
    let candidates = || Brute::new(&task.subproblem).candidates() * variants as f64;
    let reason = match settings.strategy {
        _ if settings.is_stored() && lists => {
            "only a count or an optimum can be sharded or saved".to_owned()
        }
        strategy if !rules::is_handled(matrix, strategy) => {
            "this strategy cannot handle all the rules of this problem".to_owned()
        }
        Strategy::Bits if !Bits::supports(matrix) => {
            format!(
                "`bits` cannot hold {} options with {} items; `links` can",
                matrix.option_count(),
                matrix.items.len()
            )
        }
        Strategy::Sweep if sweep::propose(task).is_none() && !settings.stop.is_due() => {
            "`sweep` finds no order that is narrow enough, or the costs are too large for it"
                .to_owned()
        }
        Strategy::Brute if candidates() > brute::MOST_CANDIDATES => {
            format!(
                "`brute` would test more than {:.0e} candidates, and never finish",
                brute::MOST_CANDIDATES
            )
        }
        _ => return Ok(()),
    };
    Err(Refusal::Unsupported(reason))
}
