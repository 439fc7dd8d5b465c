//! How answers are to be shown, and so what has to be asked.

use anstyle::Style;

use super::text::{Brief, Text};
use super::{Report, json, sheet};
use crate::api::{Case, Goal, Label, Tally};
use crate::problem::{Field, Print};
use crate::text::{Error, ErrorKind, Result};

/// A form in which answers are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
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
    /// One line a row: each cell's colour from 1, or 0 if it is empty
    Digits,
    /// Only the finished `n answer` lines of a range, for the OEIS
    Bfile,
}

impl Format {
    /// Refuses solutions that this format has no way to show.
    pub(crate) fn check(self, has_board: bool, has_shapes: bool) -> Result<()> {
        let refuse = |message| Error::new(ErrorKind::Usage, message);
        match self {
            Self::Columns | Self::Fen | Self::Svg | Self::Digits if !has_board => {
                Err(refuse("this format shows boards, and a .dlx problem has none")
                    .with_hint("use `--format text` or `--format json`"))
            }
            Self::Columns | Self::Fen if has_shapes => {
                Err(refuse("columns and FEN cannot hold a piece with a shape")
                    .with_hint("a board in `text`, `json` or `svg` can"))
            }
            _ => Ok(()),
        }
    }
}

/// Who is reading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Look {
    /// A pipe or a file: ASCII alone.
    #[default]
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

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Presentation {
    pub format: Format,
    pub look: Look,
    pub quiet: bool,
    /// Whether a parameter runs through a range.
    pub ranged: bool,
    /// Whether nothing at all is shown.
    pub silent: bool,
}

/// What is asked of a case: no more than will be shown.
pub(crate) struct Question {
    pub case: Case,
    pub goal: Goal,
    /// The `print` statement, unless it is set aside.
    pub template: Option<Print>,
    pub shows_solutions: bool,
}

impl Presentation {
    fn shows_solutions(self) -> bool {
        match self.format {
            Format::Json => true,
            Format::Bfile => false,
            Format::Text => !self.quiet && !self.ranged,
            Format::Columns | Format::Fen | Format::Svg | Format::Digits => !self.quiet,
        }
    }

    /// Whether a `print` statement has its way.
    pub fn prints(self) -> bool {
        self.format == Format::Text && !self.quiet && !self.silent
    }

    /// Refuses a format that has no way to show this.
    pub fn check(self, goal: Goal, has_board: bool, has_shapes: bool) -> Result<()> {
        if self.silent || self.quiet {
            return Ok(());
        }
        self.format.check(has_board, has_shapes && !goal.counts())?;
        if self.format == Format::Svg && goal.counts() {
            let error = Error::new(ErrorKind::Usage, "a count has no board to draw");
            return Err(error.with_hint("add `--find` or `--all`"));
        }
        Ok(())
    }

    /// For a goal that replaces the file's, or else for the file's own.
    pub fn ask(self, case: Case, goal: Option<Goal>) -> Result<Question> {
        // A shard keeps the statement for `merge`.
        let template = case.template().filter(|_| goal.is_none() && (self.prints() || self.silent));
        let goal = goal.unwrap_or(case.goal());
        let has_shapes = case.has_shapes();
        self.check(goal, case.problem().is_some(), has_shapes)?;
        if template.as_ref().is_some_and(|template| template.text.contains(&Field::Columns)) {
            Format::Columns.check(true, has_shapes)?;
        }
        let shows_solutions = template.is_some() || self.shows_solutions();
        let (case, goal) = match goal {
            _ if shows_solutions => (case, goal),
            Goal::All => (case.counted_plainly(), Goal::Count),
            Goal::AllDistinct => (case.counted_plainly(), Goal::Distinct),
            Goal::First(most) => (case, Goal::Find(most)),
            _ => (case, goal),
        };
        Ok(Question { case, goal, template, shows_solutions })
    }

    pub fn report(self) -> Box<dyn Report> {
        match self.format {
            _ if self.silent => Box::new(Silence),
            Format::Json => Box::new(json::Json::default()),
            Format::Bfile => Box::new(Brief::Bfile),
            _ if self.quiet => Box::new(Brief::Quiet),
            _ if !self.shows_solutions() => Box::new(Brief::Labelled),
            Format::Svg => Box::new(sheet::Sheet::default()),
            format => Box::new(Text::new(format, self.look)),
        }
    }
}

struct Silence;

impl Report for Silence {
    fn end(&mut self, _label: &Label, _tally: &Tally, _out: &mut String) -> Result<()> {
        Ok(())
    }
}
