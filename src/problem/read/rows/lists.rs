//! The rows of a pasted list.

use itertools::Itertools;

use super::{GridReader, Line, usual_count};
use crate::problem::names::counted;
use crate::problem::read::grid::Grid;
use crate::problem::read::pasted::{Pasted, is_quoted};
use crate::problem::read::words::characters;
use crate::syntax::ast::Content;
use crate::text::{Result, Span, quote, trimmed};

impl<'a> GridReader<'a> {
    pub(super) fn sized_list(
        &mut self,
        list: Pasted<'a>,
        rows: usize,
        cols: usize,
    ) -> Result<Grid> {
        let is_flat = list.is_flat;
        let lines = self.list_lines(list, Some([rows, cols]))?;
        let flows = is_flat && self.cells.len() == rows * cols;
        let width = if flows { usual_count(&lines) } else { cols };
        if let Some(odd) = lines.iter().find(|line| line.count != width) {
            return Err(self.odd_line(*odd, &self.width(cols)));
        }
        if self.cells.len() != rows * cols {
            let (found, name) = (counted(lines.len() as u64, "row"), quote(self.name));
            let message = format!("this list has {found}, but {name} has {rows}");
            return Err(self.words.error_at(lines[0].span, message));
        }
        self.finish(rows, cols)
    }

    /// Reads the rows of a list, in which a string may stand for a whole row.
    pub(super) fn list_lines(
        &mut self,
        list: Pasted<'a>,
        size: Option<[usize; 2]>,
    ) -> Result<Vec<Line>> {
        let mut rows = list.rows;
        let may_hold_rows = !matches!(self.content, Content::Integers)
            && !matches!(size, Some([_, 1]))
            && rows.iter().flatten().all(|value| is_quoted(value));
        if may_hold_rows && list.is_flat && are_rows(&rows, size) {
            rows = rows.concat().into_iter().map(|row| vec![row]).collect();
        }
        let packed = may_hold_rows && rows.iter().all(|row| row.len() == 1);
        let is_spaced = packed && are_spaced(&rows.concat());
        let source = self.words.source;
        self.start = source.span_of(rows.iter().flatten().next().unwrap_or(&list.rest)).start;
        let mut lines = Vec::new();
        for row in rows {
            let before = self.cells.len();
            for value in &row {
                let word = self.words.unquoted(value)?;
                match (is_spaced, packed) {
                    (true, _) => word.split(' ').try_for_each(|word| self.push(word))?,
                    (_, true) => characters(word).try_for_each(|character| self.push(character))?,
                    _ => self.push(trimmed(word))?,
                }
            }
            let spans = row.iter().map(|value| source.span_of(value));
            let span = spans.reduce(Span::to).unwrap_or(Span::new(self.start, self.start));
            lines.push(Line { span, count: self.cells.len() - before });
        }
        Ok(lines)
    }
}

/// Whether the strings on the one line of a list are rows, and not the cells of one row.
fn are_rows(lines: &[Vec<&str>], size: Option<[usize; 2]>) -> bool {
    let [strings] = lines else {
        return false;
    };
    let length =
        strings.iter().map(|it| characters(&it[1..it.len() - 1]).count()).all_equal_value();
    match size {
        Some([rows, _]) => strings.len() == rows,
        None => length.is_ok_and(|length| length > 1) || are_spaced(strings),
    }
}

/// Whether every string is equally many words, as in `"1 0 1"`. If not, a space is a cell.
fn are_spaced(strings: &[&str]) -> bool {
    let words = |string: &&str| {
        let words = string[1..string.len() - 1].split(' ');
        words.clone().all(|word| !word.is_empty()).then(|| words.count())
    };
    strings.iter().map(words).all_equal_value().is_ok_and(|count| count > Some(1))
}
