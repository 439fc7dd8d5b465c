//! One JSON object a line. Solutions stream, so the status comes after them.

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{Report, overview, words};
use crate::answer::{Choices, Found, Goal, Label, PlacedPiece, Tally};
use crate::text::{Result, escape_json_controls};

#[derive(Default)]
pub(super) struct Json {
    /// Whether the current case's object and list are open.
    streaming: bool,
}

#[derive(Serialize)]
struct Piece<'a> {
    row: u32,
    col: u32,
    piece: &'a str,
    colour: serde_json::Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<Vec<(u32, u32)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Vec<(u32, u32)>>,
}

#[derive(Serialize)]
struct Choice<'a> {
    /// From 1.
    option: u64,
    line: &'a str,
}

fn piece(placed: PlacedPiece<'_>) -> Piece<'_> {
    Piece {
        row: placed.row,
        col: placed.col,
        piece: placed.piece,
        colour: placed.colour_name.map_or(json!(placed.colour), |name| json!(name)),
        cells: placed.has_shape().then(|| placed.cells()),
        links: placed.place.map(|_| placed.links()),
    }
}

fn encode(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("names, numbers and lists are all valid JSON");
    escape_json_controls(&json)
}

pub(super) fn solution(found: &Found) -> String {
    match &found.choices {
        Choices::Board(position) => encode(&position.placed().map(piece).collect::<Vec<_>>()),
        Choices::Cover(options) => {
            let choices = options.iter().zip(found.option_numbers());
            let choices = choices.map(|((_, line), it)| Choice { option: u64::from(it) + 1, line });
            encode(&choices.collect::<Vec<_>>())
        }
    }
}

fn fields(label: &Label, tally: &Tally) -> Vec<(&'static str, String)> {
    let status = if tally.complete { "complete" } else { "stopped" };
    let mut fields = vec![("status", encode(&status))];
    if !label.parameters.is_empty() {
        let parameters = label.parameters.iter();
        let mut pairs = parameters.map(|(name, value)| format!("{}:{value}", encode(name)));
        fields.push(("parameters", format!("{{{}}}", pairs.join(","))));
    }
    if tally.sense.is_some() {
        fields.push(("value", encode(&tally.value())));
        if !tally.complete {
            fields.push(("proved_optimal", encode(&tally.is_proved())));
            fields.push(("bound", encode(&tally.bound)));
        }
    }
    if tally.goal.counts() {
        fields.push(("count", encode(&tally.count().to_string())));
        if let Some(by) = tally.counts_by_total() {
            let by: Vec<_> = by.iter().map(|(total, count)| (total, count.to_string())).collect();
            fields.push(("by", encode(&by)));
        }
        if !tally.complete {
            fields.push(("count_is_lower_bound", encode(&true)));
        }
    }
    fields.extend(
        tally.overview.as_ref().map(overview::json).map(|(name, rows)| (name, encode(&rows))),
    );
    if tally.goal == Goal::Unique && tally.complete {
        fields.push(("uniqueness", encode(&words::uniqueness(tally))));
    }
    if !tally.complete && tally.share > 0.0 {
        fields.push(("share", encode(&tally.share)));
    }
    fields
}

impl Report for Json {
    fn solution(&mut self, found: &Found, out: &mut String) -> Result<()> {
        out.push_str(if self.streaming { "," } else { r#"{"solutions":["# });
        out.push_str(&solution(found));
        self.streaming = true;
        Ok(())
    }

    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        let mut fields = fields(label, tally);
        if std::mem::take(&mut self.streaming) {
            out.push_str("],");
        } else {
            out.push('{');
            if !tally.goal.counts() && tally.overview.is_none() {
                let is_shown = tally.goal == Goal::Optimum || !tally.complete;
                let best = tally.best.as_ref().filter(|_| is_shown).map(solution);
                fields.push(("solutions", format!("[{}]", best.unwrap_or_default())));
            }
        }
        out.push_str(&fields.iter().map(|(key, value)| format!(r#""{key}":{value}"#)).join(","));
        out.push_str("}\n");
        Ok(())
    }
}
