//! Answers as text, JSON and pictures. It fills strings, and leaves printing to its caller.

pub(crate) mod bfile;
mod board;
pub(crate) mod diagram;
pub(crate) mod explanation;
pub(crate) mod export;
mod format;
mod json;
mod lines;
mod overview;
mod palette;
mod presentation;
mod print;
pub(crate) mod reading;
mod rules;
mod sheet;
mod svg;
mod symbols;
mod text;
mod tiles;
pub(crate) mod words;

use board::Artist;
pub use export::{Export, Target};
pub use format::{Format, Look};
pub use presentation::Presentation;
pub(crate) use presentation::solution;
pub(crate) use print::Printer;

use crate::answer::{Found, Goal, Label, Tally};
use crate::text::Result;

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
