//! Heat maps and forced cells as text and as JSON.

use anstyle::Ansi256Color;
use itertools::Itertools;
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::Look;
use super::board::{Artist, end_line};
use crate::answer::{Overview, Places, Values};
use crate::engine::Forced;
use crate::problem::Colour;
use crate::text::escape_controls;

/// A terminal's papers from white to dark red, each with an ink that shows on it.
const SHADES: [(u8, u8); 9] = [
    (231, 16),
    (230, 16),
    (229, 16),
    (222, 16),
    (215, 16),
    (209, 16),
    (202, 16),
    (160, 231),
    (88, 231),
];

/// Where each heat lies between the least and the greatest that is not 0, as a number up to 1. Only
/// a heat of 0 gets 0. Heats often differ by little, and a scale from 0 would hide that.
pub(super) fn intensities(heats: &[BigUint]) -> Vec<f64> {
    const FAINTEST: f64 = 0.12;
    let Some((least, most)) =
        heats.iter().filter(|&it| *it != BigUint::ZERO).minmax().into_option()
    else {
        return vec![0.0; heats.len()];
    };
    let thousandths = |heat: &BigUint| match least == most {
        true => 500,
        false => u32::try_from((heat - least) * 1000u32 / (most - least)).unwrap_or(1000),
    };
    let intensity = |heat| FAINTEST + (1.0 - FAINTEST) * f64::from(thousandths(heat)) / 1000.0;
    heats.iter().map(|heat| if *heat == BigUint::ZERO { 0.0 } else { intensity(heat) }).collect()
}

pub(super) fn text(overview: &Overview, look: Look, out: &mut String) {
    match (&overview.places, &overview.values) {
        (Places::Cells(_), Values::Heat(heats, _)) => heat_rows(overview, heats, look, out),
        (Places::Cells(layout), Values::Forced(cells)) => {
            let position = overview.position().expect("cells are on a board");
            let is_open = cells.iter().map(|&cell| cell == Forced::Open).collect_vec();
            Artist::new(layout, look).with_open_cells(is_open).board(&position, out);
        }
        (Places::Options(lines), values) => {
            for (option, line) in lines.iter().enumerate() {
                let value = match values {
                    Values::Heat(heats, _) => heats[option].to_string(),
                    Values::Forced(options) => mark(options[option]).to_owned(),
                };
                out.push_str(&format!(
                    "{value} {}",
                    line.split('\t').map(escape_controls).join("\t")
                ));
                end_line(out);
            }
        }
    }
}

fn mark(option: Forced) -> &'static str {
    match option {
        Forced::Label(_) => "+",
        Forced::Nothing => ".",
        Forced::Open => "?",
    }
}

fn heat_rows(overview: &Overview, heats: &[BigUint], look: Look, out: &mut String) {
    let cells = heats.iter().map(BigUint::to_string).zip(intensities(heats)).collect_vec();
    let width = cells.iter().map(|(number, _)| number.len()).max().unwrap_or(0);
    let draw = |(number, intensity): &(String, f64)| {
        let (paper, ink) = SHADES[(intensity * (SHADES.len() - 1) as f64).ceil() as usize];
        let style = look.style(Ansi256Color(ink).on(Ansi256Color(paper)));
        match look {
            Look::Plain => format!("{number} "),
            _ => format!("{style} {number:>width$} {style:#}"),
        }
    };
    for row in overview.rows(&cells) {
        out.extend(row.iter().map(draw));
        end_line(out);
    }
}

/// The name of the field, and its rows.
pub(super) fn json(overview: &Overview) -> (&'static str, Value) {
    let kind = |kind: u32| {
        overview.layout().map_or(json!("taken"), |layout| {
            let kind = layout.kinds[kind as usize];
            let name = layout.colour_of(kind).and_then(Colour::name);
            let colour = name.map_or(json!(kind.colour.map(|it| it + 1)), |name| json!(name));
            json!({ "piece": layout.pieces[kind.piece].name, "colour": colour })
        })
    };
    let certainty = |cell: &Forced| match *cell {
        Forced::Nothing => json!("empty"),
        Forced::Label(label) => kind(label),
        Forced::Open => json!("open"),
    };
    let (name, cells): (_, Vec<Value>) = match &overview.values {
        Values::Heat(heats, _) => {
            ("heatmap", heats.iter().map(|it| json!(it.to_string())).collect())
        }
        Values::Forced(cells) => ("forced", cells.iter().map(certainty).collect()),
    };
    (name, overview.rows(&cells).collect())
}
