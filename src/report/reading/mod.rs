//! Reads solutions back from what the reports write.

mod boards;
mod cells;
mod options;
mod places;
mod verdict;

pub(crate) use verdict::{nothing_to_check, verify_board, verify_cover};

use serde::Deserialize;

use super::words::squeezed;
use crate::text::{Error, ErrorKind, Result, Source, Span};

/// The answer of a case without an optimum.
const NONE: &str = "none";

/// What a text says is a solution.
struct Claim<T> {
    pub chosen: Vec<T>,
    pub value: Option<i128>,
    /// Its first line.
    pub span: Span,
}

/// The parts that solutions of one problem are made of, and how they are written.
trait Notation {
    type Part;
    type Json: for<'a> Deserialize<'a>;

    fn decode(&self, json: Self::Json) -> Result<Self::Part, String>;

    /// The solutions in lines that have no blank one between them.
    fn paragraph(&self, source: &Source, lines: &[&str]) -> Result<Vec<Claim<Self::Part>>>;
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// Cuts the output of a run with one solution a case into each case's part.
pub(crate) fn split_cases(source: &Source, has_objective: bool) -> Vec<&str> {
    let text = source.text();
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let is_value = |line: &str| has_objective && line.parse::<i128>().is_ok();
    let on_one_line = is_json(text)
        || (!text.trim().contains("\n\n")
            && lines.iter().all(|&line| line == NONE || is_columns(line)));
    let together = |before: &&str, line: &&str| match on_one_line {
        true => is_value(before),
        false => [before, line].iter().all(|line| !line.is_empty() && **line != NONE),
    };
    let parts = lines.chunk_by(together).filter(|part| !part[0].is_empty());
    let span = |part: &[&str]| source.span_of(part[0]).to(source.span_of(part[part.len() - 1]));
    parts.map(|part| source.slice(span(part))).collect()
}

fn is_columns(line: &str) -> bool {
    line.chars().all(|c| c.is_ascii_digit() || " \t,|-".contains(c))
}

/// The solutions in `text`, which is a part of `source`.
fn read<N: Notation>(notation: &N, source: &Source, text: &str) -> Result<Vec<Claim<N::Part>>> {
    if is_json(text) {
        return read_json(notation, source, text);
    }
    let lines: Vec<_> = text.lines().map(str::trim).collect();
    let mut claims = Vec::new();
    for paragraph in lines.split(|line| line.is_empty() || is_remark(line)) {
        if !paragraph.is_empty() {
            claims.extend(notation.paragraph(source, paragraph)?);
        }
    }
    Ok(claims)
}

/// The headings of a terminal, and what a stopped or fruitless run says.
fn is_remark(line: &str) -> bool {
    let starts = ["Solution ", "Case ", "at least ", "at most "];
    let mut rests = starts.iter().filter_map(|start| line.strip_prefix(start));
    [NONE, "unique", "several"].contains(&line)
        || rests.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
}

fn misread(source: &Source, part: &str, message: impl Into<String>) -> Error {
    source.error(ErrorKind::Data, source.span_of(part), message)
}

#[derive(Deserialize)]
struct JsonAnswer<T> {
    value: Option<i128>,
    solutions: Vec<Vec<T>>,
}

/// Whole answers, or bare lists that are one solution each.
fn read_json<N: Notation>(
    notation: &N,
    source: &Source,
    text: &str,
) -> Result<Vec<Claim<N::Part>>> {
    let unreadable = |cause| {
        let message = format!("this is not JSON as `--format json` prints solutions: {cause}");
        Error::new(ErrorKind::Data, message).in_file(source.name())
    };
    let mut claims = Vec::new();
    let reader = serde_json::Deserializer::from_str(text);
    for text in reader.into_iter::<&serde_json::value::RawValue>() {
        let text = text.map_err(unreadable)?.get();
        let answer = match text.starts_with('[') {
            true => serde_json::from_str(text)
                .map(|only| JsonAnswer { value: None, solutions: vec![only] }),
            false => serde_json::from_str::<JsonAnswer<N::Json>>(text),
        };
        let JsonAnswer { value, solutions } = answer.map_err(unreadable)?;
        for parts in solutions {
            let chosen: Result<_, _> =
                parts.into_iter().map(|part| notation.decode(part)).collect();
            let chosen = chosen.map_err(|why| misread(source, text, why))?;
            let span = source.span_of(text);
            claims.push(Claim { chosen, value, span });
        }
    }
    Ok(claims)
}
