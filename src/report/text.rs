//! Answers as lines of text, with their solutions or without.

use anstyle::Style;
use itertools::Itertools;
use num_bigint::BigUint;

use super::board::Artist;
use super::{Format, Look, Report, lines, overview, words};
use crate::answer::{Choices, Found, Goal, Label, Position, Tally};
use crate::text::{Error, ErrorKind, Result, escape_controls};

/// The most counts that `-q` or a b-file gives for one `count by`.
const WIDEST_SPAN: u128 = 10_000_000;

/// Answers without their solutions.
pub(super) enum Brief {
    /// One line a case.
    Quiet,
    /// Each line starts with the values of the ranges.
    Labelled,
}

impl Report for Brief {
    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        match self {
            Self::Quiet => push_line(&quiet_line(tally)?, out),
            Self::Labelled => push_answer(&parameters(label), tally, out),
        }
        Ok(())
    }
}

fn parameters(label: &Label) -> String {
    label.parameters.iter().map(|(_, value)| format!("{value} ")).collect()
}

/// One line, or for `count by` one for each total.
fn push_answer(start: &str, tally: &Tally, out: &mut String) {
    match tally.counts_by_total().filter(|_| tally.complete) {
        Some(by) => out.extend(by.iter().map(|(total, count)| format!("{start}{total} {count}\n"))),
        None => push_line(&format!("{start}{}", words::answer(tally)), out),
    }
}

fn quiet_line(tally: &Tally) -> Result<String> {
    match tally.by && tally.complete {
        true => Ok(counts_in_a_row(tally)?.iter().join(" ")),
        false => Ok(words::answer(tally)),
    }
}

/// The count; or for `count by`, those of every total from the least to the greatest.
pub(super) fn counts_in_a_row(tally: &Tally) -> Result<Vec<BigUint>> {
    let by = tally.counts_by_total().unwrap_or_default();
    let (Some(&(least, _)), Some(&(greatest, _))) = (by.first(), by.last()) else {
        return Ok(vec![tally.count()]);
    };
    if greatest.abs_diff(least) >= WIDEST_SPAN {
        let message = format!(
            "the totals run from {least} to {greatest}, and a row holds at most {} counts",
            words::grouped(WIDEST_SPAN)
        );
        return Err(Error::new(ErrorKind::Unsupported, message).with_hint(
            "in the `text` format without `-q`, only the totals that a solution has are listed",
        ));
    }
    let mut row = vec![BigUint::ZERO; greatest.abs_diff(least) as usize + 1];
    by.into_iter().for_each(|(total, count)| row[total.abs_diff(least) as usize] = count);
    Ok(row)
}

fn push_line(line: &str, out: &mut String) {
    out.push_str(line);
    out.push('\n');
}

/// Answers with their solutions: as boards, digits, columns or FEN.
pub(super) struct Text {
    format: Format,
    look: Look,
    artist: Option<Artist>,
    /// The legend that was shown last.
    legend: String,
    goal: Goal,
    listed: u64,
    /// The solutions of [`Goal::Unique`], which wait for the verdict.
    held: Vec<Found>,
    /// Whether the last thing written was a board, which a blank line sets off.
    after_board: bool,
}

impl Text {
    pub fn new(format: Format, look: Look) -> Self {
        Self {
            format,
            look: if format == Format::Text { look } else { Look::Plain },
            artist: None,
            legend: String::new(),
            goal: Goal::Count,
            listed: 0,
            held: Vec::new(),
            after_board: false,
        }
    }

    fn line(&mut self, line: &str, out: &mut String) {
        self.set_off(out);
        push_line(line, out);
    }

    fn set_off(&mut self, out: &mut String) {
        if std::mem::take(&mut self.after_board) {
            out.push('\n');
        }
    }

    fn heading(&mut self, heading: impl std::fmt::Display, out: &mut String) {
        if self.look != Look::Plain {
            let bold = self.look.style(Style::new().bold());
            self.line(&format!("{bold}{heading}{bold:#}"), out);
        }
    }

    fn artist(&mut self, position: &Position) -> &Artist {
        self.artist.take_if(|artist| !artist.draws(position));
        self.artist.get_or_insert_with(|| Artist::new(&position.layout, self.look))
    }

    /// Marks where it differs from `other`, if there is one and the format has room.
    pub fn draw(&mut self, found: &Found, other: Option<&Found>, out: &mut String) {
        self.set_off(out);
        match (&found.choices, self.format) {
            (Choices::Board(position), Format::Columns) => lines::columns(position, out),
            (Choices::Board(position), Format::Digits) => lines::digits(position, out),
            (Choices::Board(position), Format::Fen) => {
                lines::fen(position, self.artist(position).symbols(), out);
            }
            (Choices::Board(position), _) => {
                let marks = other.and_then(Found::position).map(|it| position.differences(it));
                self.artist(position).marked_board(position, &marks.unwrap_or_default(), out);
            }
            (Choices::Cover(options), _) => {
                for option in options {
                    if let Some(Choices::Cover(others)) = other.map(|other| &other.choices) {
                        out.push_str(if others.contains(option) { "  " } else { "* " });
                    }
                    let words: Vec<_> = option.1.split('\t').map(escape_controls).collect();
                    push_line(&words.join("\t"), out);
                }
            }
        }
        self.after_board = matches!(self.format, Format::Text | Format::Digits);
    }

    fn legend(&mut self, out: &mut String) {
        let artist = self.artist.take().filter(|_| self.look != Look::Plain);
        if let Some(legend) = artist.map(|a| a.legend()).filter(|new| *new != self.legend) {
            self.set_off(out);
            out.push_str(&legend);
            self.legend = legend;
            self.after_board = true;
        }
    }
}

impl Report for Text {
    fn begin(&mut self, label: &Label, goal: Goal, out: &mut String) {
        (self.goal, self.listed) = (goal, 0);
        if let Some(case) = label.case.filter(|_| !goal.counts()) {
            self.heading(format_args!("Case {case}"), out);
        }
    }

    fn optimum(&mut self, value: i128, out: &mut String) {
        if self.goal.lists() && self.goal != Goal::Unique {
            self.line(&value.to_string(), out);
        }
    }

    fn solution(&mut self, found: &Found, out: &mut String) -> Result<()> {
        if self.goal == Goal::Unique {
            self.held.push(found.clone());
            return Ok(());
        }
        self.listed += 1;
        let number = self.listed;
        self.heading(format_args!("Solution {number}"), out);
        self.draw(found, None, out);
        Ok(())
    }

    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        let has_no_optimum = tally.sense.is_some() && tally.best.is_none();
        if tally.goal.counts() {
            self.set_off(out);
            push_answer(&parameters(label), tally, out);
        } else if !tally.goal.lists() || !tally.complete || tally.goal == Goal::Unique {
            self.line(&words::answer(tally), out);
        } else if has_no_optimum {
            self.line("none", out);
        }
        if let Some(view) = &tally.overview {
            self.set_off(out);
            overview::text(view, self.look, out);
            self.after_board = true;
        }
        let held = std::mem::take(&mut self.held);
        for (index, found) in held.iter().enumerate() {
            self.draw(found, held.get(index ^ 1), out);
        }
        let is_unproved_list = tally.goal.lists() && !tally.is_proved();
        if let Some(best) = &tally.best
            && (tally.goal == Goal::Optimum || is_unproved_list)
        {
            self.draw(best, None, out);
        }
        self.legend(out);
        Ok(())
    }
}
