//! Answers as text, JSON and pictures. It fills strings, and leaves printing to the command.

mod board;
pub(crate) mod explanation;
mod json;
pub(crate) mod knuth;
mod palette;
pub(crate) mod reading;
mod sheet;
mod svg;
mod symbols;
mod text;
pub(crate) mod words;

pub(crate) use board::Artist;

use anstyle::Style;

use crate::api::{Found, Goal, Label, Tally};
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Numbers and boards
    #[default]
    Text,
    /// One object a line, one line a case
    Json,
    /// One line a solution: each row's column, from 1
    Columns,
    /// One line a solution, in Forsyth-Edwards notation
    Fen,
    /// One picture of all the solutions
    Svg,
}

/// Who is reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
    /// A pipe or a file: ASCII alone.
    Plain,
    Terminal,
    /// A terminal that may use colour.
    Coloured,
}

impl Look {
    pub fn style(self, style: Style) -> Style {
        if self == Self::Coloured { style } else { Style::new() }
    }
}

/// How answers are to be shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Presentation {
    pub format: Format,
    pub look: Look,
    pub quiet: bool,
    /// Whether a parameter runs through a range.
    pub ranged: bool,
    /// Whether nothing at all is shown.
    pub silent: bool,
}

impl Presentation {
    pub fn shows_solutions(self) -> bool {
        match self.format {
            Format::Json => true,
            Format::Text => !self.quiet && !self.ranged,
            Format::Columns | Format::Fen | Format::Svg => !self.quiet,
        }
    }

    /// Refuses a format that has no way to show this.
    pub fn check(self, goal: Goal, has_board: bool) -> Result<()> {
        let refuse = |message| Error::new(ErrorKind::Usage, message);
        match self.format {
            _ if self.silent || self.quiet => Ok(()),
            Format::Columns | Format::Fen | Format::Svg if !has_board => {
                Err(refuse("this format shows boards, and a .dlx problem has none")
                    .with_hint("use `--format text` or `--format json`"))
            }
            Format::Svg if goal.counts() => {
                Err(refuse("a count has no board to draw").with_hint("add `--find` or `--all`"))
            }
            _ => Ok(()),
        }
    }

    pub fn report(self) -> Box<dyn Report> {
        match self.format {
            _ if self.silent => Box::new(Silence),
            _ if !self.shows_solutions() => Box::new(text::Brief::new(!self.quiet)),
            Format::Json => Box::new(json::Json::default()),
            Format::Svg => Box::new(sheet::Sheet::default()),
            format => Box::new(text::Text::new(format, self.look)),
        }
    }
}

/// Writes the answers of a run. Each case is begun, may stream an optimum and solutions, and is
/// ended; then the whole is finished.
pub(crate) trait Report: Send {
    fn begin(&mut self, _label: &Label, _goal: Goal, _out: &mut String) {}

    fn optimum(&mut self, _value: i128, _out: &mut String) {}

    fn solution(&mut self, _found: &Found, _out: &mut String) -> Result<()> {
        Ok(())
    }

    fn end(&mut self, label: &Label, tally: &Tally, out: &mut String) -> Result<()>;

    fn finish(&mut self, _out: &mut String) {}

    /// A case that has nothing to stream.
    fn whole(&mut self, label: &Label, tally: &Tally) -> Result<String> {
        let mut out = String::new();
        self.begin(label, tally.goal, &mut out);
        self.end(label, tally, &mut out)?;
        Ok(out)
    }
}

struct Silence;

impl Report for Silence {
    fn end(&mut self, _label: &Label, _tally: &Tally, _out: &mut String) -> Result<()> {
        Ok(())
    }
}
