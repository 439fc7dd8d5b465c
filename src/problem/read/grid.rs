//! Tables with one value a cell.

use super::rows::GridReader;
use super::words::Words;
use crate::problem::eval::Value;
use crate::stop::{Pace, Stop};
use crate::text::{ErrorKind, Result, Source, Span};

#[derive(Clone, Debug)]
pub(in crate::problem) struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// The file that it was read from, which also holds its labels.
    pub source: Source,
    /// Where it starts in that file.
    pub start: usize,
    pub(super) cells: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    Integer(i64),
    Label { start: usize, length: u32 },
}

impl Grid {
    /// The text between the braces of a `grid` or `board` statement.
    pub fn from_block(source: &Source, block: Span) -> Result<Self> {
        let words = Words::new(source, block, ErrorKind::Syntax);
        let pace = Pace::new(&Stop::new());
        let mut reader = GridReader::new(words, &pace);
        let grid = reader.unsized_grid(false)?;
        match reader.words.seek()? {
            Some(word) => Err(reader.words.error(word, "this comes after the end of the list")),
            None => Ok(grid),
        }
    }

    /// One row of numbers, which start at a byte of a file.
    pub fn from_integers(source: &Source, start: usize, values: Vec<i64>) -> Self {
        let cells: Vec<_> = values.into_iter().map(Entry::Integer).collect();
        Self { rows: 1, cols: cells.len(), source: source.clone(), start, cells }
    }

    /// The cells that are not integers, in reading order.
    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).filter_map(|cell| self.value(cell).label())
    }

    pub fn value(&self, cell: usize) -> Value<'_> {
        match self.cells[cell] {
            Entry::Integer(integer) => Value::Integer(integer),
            Entry::Label { start, length } => {
                Value::Label(&self.source.text()[start..][..length as usize])
            }
        }
    }
}
