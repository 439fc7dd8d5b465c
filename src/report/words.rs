//! Answers, plans and quantities in words.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::answer::{Goal, Tally};
use crate::engine::Outline;
use crate::problem::Sense;
pub(crate) use crate::problem::counted;

/// The answer on one line. Only a whole answer is a bare number.
pub(crate) fn answer(tally: &Tally) -> String {
    match (tally.goal, tally.complete) {
        (Goal::Optimum, true) => tally.value().map_or("none".to_owned(), |v| v.to_string()),
        (Goal::Optimum, false) => unfinished_optimum(tally),
        (Goal::Unique, true) => uniqueness(tally).to_owned(),
        (Goal::Forced, false) => "unknown".to_owned(),
        (_, true) => tally.count().to_string(),
        (_, false) if tally.is_bound_unknown() && (tally.sense.is_none() || tally.is_proved()) => {
            "unknown".to_owned()
        }
        (_, false) if tally.sense.is_some() && !tally.is_proved() => {
            format!("at least 0 (the optimum is {})", unfinished_optimum(tally))
        }
        (_, false) => format!("at least {}", tally.count()),
    }
}

/// Of a finished [`Goal::Unique`].
pub(crate) fn uniqueness(tally: &Tally) -> &'static str {
    match u8::try_from(tally.count()) {
        Ok(0) => "none",
        Ok(1) => "unique",
        _ => "several",
    }
}

fn unfinished_optimum(tally: &Tally) -> String {
    let (reached, limit) = match tally.sense {
        Some(Sense::Minimize) => ("at most", "at least"),
        _ => ("at least", "at most"),
    };
    match (tally.value(), tally.bound) {
        (Some(value), Some(bound)) if value == bound => {
            format!("{reached} {value} and {limit} {bound}")
        }
        (Some(value), Some(bound)) => {
            format!("{reached} {value} and {limit} {bound}, not proved optimal")
        }
        (Some(value), None) => format!("{reached} {value}, not proved optimal"),
        (None, Some(bound)) => format!("unknown, but {limit} {bound}"),
        (None, None) => "unknown".to_owned(),
    }
}

/// A whole answer as a phrase, such as "92 solutions".
pub(crate) fn summary(tally: &Tally) -> String {
    let count = tally.count();
    let kind = match (tally.goal, tally.sense) {
        (Goal::Distinct | Goal::AllDistinct, Some(_)) => "distinct optimal ",
        (Goal::Distinct | Goal::AllDistinct, None) => "distinct ",
        (_, Some(_)) => "optimal ",
        (_, None) => "",
    };
    let noun = if count == 1u8.into() { "solution" } else { "solutions" };
    let counted = format!("{} {kind}{noun}", grouped(&count));
    match (tally.goal, tally.value()) {
        (Goal::Optimum, Some(value)) => format!("Optimum {value}, proved"),
        _ if !tally.has_solution() => "No solution".to_owned(),
        (Goal::Forced, _) => "Found the forced cells".to_owned(),
        (Goal::Sample(_), _) => format!("Drew {counted}"),
        (Goal::Find(most) | Goal::First(most), _) if count < most.into() => {
            format!("{counted}, and no other,")
        }
        (Goal::Unique, _) if count == 1u8.into() => format!("{counted}, and no other,"),
        (Goal::Find(_) | Goal::First(_) | Goal::Unique, _) => format!("Found {counted}"),
        _ => match tally.modulus {
            Some(modulus) => format!("{counted} modulo {}", grouped(modulus)),
            None => counted,
        },
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for gap in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(gap, ',');
    }
    digits
}

/// An estimate, to no more digits than it deserves.
pub(crate) fn roughly(number: f64) -> String {
    let rounded = format!("{number:.1e}");
    match rounded.parse::<f64>() {
        Ok(small) if small < 1e12 => grouped(small.round() as u64),
        _ => rounded,
    }
}

/// With one space between its words, and none at its ends.
pub(crate) fn squeezed(text: &str) -> String {
    text.split_whitespace().join(" ")
}

/// Rows in aligned columns, of which those in `right` align to the right. Each row must have as
/// many cells as the first.
pub fn table(rows: &[Vec<String>], right: &[usize]) -> String {
    let columns = rows.first().map_or(0, Vec::len);
    let width = |column: usize| rows.iter().map(|row| row[column].width()).fold(0, usize::max);
    let widths: Vec<_> = (0..columns).map(width).collect();
    let aligned = |(column, cell): (usize, &String)| {
        let padding = " ".repeat(widths[column] - cell.width());
        if right.contains(&column) { padding + cell } else { cell.clone() + &padding }
    };
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().enumerate().map(aligned).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// The plan as an indented tree.
pub(crate) fn plan(outline: &Outline, depth: usize, out: &mut String) {
    out.push_str(&format!("{}{}", "  ".repeat(depth), outline.action));
    if !outline.reason.is_empty() {
        out.push_str(&format!(": {}", outline.reason));
    }
    out.push('\n');
    for part in &outline.parts {
        plan(part, depth + 1, out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!([0, 999, 1000, 14772512].map(grouped), ["0", "999", "1,000", "14,772,512"]);
        assert_eq!([3.2, 41_234_567.0, 2.26e20].map(roughly), ["3", "41,000,000", "2.3e20"]);
    }
}
