//! Tables with one value a cell.

use rustc_hash::FxHashMap;

use super::words::{Words, characters};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::problem::eval::Value;
use crate::problem::limits::{MAX_PLACEMENTS, Pace};
use crate::problem::names::counted;
use crate::source::{Source, Span, spelt_integer};
use crate::stop::Stop;
use crate::syntax::ast::Content;

#[derive(Clone, Debug)]
pub(in crate::problem) struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// The file that it was read from, which also holds its labels.
    pub source: Source,
    /// Where it starts in that file.
    pub start: usize,
    cells: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    Integer(i64),
    Label { start: usize, length: u32 },
}

/// The values of a grid that one line holds.
#[derive(Clone, Copy)]
struct Line {
    span: Span,
    count: usize,
}

impl Grid {
    /// The text between the braces of a `grid` or `board` statement.
    pub fn from_block(source: &Source, block: Span) -> Result<Self> {
        let words = Words::new(source, block, ErrorKind::Syntax);
        GridReader::new(words, &Pace::new(&Stop::new())).unsized_grid(false)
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

/// Reads one grid.
pub(super) struct GridReader<'a> {
    pub words: Words<'a>,
    pub content: &'a Content,
    /// The name that `input` gives it.
    pub name: &'a str,
    pace: &'a Pace,
    start: usize,
    cells: Vec<Entry>,
}

impl<'a> GridReader<'a> {
    pub fn new(words: Words<'a>, pace: &'a Pace) -> Self {
        Self {
            words,
            content: &Content::Labels,
            name: "",
            pace,
            start: words.rest().start,
            cells: Vec::new(),
        }
    }

    /// One row a line, up to the end or perhaps to a blank line.
    pub fn unsized_grid(&mut self, ends_at_blank: bool) -> Result<Grid> {
        let packed =
            matches!(self.content, Content::Labels) && !self.is_separated(ends_at_blank)?;
        let mut lines = Vec::new();
        let mut more = self.words.seek()?.is_some();
        while more {
            lines.push(self.line(usize::MAX, packed)?);
            more = next_row(&mut self.words, ends_at_blank)?;
        }
        let cols = usual_count(&lines);
        if let Some(odd) = lines.iter().find(|line| line.count != cols) {
            let others = if lines.len() == 2 { "the other has" } else { "others have" };
            return Err(self.odd_line(*odd, &format!("{others} {cols}")));
        }
        Ok(self.finish(lines.len(), cols))
    }

    /// Whether any row has two words.
    fn is_separated(&self, ends_at_blank: bool) -> Result<bool> {
        let mut words = self.words;
        let mut more = words.seek()?.is_some();
        while more {
            self.pace.advance(1)?;
            words.next_on_line()?;
            if words.next_on_line()?.is_some() {
                return Ok(true);
            }
            more = next_row(&mut words, ends_at_blank)?;
        }
        Ok(false)
    }

    /// So many values, on lines that each hold equally many. Nothing if the data ends too soon.
    pub fn flowing_grid(&mut self, rows: usize, cols: usize) -> Result<Option<Grid>> {
        let total = rows * cols;
        let mut first = None;
        while self.cells.len() < total {
            if self.words.seek()?.is_none() {
                return Ok(None);
            }
            // Only a grid that is all on one line may share it with what follows.
            let line = self.line(if first.is_none() { total } else { usize::MAX }, false)?;
            let first: Line = *first.get_or_insert(line);
            if line.count != first.count || !total.is_multiple_of(line.count) {
                let odd = if line.count == cols { first } else { line };
                return Err(self.odd_line(odd, &self.width(cols)));
            }
        }
        Ok(Some(self.finish(rows, cols)))
    }

    /// One row a line, as words or as one word. Nothing if the data ends too soon.
    pub fn label_grid(&mut self, rows: usize, cols: usize) -> Result<Option<Grid>> {
        while self.cells.len() < rows * cols {
            if self.words.seek()?.is_none() {
                return Ok(None);
            }
            let mut ahead = self.words;
            ahead.next_on_line()?;
            let line = self.line(usize::MAX, cols > 1 && ahead.next_on_line()?.is_none())?;
            if line.count != cols {
                return Err(self.odd_line(line, &self.width(cols)));
            }
        }
        Ok(Some(self.finish(rows, cols)))
    }

