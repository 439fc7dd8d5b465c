//! Grids that are well formed, but could as well be read in another way. Each is refused.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{GridReader, Line};
use crate::problem::read::grid::Grid;
use crate::problem::read::trimmings::{
    DELETE_TITLE, are_default_names, has_bar, is_comment, is_rule, stray_line,
};
use crate::problem::read::words::{characters, has_word};
use crate::syntax::ast::Content;
use crate::text::{Result, quote};

impl GridReader<'_> {
    /// `red` beside `Red` is one label or two. Single letters in both cases are usual in a map.
    pub(super) fn check_case(&self, grid: &Grid) -> Result<()> {
        let mut spellings = FxHashMap::default();
        for label in grid.labels().dedup().filter(|label| characters(label).nth(1).is_some()) {
            self.pace.advance(1)?;
            let first = *spellings.entry(label.to_lowercase()).or_insert(label);
            if first != label {
                let line = grid.source.line_of(grid.source.span_of(first).start);
                let message = format!(
                    "{} differs only in case from {} on line {line}",
                    quote(label),
                    quote(first)
                );
                let hint = "if they are one label, spell them alike; if they are two, rename one";
                return Err(self.words.error(label, message).with_hint(hint));
            }
        }
        Ok(())
    }

    /// In a grid of labels of any size, a comment or the rules between boxes would pass for cells.
    pub(super) fn check_trimmings(&self, lines: &[Line]) -> Result<()> {
        if !matches!(self.content, Content::Labels) {
            return Ok(());
        }
        let whole_lines =
            || lines.iter().map(|it| self.words.line_of(self.words.source.slice(it.span)));
        let has_other_words =
            whole_lines().any(|line| has_word(line) && stray_line(line).is_none());
        // In a grid of words, `# sea sea` is a row that starts with a wall.
        for line in whole_lines().filter(|line| !(has_other_words && is_comment(line.trim()))) {
            if let Some(hint) = stray_line(line) {
                let error =
                    self.words.error(line, "this line does not look like a row of the grid");
                return Err(
                    error.with_hint(format!("{hint}; if it is a row, {}", self.how_to_insist()))
                );
            }
        }
        let is_ruled = lines.len() > 1 && whole_lines().all(|it| has_bar(it) || is_rule(it));
        let Some(ruled) = whole_lines().find(|line| is_ruled && has_bar(line)) else {
            return Ok(());
        };
        let error = self.words.error(ruled, "these ruled lines may be cells, or only borders");
        Err(error.with_hint(format!("delete them; if they are cells, {}", self.how_to_insist())))
    }

    /// Where each character is a cell, a row that is indented further may start with gaps. The
    /// first row may have lost its indentation, as pasted text often does.
    pub(super) fn check_indentation(&self, lines: &[Line]) -> Result<()> {
        let text = |line: &Line| self.words.line_of(self.words.source.slice(line.span));
        let indentation = |line: &&Line| text(line).len() - text(line).trim_start().len();
        let Some(margin) = lines.iter().skip(1).map(|line| indentation(&line)).min() else {
            return Ok(());
        };
        let is_beside_brace = |line: &Line| {
            let source = self.words.source;
            source.text()[..source.span_of(text(line)).start].ends_with('{')
        };
        match lines.iter().find(|line| indentation(line) > margin && !is_beside_brace(line)) {
            Some(line) => Err(self
                .words
                .error(text(line), "the spaces before this row may be cells, or only indentation")
                .with_hint("indent all rows alike, and give every cell a sign")),
            None => Ok(()),
        }
    }

    /// What only a grid of any size leaves open: where its cells begin, and how wide they are.
    pub(super) fn check_extent(&self, grid: &Grid, lines: &[Line]) -> Result<()> {
        let [first, _, ..] = lines else {
            return Ok(());
        };
        let text = grid.source.slice(first.span);
        let refuse = |message: &str, hint: &str| {
            let hint = format!("{hint}; if not, {}", self.how_to_insist());
            Err(self.words.error(text, message).with_hint(hint))
        };
        // Only `input` can give a size, and only a table with delimiters comes from a data frame.
        let is_table = !self.name.is_empty() && text.contains([',', ';', '\t']);
        let name = |cell| grid.value(cell).to_string();
        if is_table && are_default_names((0..grid.cols).map(name)) {
            return refuse("this may be a data frame's header, or a row", DELETE_TITLE);
        }
        let first_column = (0..grid.rows).map(|row| name(row * grid.cols));
        if is_table && grid.rows > 2 && are_default_names(first_column) {
            let hint = "if the first column only numbers the rows, delete it";
            return refuse("this may start with a data frame's index, or with a cell", hint);
        }
        if !self.name.is_empty() && has_title(grid) {
            return refuse("this may be a title, or a row", DELETE_TITLE);
        }
        if let Some(content) = self.packed_digits(grid, lines) {
            let hint = format!("if each digit is a cell, write `{}[] {content}`", self.name);
            return refuse("this may be one number, or a row of digits", &hint);
        }
        Ok(())
    }

    /// What `input` should say, if a column of numbers looks like a map with one digit a cell.
    fn packed_digits(&self, grid: &Grid, lines: &[Line]) -> Option<&'static str> {
        if !matches!(self.content, Content::Integers) || grid.cols != 1 {
            return None;
        }
        let numbers = || lines.iter().map(|line| grid.source.slice(line.span));
        let length = numbers().map(str::len).all_equal_value().ok().filter(|&it| it > 1)?;
        if numbers().all(|number| number.bytes().all(|it| b"01".contains(&it))) {
            return Some("of \"01\"");
        }
        let is_square = length > 2 && length == grid.rows;
        (is_square || numbers().any(|number| number.starts_with('0'))).then_some("of labels")
    }

    /// How to say that every value is a cell.
    fn how_to_insist(&self) -> String {
        match self.name {
            "" => "put each in double quotes".to_owned(),
            name => format!("give the grid's size in `input`, as in `{name}[3, 3]`"),
        }
    }
}

/// Whether the first row has words, above rows that have neither words nor any of its labels.
fn has_title(grid: &Grid) -> bool {
    let labels = |cells: Range<usize>| cells.filter_map(|cell| grid.value(cell).label());
    let first: FxHashSet<_> = labels(0..grid.cols).filter(|&label| label != "#").collect();
    first.iter().any(|label| has_word(label))
        && !labels(grid.cols..grid.rows * grid.cols).any(|it| has_word(it) || first.contains(it))
}
