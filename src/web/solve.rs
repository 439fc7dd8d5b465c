//! Runs, which post their progress and their solutions as they go.

use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::{Value, json};

use crate::post;
use qsolve::{Answer, Case, Conflict, Format, Goal, Options, Result, Solution};

/// For the engine's tables. A phone gives a page little more than this.
const MEMORY_BYTES: usize = 384 << 20;
/// The page would be slow to lay out a larger picture, or a longer text.
const MOST_DRAWN_CELLS: u32 = 128 * 128;
const MOST_PICTURE_BYTES: usize = 4 << 20;
pub const MOST_TEXT_BYTES: usize = 200_000;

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
    answer(case, if case.goal() == Goal::Distinct { Goal::Distinct } else { Goal::Count }, None)
}

/// Up to `most` solutions, of the sort that the file's own goal speaks of.
pub fn list(case: &Case, most: u64, seconds: Option<f64>) -> Result<Value> {
    match case.goal() {
        Goal::First(_) | Goal::All => answer(case, Goal::First(most), seconds),
        Goal::Distinct => list_distinct(case, most, seconds),
        _ => answer(case, Goal::Find(most), seconds),
    }
}

/// No goal asks for just some of the distinct solutions, so this stops the list of all.
fn list_distinct(case: &Case, most: u64, seconds: Option<f64>) -> Result<Value> {
    let mut listed = 0;
    let answer = case.visit(Goal::AllDistinct, &limited(seconds), |solution| {
        post_solution(case, &solution);
        listed += 1;
        if listed < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(describe(&answer))
}

pub fn answer(case: &Case, goal: Goal, seconds: Option<f64>) -> Result<Value> {
    let answer = case.visit(goal, &limited(seconds), |solution| {
        post_solution(case, &solution);
        ControlFlow::Continue(())
    })?;
    if let Some(best) = answer.best().filter(|_| goal == Goal::Optimum) {
        post_solution(case, &best);
    }
    Ok(describe(&answer))
}

fn limited(seconds: Option<f64>) -> Options {
    seconds.map(Duration::from_secs_f64).map_or_else(options, |limit| options().time_limit(limit))
}

pub fn describe(answer: &Answer) -> Value {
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

pub fn post_solution(case: &Case, solution: &Solution) {
    let mut figure = figure(case, |format| solution.render(format));
    figure["json"] = solution.render(Format::Json).unwrap_or_default().into();
    post(json!({ "solution": figure }));
}

/// A picture if the page can show one, and else a text.
pub fn figure(case: &Case, render: impl Fn(Format) -> Result<String>) -> Value {
    if let Some(picture) = picture_of(case, || render(Format::Svg)) {
        return json!({ "picture": picture, "text": "" });
    }
    let text = match render(Format::Text) {
        Ok(text) if text.len() <= MOST_TEXT_BYTES => text,
        Ok(_) => "This is too large to show here. The qsolve command can print it.".to_owned(),
        Err(error) => error.to_string(),
    };
    json!({ "picture": null, "text": text })
}

pub fn picture_of(case: &Case, draw: impl FnOnce() -> Result<String>) -> Option<String> {
    case.size().filter(|(rows, cols)| rows * cols <= MOST_DRAWN_CELLS)?;
    draw().ok().filter(|picture| picture.len() <= MOST_PICTURE_BYTES)
}

/// Why a case that is known to have no solution has none, if that is quickly found.
pub fn conflict(case: &Case) -> Value {
    let conflict = case.quick_conflict(&options());
    let causes = conflict.iter().flat_map(Conflict::causes);
    causes.map(|cause| json!({ "line": cause.line, "text": cause.text })).collect()
}
