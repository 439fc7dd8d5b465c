//! Runs, which post their progress and their solutions as they go.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use crate::figure::{figure, format};
use crate::post;
use qsolve::{Answer, Case, Conflict, Format, Goal, Options, Result, Solution};

/// For the engine's tables. A phone gives a page little more than this.
const MEMORY_BYTES: usize = 384 << 20;

/// The page stops a run by ending its worker, so the last progress is all that it then knows.
pub fn options() -> Options {
    Options::new().threads(1).memory_limit(MEMORY_BYTES).on_progress(|progress| {
        let (at_least, best) = (progress.count.to_string(), progress.best.map(decimal));
        post(json!({ "progress": { "share": progress.share, "atLeast": at_least, "best": best } }));
    })
}

/// JavaScript's numbers are exact only up to 2^53.
fn decimal(number: impl ToString) -> String {
    number.to_string()
}

/// Up to symmetry, if that is how the file counts.
pub fn count(case: &Case) -> Result<Value> {
    let goal = if case.goal() == Goal::Distinct { Goal::Distinct } else { Goal::Count };
    answer(case, goal, &options())
}

/// Up to `most` solutions, of the sort that the file's own goal speaks of.
pub fn list(case: &Case, most: u64, seconds: Option<f64>) -> Result<Value> {
    let options = match seconds {
        Some(seconds) => options().time_limit(Duration::from_secs_f64(seconds)),
        None => options(),
    };
    match case.goal() {
        Goal::First(_) | Goal::All => answer(case, Goal::First(most), &options),
        Goal::Distinct => list_distinct(case, most, &options),
        _ => answer(case, Goal::Find(most), &options),
    }
}

/// No goal asks for just some of the distinct solutions, so this stops the list of all.
fn list_distinct(case: &Case, most: u64, options: &Options) -> Result<Value> {
    let mut listed = 0;
    let answer = case.visit(Goal::AllDistinct, options, |solution| {
        post_solution(case, &solution);
        listed += 1;
        if listed < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(describe(&answer))
}

pub fn answer(case: &Case, goal: Goal, options: &Options) -> Result<Value> {
    let answer = case.visit(goal, options, |solution| {
        post_solution(case, &solution);
        ControlFlow::Continue(())
    })?;
    if let Some(best) = answer.best().filter(|_| goal == Goal::Optimum) {
        post_solution(case, &best);
    }
    Ok(describe(&answer))
}

/// With exact numbers, since remainders would shade the cells at random.
pub fn heatmap(case: Case, group: Option<&str>) -> Result<Value> {
    let case = match group {
        Some(group) => case.focus(group)?,
        None => case,
    };
    overview(&case.modulo(None)?, Goal::Heatmap)
}

/// A heat map or the forced cells: one figure of all the solutions.
pub fn overview(case: &Case, goal: Goal) -> Result<Value> {
    let mut written = Vec::new();
    let answer = case.write(Some(goal), format(case), &options(), &mut written)?;
    let mut reply = describe(&answer);
    if answer.has_solution() == Some(true) {
        reply["figure"] = figure(case, &String::from_utf8_lossy(&written));
    }
    if let Some(rows) = answer.heatmap().filter(|_| format(case) == Format::Svg) {
        reply["heat"] = rows.iter().map(|row| row.iter().map(decimal).collect::<Value>()).collect();
    }
    Ok(reply)
}

fn describe(answer: &Answer) -> Value {
    let pair = |(total, count)| (decimal(total), decimal(count));
    let totals = answer.counts_by_total().map(|by| by.into_iter().map(pair).collect::<Vec<_>>());
    json!({
        "hasSolution": answer.has_solution(),
        "count": answer.count().map(decimal),
        "optimum": answer.optimum().map(decimal),
        "totals": totals,
        "whyImpossible": answer.why_impossible(),
    })
}

fn post_solution(case: &Case, solution: &Solution) {
    let render = |format| solution.render(format).expect("the format was chosen to suit the case");
    let mut figure = figure(case, &render(format(case)));
    figure["json"] = render(Format::Json).into();
    post(json!({ "solution": figure }));
}

/// Why a case that is known to have no solution has none, if that is quickly found.
pub fn conflict(case: &Case) -> Value {
    let conflict = case.quick_conflict(&options());
    let causes = conflict.iter().flat_map(Conflict::causes);
    causes.map(|cause| json!({ "line": cause.line, "text": cause.text })).collect()
}
