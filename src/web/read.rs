//! What the library makes of a text before any search: its faults, its names and its board.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};

use crate::figure::picture;
use crate::problem::Problem;
use qsolve::{Case, Error, Goal, Kind, Look, Model, Piece, Result, Warning};

const MOST_WARNINGS: usize = 20;

#[derive(Default, Serialize)]
struct Reading {
    diagnostics: Vec<Value>,
    model: Value,
    cases: usize,
    case: Value,
}

/// As much as can be understood before the first error.
pub fn read(problem: &Problem) -> Value {
    let mut reading = Reading::default();
    if let Err(fault) = read_into(&mut reading, problem) {
        reading.diagnostics.insert(0, error(&fault, Some(problem)));
    }
    json!(reading)
}

fn read_into(reading: &mut Reading, problem: &Problem) -> Result<()> {
    let mut warn = |warnings: &[Warning]| {
        let shown = warnings.iter().take(MOST_WARNINGS);
        reading.diagnostics.extend(shown.map(|it| warning(it, problem)));
    };
    let model = Model::new(problem.source())?;
    warn(model.warnings());
    let parameters: Vec<_> = model.parameters().into_iter().map(|it| it.name).collect();
    let pieces = pieces(&model)?;
    reading.model = json!({
        "parameters": parameters,
        "pieces": pieces.iter().map(Piece::name).collect::<Vec<_>>(),
        "takesData": model.takes_data(),
    });
    let has_objective = model.has_objective();
    let cases = problem.with_data(model)?.cases()?;
    reading.cases = cases.total();
    if reading.cases > 0 {
        let case = problem.case_among(&cases)?;
        warn(case.warnings());
        reading.case = describe(&case, has_objective);
    }
    Ok(())
}

/// Only the built-in pieces, if one of the file's own depends on the data.
fn pieces(model: &Model) -> Result<Vec<Piece>> {
    model.pieces().or_else(|_| Piece::library(None))
}

fn describe(case: &Case, has_objective: bool) -> Value {
    let (goal, most) = match case.goal() {
        Goal::Count => ("count", None),
        Goal::Distinct => ("distinct", None),
        Goal::Find(most) => ("find", Some(most)),
        Goal::First(most) => ("first", Some(most)),
        Goal::Optimum => ("optimum", None),
        _ => ("all", None),
    };
    let kind = |kind: &Kind| {
        let colour = kind.colour_name.map_or(json!(kind.colour), Value::from);
        json!({ "piece": kind.piece, "colour": colour })
    };
    let board = case.size().map(|(rows, cols)| {
        let kinds: Vec<_> = case.kinds().iter().map(kind).collect();
        let picture = picture(case);
        json!({ "rows": rows, "cols": cols, "kinds": kinds, "picture": picture })
    });
    let modulus = case.modulus().map(|modulus| modulus.to_string());
    json!({
        "goal": goal,
        "most": most,
        "hasObjective": has_objective,
        "modulus": modulus,
        "board": board,
    })
}

/// A piece's definition, and what `qsolve pieces` draws of it.
pub fn diagram(problem: &Problem, name: &str) -> Result<Option<String>> {
    let pieces = pieces(&Model::new(problem.source())?)?;
    Ok(pieces.iter().rfind(|piece| piece.name() == name).map(|piece| {
        let diagrams = piece.diagrams(Look::Plain);
        let notes = diagrams.notes.join("\n");
        format!("{name} = {}\n{}\n{notes}", piece.definition(), diagrams.text)
    }))
}

pub fn error(error: &Error, problem: Option<&Problem>) -> Value {
    json!({
        "severity": "error",
        "message": error.message(),
        "help": help(error.notes(), error.hint()),
        "place": problem.and_then(|problem| place(problem, error.file()?, error.span()?)),
    })
}

fn warning(warning: &Warning, problem: &Problem) -> Value {
    let span = warning.file().zip(warning.span());
    json!({
        "severity": "warning",
        "message": warning.message(),
        "help": help(warning.notes(), warning.hint()),
        "place": span.and_then(|(file, span)| place(problem, file, span)),
    })
}

fn help<'a>(notes: &'a [String], hint: Option<&'a str>) -> Vec<&'a str> {
    notes.iter().map(String::as_str).chain(hint).collect()
}

/// A span is of bytes, but the editor counts lines and UTF-16 units.
fn place(problem: &Problem, file: &str, span: Range<usize>) -> Option<Value> {
    let source = problem.source_named(file)?;
    let position = |offset| {
        let before = source.text().get(..offset)?;
        let line = before.rsplit('\n').next()?;
        Some((before.split('\n').count(), line.encode_utf16().count()))
    };
    Some(json!({ "file": file, "from": position(span.start)?, "to": position(span.end)? }))
}
