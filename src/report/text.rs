//! Answers as lines of text, with their solutions or without.

use anstyle::Style;

use super::board::{self, Artist};
use super::{Format, Look, Report, words};
use crate::api::{Found, Goal, Label, Position, Shape, Tally};
use crate::error::{Result, escape_controls};

/// One line a case.
pub(super) struct Brief {
    with_parameters: bool,
}

impl Brief {
    pub fn new(with_parameters: bool) -> Self {
        Self { with_parameters }
    }
}

impl Report for Brief {
    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        if self.with_parameters {
            push_parameters(label, out);
        }
        push_line(&words::answer(tally), out);
        Ok(())
    }
}

fn push_parameters(label: &Label, out: &mut String) {
    out.extend(label.parameters.iter().map(|(_, value)| format!("{value} ")));
}

fn push_line(line: &str, out: &mut String) {
    out.push_str(line);
    out.push('\n');
}

/// Answers with their solutions: as boards, columns or FEN.
pub(super) struct Text {
    format: Format,
    look: Look,
    artist: Option<Artist>,
    /// The legend that was shown last.
    legend: String,
    lists: bool,
    listed: u64,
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
            lists: false,
            listed: 0,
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

    fn draw(&mut self, found: &Found, out: &mut String) {
        self.set_off(out);
        match (&found.shape, self.format) {
            (Shape::Board(position), Format::Columns) => board::columns(position, out),
            (Shape::Board(position), Format::Fen) => self.artist(position).fen(position, out),
            (Shape::Board(position), _) => self.artist(position).board(position, out),
            (Shape::Cover(options), _) => {
                for (_, line) in options {
                    let words: Vec<_> = line.split('\t').map(escape_controls).collect();
                    push_line(&words.join("\t"), out);
                }
            }
        }
        self.after_board = self.format == Format::Text;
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
        (self.lists, self.listed) = (goal.lists(), 0);
        if let Some(case) = label.case.filter(|_| !goal.counts()) {
            self.heading(format_args!("Case {case}"), out);
        }
    }

    fn optimum(&mut self, value: i128, out: &mut String) {
        if self.lists {
            self.line(&value.to_string(), out);
        }
    }

    fn solution(&mut self, found: &Found, out: &mut String) -> Result<()> {
        self.listed += 1;
        let number = self.listed;
        self.heading(format_args!("Solution {number}"), out);
        self.draw(found, out);
        Ok(())
    }

    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()> {
        let has_no_optimum = tally.sense.is_some() && tally.best.is_none();
        if tally.goal.counts() {
            push_parameters(label, out);
        }
        if !tally.goal.lists() || !tally.complete {
            self.line(&words::answer(tally), out);
        } else if has_no_optimum {
            self.line("none", out);
        }
        let is_unproved_list = tally.goal.lists() && !tally.is_proved();
        if let Some(best) = &tally.best
            && (tally.goal == Goal::Optimum || is_unproved_list)
        {
            self.draw(best, out);
        }
        self.legend(out);
        Ok(())
    }
}
