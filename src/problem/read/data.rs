//! The items of an `input` statement, read from a data file.

use std::sync::Arc;

use super::grid::Grid;
use super::numerals::{Setting, check_whole};
use super::rows::{GridReader, blame_line, not_integer};
use super::trimmings::unwrapped;
use super::words::Words;
use crate::problem::eval::{Evaluator, Values};
use crate::problem::limits::{MAX_PLACEMENTS, cell_count};
use crate::problem::names::counted;
use crate::problem::outline::Outline;
use crate::stop::Pace;
use crate::syntax::ast::{Content, Expr, Item, Name};
use crate::text::{Error, ErrorKind, Result, Source, Span, quote, spelt_integer};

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
    /// Whether the last item was a grid of any size.
    after_open_grid: bool,
}

impl<'a> Data<'a> {
    pub fn new(outline: &'a Outline, source: &'a Source, span: Span, pace: &'a Pace) -> Self {
        Self {
            outline,
            pace,
            words: Words::new(source, span, ErrorKind::Data),
            start: span.start,
            last_item: span.start,
            after_open_grid: false,
        }
    }

    /// The part of a file, or of a `data` block, that holds the values.
    pub fn within(source: &Source, span: Span) -> Span {
        source.span_of(unwrapped(source.slice(span)))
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
            self.after_open_grid = matches!(item, Item::Table { size: None, .. });
            match item {
                Item::Number(name) => {
                    let (number, span) = self.integer(name, "an integer")?;
                    check_whole(&self.words, self.words.source.slice(span), Setting::Loose)?;
                    self.last_item = span.start;
                    values.numbers[self.outline.slot(name)] = Some(number);
                }
                Item::Table { name, size, content } => {
                    let size = size.as_ref().map(|sides| self.size(&evaluator, sides));
                    let grid = self.table(name, size.transpose()?, content)?;
                    values.grids[self.outline.slot(name)] = Some(Arc::new(grid));
                }
                Item::CellList { name, length, origin } => {
                    let length = self.amount(&evaluator, length, "number of cells")?;
                    let list = self.list(name, length, *origin)?;
                    values.lists[self.outline.slot(name)] = Some(Arc::new(list));
                }
                Item::Numbers { name, length } => {
                    let length = self.amount(&evaluator, length, "number of integers")?;
                    let list = self.numbers(name, length)?;
                    values.grids[self.outline.slot(name)] = Some(Arc::new(list));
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
        let mut error = self.words.error_at(first, message);
        let source = self.words.source;
        let read = source.slice(Span::new(self.start, self.position())).trim();
        if self.after_open_grid && !read.contains('\n') {
            let place = source.file_and_line(source.span_of(read).start);
            error = error
                .with_note(format!("if {place} is a title, delete it: it was read as the grid"));
        }
        let error = error.with_hint(match self.after_open_grid {
            true => "a line without values ends a grid; delete it, or read several with `repeat`",
            false => "check the sizes and the number of cases, and that the data has no header",
        });
        Err(blame_line(&self.words, source.slice(first), error))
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
        let place = self.words.source.file_and_line(self.last_item);
        error.with_note(format!("the last number read is at {place}"))
    }

    fn integer(&mut self, name: &Name, expected: &str) -> Result<(i64, Span)> {
        match self.words.next_word()? {
            Some(word) => self.spelt(word, name),
            None => Err(self.missing(&format!("{expected} for {}", quote(self.written(name))))),
        }
    }

    fn spelt(&self, word: &str, name: &Name) -> Result<(i64, Span)> {
        let name = self.written(name);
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
        let mut reader = GridReader::new(self.words, self.pace).of(name, content);
        let grid = match size {
            None => Some(reader.unsized_grid(true)?).filter(|grid| grid.rows > 0),
            Some((rows, cols)) => reader.sized_grid(rows, cols)?,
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
        let numbers = self.integers(name, length.saturating_mul(2), &expected)?;
        let pairs = numbers.chunks(2).map(|it| ([it[0].0, it[1].0], it[0].1.to(it[1].1)));
        Ok(CellList { source: self.words.source.clone(), origin, cells: pairs.collect() })
    }

    /// A list of integers, as a grid of one row.
    pub fn numbers(&mut self, name: &Name, length: u64) -> Result<Grid> {
        let source = self.words.source;
        let numbers = self.integers(name, length, &counted(length, "integer"))?;
        for &(_, span) in &numbers {
            check_whole(&self.words, source.slice(span), Setting::Row)?;
        }
        let start = numbers.first().map_or(self.position(), |(_, span)| span.start);
        Ok(Grid::from_integers(source, start, numbers.into_iter().map(|it| it.0).collect()))
    }

    /// So many integers, on any lines or in brackets.
    fn integers(&mut self, name: &Name, count: u64, expected: &str) -> Result<Vec<(i64, Span)>> {
        let enough = usize::try_from(count).unwrap_or(usize::MAX);
        let Some(list) = (if count > 0 { self.words.next_list(enough)? } else { None }) else {
            let next = |_| {
                self.pace.advance(1)?;
                self.integer(name, expected)
            };
            return (0..count).map(next).collect();
        };
        let values = list.rows.concat();
        if values.len() != enough {
            let (name, found) = (quote(self.written(name)), counted(values.len() as u64, "value"));
            let message = format!("expected {expected} for {name}, but this list has {found}");
            return Err(self.words.error(values.first().unwrap_or(&&list.rest[..0]), message));
        }
        values.into_iter().map(|value| self.spelt(self.words.unquoted(value)?, name)).collect()
    }
}
