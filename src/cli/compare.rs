//! `qsolve compare`.

use std::time::{Duration, Instant};

use clap::Args;

use super::Status;
use super::args::{CaseArgs, GoalArgs, SearchArgs};
use super::console::Console;
use super::values::{self, STRATEGIES};
use crate::api::Tally;
use crate::report::{Presentation, Question, words};
use crate::text::{Error, ErrorKind, Result};

#[derive(Args)]
pub(super) struct CompareArgs {
    #[command(flatten)]
    case: CaseArgs,
    /// How long each strategy may take: seconds, or 90s, 5m, 2h
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = values::duration)]
    time_limit: Duration,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    search: SearchArgs,
}

pub(super) fn run(arguments: &CompareArgs, console: &Console) -> Result<Status> {
    let case = arguments.goal.with_modulus(arguments.case.load(console)?)?;
    let numbers_alone = Presentation { quiet: true, ..Presentation::default() };
    let Question { case, goal, .. } = numbers_alone.ask(case, arguments.goal.goal())?;
    let options = arguments.search.options().time_limit(arguments.time_limit);
    let mut rows = vec![["strategy", "answer", "steps", "time"].map(String::from).into()];
    let (mut results, mut remarks) = (Vec::new(), Vec::new());
    for (name, strategy, _) in STRATEGIES {
        let started = Instant::now();
        match case.solve(goal, &options.clone().strategy(strategy)) {
            Ok(answer) => {
                let (steps, time) = (words::grouped(answer.steps()), started.elapsed());
                rows.push(vec![
                    name.into(),
                    words::answer(&answer.tally),
                    steps,
                    words::duration(time),
                ]);
                if !answer.is_complete() {
                    console.note(&format!("{name} was stopped by the time limit"));
                }
                remarks.extend(
                    answer.why_impossible().map(|why| format!("no search is needed: {why}")),
                );
                results.push((name, answer.tally));
            }
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                remarks.push(format!("{name} does not apply: {error}"));
            }
            Err(error) => return Err(error),
        }
    }
    console.print(&words::table(&rows, &[2, 3]));
    remarks.dedup();
    remarks.iter().for_each(|remark| console.note(remark));
    let finished = agreeing(&results)?;
    console.note(&match finished {
        0 => "no strategy finished; raise `--time-limit`".to_owned(),
        1 => "only one strategy finished; raise `--time-limit` to compare".to_owned(),
        _ => format!("the {finished} strategies that finished agree"),
    });
    Ok(if finished == 0 { Status::Stopped } else { Status::Answered })
}

/// How many finished, if none contradicts another.
fn agreeing(results: &[(&str, Tally)]) -> Result<usize> {
    let finished = || results.iter().filter(|(_, tally)| tally.complete);
    for (name, whole) in finished() {
        if let Some((other, _)) = results.iter().find(|(_, other)| !fits(other, whole)) {
            return Err(Error::internal(format!("the strategies {name} and {other} disagree")));
        }
    }
    Ok(finished().count())
}

/// Whether a result, perhaps only bounds, is true if the whole answer is.
fn fits(other: &Tally, whole: &Tally) -> bool {
    if other.complete {
        let answer = |tally: &Tally| (tally.count(), tally.counts_by_total(), tally.value());
        return answer(other) == answer(whole);
    }
    let cost = |value: Option<i128>| Some(whole.sense?.orient(value?));
    let optimum = cost(whole.value());
    other.count() <= whole.count()
        && cost(other.value()).is_none_or(|best| optimum.is_some_and(|optimum| optimum <= best))
        && cost(other.bound).zip(optimum).is_none_or(|(bound, optimum)| bound <= optimum)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::{Choices, Found, Goal, Sense};

    fn count(complete: bool, count: u32) -> Tally {
        Tally {
            complete,
            sum: crate::BigUint::from(count).into(),
            ..Tally::unknown(Goal::Count, None)
        }
    }

    fn maximum(complete: bool, value: i128, bound: i128) -> Tally {
        let (value, choices) = (Some(value), Choices::Cover(Vec::new()));
        Tally {
            complete,
            best: Some(Found { value, choices, numbers: Vec::new() }),
            bound: Some(bound),
            ..Tally::unknown(Goal::Optimum, Some(Sense::Maximize))
        }
    }

    fn verdict(whole: Tally, other: Tally) -> Option<usize> {
        agreeing(&[("links", whole), ("bits", other)]).ok()
    }

    #[test]
    fn counts_must_be_equal_and_bounds_below_them() {
        assert_eq!(verdict(count(true, 92), count(true, 92)), Some(2));
        assert_eq!(verdict(count(true, 92), count(false, 40)), Some(1));
        assert_eq!(verdict(count(true, 92), count(true, 91)), None);
        assert_eq!(verdict(count(true, 92), count(false, 93)), None);
    }

    #[test]
    fn an_optimum_must_lie_between_each_best_and_bound() {
        let whole = || maximum(true, 10, 10);
        assert_eq!(verdict(whole(), maximum(false, 8, 12)), Some(1));
        assert_eq!(verdict(whole(), maximum(true, 9, 9)), None);
        assert_eq!(verdict(whole(), maximum(false, 11, 12)), None);
        assert_eq!(verdict(whole(), maximum(false, 8, 9)), None);
    }
}