    pub fn values_read(&self) -> usize {
        self.cells.len()
    }

    /// Reads whole words until the line ends or has given `enough` values.
    fn line(&mut self, enough: usize, packed: bool) -> Result<Line> {
        let before = self.cells.len();
        let mut span = None;
        while self.cells.len() - before < enough
            && let Some(word) = self.words.next_on_line()?
        {
            let here = self.words.source.span_of(word);
            span = Some(span.unwrap_or(here).to(here));
            if packed || matches!(self.content, Content::Characters(_)) {
                characters(word).try_for_each(|character| self.push(character))?;
            } else {
                self.push(word)?;
            }
        }
        let span = span.unwrap_or_default();
        if before == 0 {
            self.start = span.start;
        }
        let count = self.cells.len() - before;
        Ok(Line { span, count })
    }

    fn push(&mut self, word: &str) -> Result<()> {
        self.pace.advance(1)?;
        let span = self.words.source.span_of(word);
        if self.cells.len() == MAX_PLACEMENTS {
            let message = format!("this grid has more than the limit of {MAX_PLACEMENTS} cells");
            return Err(self.words.source.error(ErrorKind::TooLarge, span, message));
        }
        let entry = match (self.content, spelt_integer(word)) {
            (Content::Characters(set), _) if !set.text.contains(word) => {
                let (name, set, word) = (quote(self.name), &set.text, quote(word));
                let message = format!("expected one of \"{set}\" for {name}, but found {word}");
                return Err(self.words.error_at(span, message));
            }
            (_, Some(integer)) => {
                Entry::Integer(integer.map_err(|why| self.words.error_at(span, why))?)
            }
            (Content::Integers, None) => return Err(not_integer(&self.words, word, self.name)),
            (_, None) => Entry::Label { start: span.start, length: word.len() as u32 },
        };
        self.cells.push(entry);
        Ok(())
    }

    fn width(&self, cols: usize) -> String {
        format!("{} has {}", quote(self.name), counted(cols as u64, "column"))
    }

    fn odd_line(&self, line: Line, others: &str) -> Error {
        let values = counted(line.count as u64, "value");
        let message = format!("this row has {values}, but {others}");
        self.words.error_at(line.span, message)
    }

    fn finish(&mut self, rows: usize, cols: usize) -> Grid {
        Grid {
            rows,
            cols,
            source: self.words.source.clone(),
            start: self.start,
            cells: std::mem::take(&mut self.cells),
        }
    }
}

/// Moves from the end of a row to the next row, if there is one.
fn next_row(words: &mut Words, ends_at_blank: bool) -> Result<bool> {
    if ends_at_blank {
        Ok(words.leave_line() && words.peek_on_line()?.is_some())
    } else {
        Ok(words.seek()?.is_some())
    }
}

/// The length that most rows have, so that the odd one is blamed even if it comes first.
fn usual_count(lines: &[Line]) -> usize {
    let mut tally = FxHashMap::<usize, usize>::default();
    for line in lines {
        *tally.entry(line.count).or_default() += 1;
    }
    let usual = lines.iter().rev().max_by_key(|line| tally[&line.count]);
    usual.map_or(0, |line| line.count)
}

pub(super) fn not_integer(words: &Words, word: &str, name: &str) -> Error {
    let (name, found) = (quote(name), quote(word));
    let error = words.error(word, format!("expected an integer for {name}, but found {found}"));
    let is_digit = |character: char| character.is_ascii_digit();
    if word.contains(is_digit) && word.chars().all(|it| is_digit(it) || "+-.,'_ eE".contains(it)) {
        error.with_hint("write whole numbers in plain digits; scale fractions up first")
    } else if word == "#" {
        error.with_hint("data cannot hold comments")
    } else {
        error
    }
}
