//! Knuth's text format.

use super::{Matrix, OptionId};
use crate::error::{Result, Warning};
use crate::source::{Source, Span};

#[derive(Clone, Debug)]
pub(crate) struct DlxFile {
    pub matrix: Matrix,
    pub item_names: Vec<String>,
    /// The primary items come first, and are this many.
    pub primary_count: usize,
    pub warnings: Vec<Warning>,
    source: Source,
    lines: Vec<Span>,
}

impl DlxFile {
    /// An option as the file has it.
    pub fn option_line(&self, option: OptionId) -> &str {
        self.source.slice(self.lines[option as usize])
    }
}

pub(crate) fn read(_source: &Source) -> Result<DlxFile> {
    todo!()
}
