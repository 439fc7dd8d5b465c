//! Counts, lists and optimises the solutions of a [`Matrix`], and knows nothing else.
//!
//! A question (`run`) is a sequence of jobs. A job is a list of roots, which the `driver` hands to
//! workers. The `plan` picks a route for them: a `search` on `links` or `bits`, perhaps pruned by
//! `relax` or weighed by a `join`; a `sweep`; or `brute` force. What they find goes into a `sink`.

mod bipartite;
mod bits;
mod brute;
mod driver;
mod greedy;
mod job;
mod join;
mod ledger;
mod lift;
mod links;
mod listed;
mod listing;
mod optimise;
mod partial;
mod parts;
mod plan;
mod relax;
mod request;
mod root;
mod route;
mod run;
mod search;
mod shape;
mod shard;
mod sink;
mod snapshot;
mod subproblem;
mod sweep;
mod symmetry;
#[cfg(test)]
mod tests;
mod variant;
mod worker;

use std::time::Duration;

use self::bits::Bits;
use self::brute::Brute;
use self::ledger::Ledger;
pub use self::request::Strategy;
pub(crate) use self::request::{
    Best, Goal, Observer, Outcome, Outline, Progress, Refusal, Settings, Shard,
};
use self::run::Question;
pub(crate) use self::snapshot::{Snapshot, Stage, Task};
use self::subproblem::Subproblem;
use self::sweep::Sweeper;
use self::variant::Variant;
use crate::matrix::Matrix;

/// How much of a run [`explain`] watches.
const REHEARSAL: Duration = Duration::from_millis(500);

/// Answers `goal`. Where the matrix has costs, the goal applies to the cheapest solutions.
pub(crate) fn solve(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
    observer: &mut dyn Observer,
) -> Result<Outcome, Refusal> {
    let mut variants = Variant::all(matrix, run::uses_burnside(matrix, goal))?;
    refuse_unsupported(matrix, goal, settings, variants.len())?;
    let mut ledger = Ledger::new(observer, settings.save_every);
    let resumed = settings
        .resume
        .as_ref()
        .map(|snapshot| run::resume(matrix, snapshot, &mut variants, &mut ledger));
    let resumed = resumed.transpose()?.flatten();
    if settings.strategy == Strategy::Brute {
        let steps = Some(Brute::new(matrix).candidates());
        ledger.note(Outline { steps, ..Outline::new("brute", "it was asked for") });
    }
    let complete = Question { matrix, variants: &variants, settings, goal }
        .answer(resumed, &mut ledger)
        .is_ok();
    let mut outcome = Outcome { complete, ..ledger.outcome };
    outcome.plan.action = goal.action().to_owned();
    let foreseen = outcome.plan.parts.iter().rev().find_map(|part| part.steps);
    outcome.plan.steps = if complete { Some(outcome.steps as f64) } else { foreseen };
    Ok(outcome)
}

/// The plan that [`solve`] follows. Plans are made by trying, so this runs the start of it.
pub(crate) fn explain(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
) -> Result<Outline, Refusal> {
    let settings =
        Settings { stop: settings.stop.after(REHEARSAL), threads: 1, ..settings.clone() };
    Ok(solve(matrix, goal, &settings, &mut ())?.plan)
}

fn refuse_unsupported(
    matrix: &Matrix,
    goal: Goal,
    settings: &Settings,
    variants: usize,
) -> Result<(), Refusal> {
    let is_stored =
        settings.shard.is_some() || settings.resume.is_some() || settings.save_every.is_some();
    let is_too_wide = || {
        matches!(Sweeper::order(&Subproblem::of(matrix), f64::INFINITY, &settings.stop), Ok(None))
    };
    let candidates = || Brute::new(matrix).candidates() * variants as f64;
    let reason = match settings.strategy {
        _ if is_stored && matches!(goal, Goal::Find(_) | Goal::All) => {
            "only a count or an optimum can be sharded or saved".to_owned()
        }
        Strategy::Bits if !Bits::supports(matrix) => {
            format!(
                "`bits` cannot hold {} options with {} items; `links` can",
                matrix.option_count(),
                matrix.items.len()
            )
        }
        Strategy::Sweep if is_too_wide() => {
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
