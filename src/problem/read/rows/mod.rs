//! Reads the rows of a grid, and checks that they fit together.

mod ambiguities;
mod lists;

use itertools::Itertools;

use super::columns::check_columns;
use super::grid::{Entry, Grid};
use super::numerals::{SCALE_UP, Setting, check_whole};
use super::trimmings::{DELETE_TITLE, has_bar, is_rule, stray_line};
use super::words::{Words, characters, has_word};
use crate::problem::limits::MAX_PLACEMENTS;
use crate::problem::names::counted;
use crate::stop::Pace;
use crate::syntax::ast::Content;
use crate::text::{Error, ErrorKind, Result, Span, quote, spelt_integer};

/// The values of a grid that one line holds.
#[derive(Clone, Copy)]
struct Line {
    span: Span,
    count: usize,
}

/// Reads one grid.
pub(super) struct GridReader<'a> {
    pub words: Words<'a>,
    content: &'a Content,
    /// The name that `input` gives it.
    name: &'a str,
    pace: &'a Pace,
    start: usize,
    cells: Vec<Entry>,
    /// The characters of [`Content::Characters`].
    allowed: Vec<&'a str>,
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
            allowed: Vec::new(),
        }
    }

    /// For an item of `input`.
    pub fn of(self, name: &'a str, content: &'a Content) -> Self {
        let allowed = match content {
            Content::Characters(set) => characters(&set.text).collect(),
            _ => Vec::new(),
        };
        Self { name, content, allowed, ..self }
    }

    /// One row a line, up to the end or perhaps to a blank line.
    pub fn unsized_grid(&mut self, ends_at_blank: bool) -> Result<Grid> {
        let list = self.words.next_list(usize::MAX)?;
        let is_list = list.is_some();
        let lines = match list {
            Some(list) => self.list_lines(list, None)?,
            None => self.plain_lines(ends_at_blank)?,
        };
        let cols = usual_count(&lines);
        if let Some(odd) = lines.iter().find(|line| line.count != cols) {
            let others = if lines.len() == 2 { "the other has" } else { "others have" };
            return Err(self.odd_line(*odd, &format!("{others} {cols}")));
        }
        let grid = self.finish(lines.len(), cols)?;
        if !is_list {
            self.check_extent(&grid, &lines)?;
        }
        Ok(grid)
    }

    fn plain_lines(&mut self, ends_at_blank: bool) -> Result<Vec<Line>> {
        let packed = matches!(self.content, Content::Labels)
            && !self.find_separators(usize::MAX, ends_at_blank)?;
        let mut lines = Vec::new();
        let mut more = self.words.seek()?.is_some();
        while more {
            lines.push(self.line(usize::MAX, packed)?);
            more = next_row(&mut self.words, ends_at_blank)?;
        }
        self.check_trimmings(&lines)?;
        if packed {
            self.check_indentation(&lines)?;
        }
        self.check_columns(&lines)?;
        Ok(lines)
    }

    /// Looks through the rows of labels ahead for their delimiter, and tells whether any row has
    /// two words. A cell of a TSV file may hold a comma, but not the other way round.
    fn find_separators(&mut self, rows: usize, ends_at_blank: bool) -> Result<bool> {
        const WEAKEST_FIRST: [char; 3] = [',', ';', '\t'];
        let (mut words, mut is_separated, mut strongest) = (self.words, false, None);
        words.seek()?;
        for _ in 0..rows {
            words.next_on_line()?;
            while let (gap, Some(_)) = (words.gap(), words.next_on_line()?) {
                self.pace.advance(1)?;
                is_separated = true;
                strongest = strongest.max(WEAKEST_FIRST.iter().position(|&it| gap.contains(it)));
            }
            self.pace.advance(1)?;
            if !next_row(&mut words, ends_at_blank)? {
                break;
            }
        }
        self.words.delimiter = strongest.map(|rank| WEAKEST_FIRST[rank]);
        Ok(is_separated)
    }

    /// So many values. Nothing if the data ends too soon.
    pub fn sized_grid(&mut self, rows: usize, cols: usize) -> Result<Option<Grid>> {
        let total = rows * cols;
        if total > 0
            && let Some(list) = self.words.next_list(total)?
        {
            return self.sized_list(list, rows, cols).map(Some);
        }
        if matches!(self.content, Content::Labels) {
            self.find_separators(rows, false)?;
        }
        let mut lines = Vec::new();
        while self.cells.len() < total {
            if self.words.seek()?.is_none() {
                return Ok(None);
            }
            lines.push(match self.content {
                Content::Labels => self.label_line(cols)?,
                _ => self.flowing_line(lines.first().copied(), total, cols)?,
            });
        }
        self.check_columns(&lines)?;
        self.finish(rows, cols).map(Some)
    }

    /// One of some lines that each hold equally many of the values.
    fn flowing_line(&mut self, first: Option<Line>, total: usize, cols: usize) -> Result<Line> {
        // Only a grid that is all on one line may share it with what follows.
        let line = self.line(if first.is_none() { total } else { usize::MAX }, false)?;
        let first = first.unwrap_or(line);
        if line.count != first.count || !total.is_multiple_of(line.count) {
            let odd = if line.count == cols { first } else { line };
            return Err(self.odd_line(odd, &self.width(cols)));
        }
        Ok(line)
    }

    /// One row, as words or as one word.
    fn label_line(&mut self, cols: usize) -> Result<Line> {
        let mut ahead = self.words;
        ahead.next_on_line()?;
        let line = self.line(usize::MAX, cols > 1 && ahead.next_on_line()?.is_none())?;
        if line.count != cols {
            return Err(self.odd_line(line, &self.width(cols)));
        }
        Ok(line)
    }

    /// Rows of unequal length are another fault, with its own message.
    fn check_columns(&self, lines: &[Line]) -> Result<()> {
        match lines.iter().map(|line| line.count).all_equal_value() {
            Ok(count) => {
                check_columns(&self.words, &lines.iter().map(|it| it.span).collect_vec(), count)
            }
            Err(_) => Ok(()),
        }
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
                check_whole(&self.words, word, Setting::Row)?;
                self.check_bracket(word)?;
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

    /// The brackets of a list that is not well formed must not end up in labels.
    fn check_bracket(&self, word: &str) -> Result<()> {
        let is_odd = word.contains('[') != word.contains(']');
        let span = self.words.source.span_of(word);
        if is_odd
            && word.contains(|it: char| it.is_alphanumeric() || matches!(it, '"' | '\''))
            && !self.words.source.text()[..span.start].ends_with(['"', '\''])
        {
            let error =
                self.words.error(word, "this is part of a list that cannot be read as a grid");
            return Err(error.with_hint("give a list of rows, as in `[[1, 2], [3, 4]]`"));
        }
        Ok(())
    }

    fn push(&mut self, word: &str) -> Result<()> {
        self.pace.advance(1)?;
        let span = self.words.source.span_of(word);
        if self.cells.len() == MAX_PLACEMENTS {
            let message = format!("this grid has more than the limit of {MAX_PLACEMENTS} cells");
            return Err(self.words.source.error(ErrorKind::TooLarge, span, message));
        }
        let entry = match (self.content, spelt_integer(word)) {
            (Content::Characters(set), _) if !self.allowed.contains(&word) => {
                let (name, set, found) = (quote(self.name), &set.text, quote(word));
                let message = format!("expected one of \"{set}\" for {name}, but found {found}");
                return Err(blame_line(&self.words, word, self.words.error_at(span, message)));
            }
            (_, Some(integer)) => Entry::Integer(integer.map_err(|why| {
                let hint = "if each digit is a cell, read the grid `of \"01\"` or `of labels`";
                self.words.error_at(span, why).with_hint(hint)
            })?),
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
        let text = self.words.source.slice(line.span);
        blame_line(&self.words, text, self.words.error_at(line.span, message))
    }

    fn finish(&mut self, rows: usize, cols: usize) -> Result<Grid> {
        self.words.delimiter = None;
        let (source, cells) = (self.words.source.clone(), std::mem::take(&mut self.cells));
        let grid = Grid { rows, cols, source, start: self.start, cells };
        self.check_case(&grid)?;
        Ok(grid)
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
    let tally = lines.iter().counts_by(|line| line.count);
    let usual = lines.iter().rev().max_by_key(|line| tally[&line.count]);
    usual.map_or(0, |line| line.count)
}

pub(super) fn not_integer(words: &Words, word: &str, name: &str) -> Error {
    let (name, found) = (quote(name), quote(word));
    let error = words.error(word, format!("expected an integer for {name}, but found {found}"));
    let is_digit = |character: char| character.is_ascii_digit();
    if word.contains(is_digit) && word.chars().all(|it| is_digit(it) || "+-.,'_ eE".contains(it)) {
        error.with_hint(SCALE_UP)
    } else {
        blame_line(words, word, error)
    }
}

/// Adds what the line of `part` seems to be, if that is something other than data.
pub(super) fn blame_line(words: &Words, part: &str, error: Error) -> Error {
    let (text, line) = (words.source.text(), words.line_of(part));
    let is_first = text[..words.source.span_of(line).start].trim().is_empty();
    let is_indented = line.starts_with([',', ';', '\t', ' ']) || line.starts_with("\"\"");
    if let Some(hint) = stray_line(line) {
        error.with_hint(hint)
    } else if has_bar(line) || (is_rule(line) && line.contains('+')) {
        error.with_hint("if the ruled lines are only borders, delete them")
    } else if is_first && is_indented {
        error.with_hint("if this is a data frame, save it without its header and its index")
    } else if is_first && has_word(line) {
        error.with_hint(DELETE_TITLE)
    } else {
        error
    }
}
