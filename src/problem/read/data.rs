//! The items of an `input` statement, read from a data file.

use std::sync::Arc;

use super::grid::{Grid, GridReader, not_integer};
use super::words::Words;
use crate::error::{Error, ErrorKind, Result, quote};
use crate::problem::eval::{Evaluator, Values};
use crate::problem::limits::{MAX_PLACEMENTS, Pace, cell_count};
use crate::problem::outline::Outline;
use crate::source::{Source, Span, spelt_integer};
use crate::syntax::ast::{Content, Expr, Item, Name};

/// The pairs of a `cells` item. They are checked once the board is known.
#[derive(Clone, Debug)]
pub(in crate::problem) struct CellList {
    pub source: Source,
    /// The number of the first row and column.
    pub origin: i64,
    pub cells: Vec<([i64; 2], Span)>,
}

#[derive(Clone)]
pub(in crate::problem) struct Data<'a> {
    outline: &'a Outline,
    pace: &'a Pace,
    words: Words<'a>,
    /// Where the data starts, and where the last item that was read does.
    start: usize,
    last_item: usize,
}

impl<'a> Data<'a> {
    pub fn new(outline: &'a Outline, source: &'a Source, span: Span, pace: &'a Pace) -> Self {
        Self {
            outline,
            pace,
            words: Words::new(source, span, ErrorKind::Data),
            start: span.start,
            last_item: span.start,
        }
    }

    /// Where reading would go on.
    pub fn position(&self) -> usize {
        self.words.rest().start
    }

    /// Where the next value is, unless the data has ended.
    pub fn next_value(&self) -> Result<Option<Span>> {
        let word = { self.words }.seek()?;
        Ok(word.map(|word| self.words.source.span_of(word)))
    }

    /// Reads items into `values`. False if a `stop if` ended the cases.
    pub fn read(&mut self, items: &'a [Item], values: &mut Values) -> Result<bool> {
        for item in items {
            self.pace.advance(1)?;
            let evaluator = Evaluator::new(self.outline, values, self.pace);
            match item {
                Item::Number(name) => {
                    let (number, span) = self.integer(name, "an integer")?;
                    self.last_item = span.start;
                    values.numbers[self.outline.slot(name)] = Some(number);
                }
                Item::Table { name, size, content } => {
                    let size = size.as_ref().map(|sides| self.size(&evaluator, sides));
                    let grid = self.table(name, size.transpose()?, content)?;
                    values.grids[self.outline.slot(name)] = Some(Arc::new(grid));
                }
                Item::List { name, length, origin } => {
                    let length = self.amount(&evaluator, length, "number of cells")?;
                    let list = self.list(name, length, *origin)?;
                    values.lists[self.outline.slot(name)] = Some(Arc::new(list));
                }
                Item::StopIf(condition) => {
                    let stop = evaluator.integer(condition);
                    if stop.map_err(|error| self.so_far(error))? != 0 {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// The value of an expression that says how much to read.
    pub fn amount(&self, evaluator: &Evaluator, expr: &Expr, what: &str) -> Result<u64> {
        let amount = evaluator.at_least(0, expr, what);
        amount.map_err(|error| self.so_far(error))
    }

    pub fn expect_end(&self) -> Result<()> {
        let Some(first) = self.next_value()? else {
            return Ok(());
        };
        let message = "this data is left over: `input` has read all that it asks for";
        let error = self.words.error_at(first, message);
        Err(error.with_hint("check the sizes and the number of cases that the data gives"))
    }

    /// The data has ended before something that `input` asks for.
    pub fn missing(&self, expected: &str) -> Error {
        let source = self.words.source;
        let read = source.slice(Span::new(self.start, self.position())).trim_end();
        let state = if read.is_empty() { "is empty" } else { "ends too soon" };
        let message = format!("the data {state}: expected {expected}");
        self.words.error(&read[read.len()..], message)
    }

    fn written(&self, name: &Name) -> &'a str {
        self.outline.source.slice(name.span)
    }

    /// Ties an error in the `input` statement to the data that led to it.
    fn so_far(&self, error: Error) -> Error {
        let source = self.words.source;
        let line = source.line_of(self.last_item);
        error.with_note(format!("the last number read is at {}:{line}", source.name()))
    }

    fn integer(&mut self, name: &Name, expected: &str) -> Result<(i64, Span)> {
        let name = self.written(name);
        let Some(word) = self.words.next_word()? else {
            return Err(self.missing(&format!("{expected} for {}", quote(name))));
        };
        let integer = spelt_integer(word).ok_or_else(|| not_integer(&self.words, word, name))?;
        let integer = integer.map_err(|why| self.words.error(word, why))?;
        Ok((integer, self.words.source.span_of(word)))
    }

    fn size(&self, evaluator: &Evaluator, [rows, cols]: &[Expr; 2]) -> Result<(usize, usize)> {
        let span = rows.span.to(cols.span);
        let rows = self.amount(evaluator, rows, "number of rows")?;
        let cols = self.amount(evaluator, cols, "number of columns")?;
        if cell_count(rows, cols).is_none() {
            let message =
                format!("a grid of {rows} x {cols} is past the limit of {MAX_PLACEMENTS} cells");
            return Err(self.so_far(self.outline.source.error(ErrorKind::TooLarge, span, message)));
        }
        Ok((rows as usize, cols as usize))
    }

    fn table(
        &mut self,
        name: &Name,
        size: Option<(usize, usize)>,
        content: &'a Content,
    ) -> Result<Grid> {
        let name = self.written(name);
        if let Content::Characters(set) = content {
            self.words.keep_literal(&set.text)?;
        }
        let mut reader = GridReader::new(self.words, self.pace);
        (reader.name, reader.content) = (name, content);
        let grid = match (size, content) {
            (None, _) => Some(reader.unsized_grid(true)?).filter(|grid| grid.rows > 0),
            (Some((rows, cols)), Content::Labels) => reader.label_grid(rows, cols)?,
            (Some((rows, cols)), _) => reader.flowing_grid(rows, cols)?,
        };
        self.words = reader.words;
        self.words.keep_literal("")?;
        grid.ok_or_else(|| {
            let (name, found) = (quote(name), reader.values_read());
            self.missing(&match size {
                Some((rows, cols)) => {
                    format!("{rows} x {cols} values for {name}, but found {found}")
                }
                None => format!("the rows of {name}"),
            })
        })
    }

    fn list(&mut self, name: &Name, length: u64, origin: i64) -> Result<CellList> {
        let expected = format!("{length} pairs of row and column");
        let mut cells = Vec::new();
        for _ in 0..length {
            self.pace.advance(1)?;
            let (row, first) = self.integer(name, &expected)?;
            let (col, last) = self.integer(name, &expected)?;
            cells.push(([row, col], first.to(last)));
        }
        Ok(CellList { source: self.words.source.clone(), origin, cells })
    }
}
