//! How answers are to be shown, and the report that shows them so.

use super::bfile::Bfile;
use super::format::{Format, Look};
use super::sheet::Sheet;
use super::text::{Brief, Text};
use super::{Report, json};
use crate::answer::{Found, Goal, Label, Tally};
use crate::text::{Error, ErrorKind, Result};

/// How a [`Batch`](crate::Batch) writes its answers. The default is plain text, as for a pipe.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Presentation {
    pub(crate) format: Format,
    pub(crate) look: Look,
    pub(crate) quiet: bool,
    /// Whether a parameter runs through a range.
    pub(crate) ranged: bool,
    /// Whether nothing at all is shown, as in a shard.
    pub(crate) silent: bool,
}

impl Presentation {
    /// Answers in this format.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Draws boards for this kind of reader.
    pub fn look(self, look: Look) -> Self {
        Self { look, ..self }
    }

    /// Writes one line a case and no boards, as `-q` does.
    pub fn quiet(self, quiet: bool) -> Self {
        Self { quiet, ..self }
    }

    pub(crate) fn shows_solutions(self) -> bool {
        match self.format {
            Format::Json => true,
            Format::Bfile => false,
            Format::Text => !self.quiet && !self.ranged,
            Format::Columns | Format::Fen | Format::Svg | Format::Digits => !self.quiet,
        }
    }

    /// Whether a `print` statement has its way.
    pub(crate) fn prints(self) -> bool {
        self.format == Format::Text && !self.quiet && !self.silent
    }

    /// Refuses a format that has no way to show this.
    pub(crate) fn check(self, goal: Goal, has_board: bool, has_shapes: bool) -> Result<()> {
        if self.format == Format::Bfile && goal == Goal::Unique && !self.silent {
            let message = "a b-file holds integers, and `--unique` answers with a word";
            return Err(
                Error::new(ErrorKind::Usage, message).with_hint("`--find=2` gives 0, 1 or 2")
            );
        }
        if self.silent || self.quiet {
            return Ok(());
        }
        self.format.check(has_board, has_shapes && !goal.counts())?;
        let is_overview = matches!(goal, Goal::Heatmap | Goal::Forced);
        if is_overview && matches!(self.format, Format::Columns | Format::Digits | Format::Fen) {
            let error = Error::new(ErrorKind::Usage, "this format holds only solutions");
            return Err(
                error.with_hint("a heat map and forced cells print as `text`, `json` or `svg`")
            );
        }
        if self.format == Format::Svg && goal.counts() && !is_overview {
            let error = Error::new(ErrorKind::Usage, "a count has no board to draw");
            return Err(error.with_hint("add `--find`, `--all` or `--heatmap`"));
        }
        Ok(())
    }

    pub(crate) fn report(self) -> Box<dyn Report> {
        match self.format {
            _ if self.silent => Box::new(Silence),
            Format::Json => Box::new(json::Json::default()),
            Format::Bfile => Box::new(Bfile::new(self.ranged)),
            _ if self.quiet => Box::new(Brief::Quiet),
            _ if !self.shows_solutions() => Box::new(Brief::Labelled),
            Format::Svg => Box::new(Sheet::default()),
            format => Box::new(Text::new(format, self.look)),
        }
    }
}

/// One solution alone, with a line end.
pub(crate) fn solution(found: &Found, format: Format) -> Result<String> {
    let mut out = String::new();
    format.check(found.position().is_some(), found.has_shapes())?;
    match format {
        Format::Bfile => return Err(Error::new(ErrorKind::Usage, "a b-file holds no solutions")),
        Format::Json => out = json::solution(found) + "\n",
        Format::Svg => {
            let mut sheet = Sheet::default();
            sheet.add(found, "")?;
            sheet.finish(&mut out);
        }
        _ => Text::new(format, Look::Plain).draw(found, None, &mut out),
    }
    Ok(out)
}

struct Silence;

impl Report for Silence {
    fn end(&mut self, _label: &Label, _tally: &Tally, _out: &mut String) -> Result<()> {
        Ok(())
    }
}
