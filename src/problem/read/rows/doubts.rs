//! Grids that are well formed, but were probably meant to be read in another way.

use itertools::Itertools;

use super::{GridReader, Line};
use crate::syntax::ast::Content;
use crate::text::{Span, Warning, quote};

impl GridReader<'_> {
    /// A warning if a column of numbers is more likely a map with one digit a cell.
    pub(super) fn packed_digits(&self, lines: &[Line], cols: usize) -> Option<Warning> {
        let source = self.words.source;
        let words = || lines.iter().map(|line| source.slice(line.span));
        let length = words().map(str::len).all_equal_value().ok()?;
        if !matches!(self.content, Content::Integers) || cols != 1 || length == 1 {
            return None;
        }
        let content = if words().all(|word| word.bytes().all(|it| b"01".contains(&it))) {
            "of \"01\""
        } else if words().any(|word| word.starts_with('0')) || (length > 4 && length == lines.len())
        {
            "of labels"
        } else {
            return None;
        };
        let message = format!("{} is read as one column of numbers", quote(self.name));
        let hint = format!("if each digit is a cell, write `{}[] {content}` in `input`", self.name);
        Some(Warning::new(message).at(source, lines[0].span).with_hint(hint))
    }

    pub(super) fn note_gap(&mut self, left: Span, right: Span) {
        let source = self.words.source;
        let gap = source.slice(Span::new(left.end, right.start));
        let is_text = |word| source.slice(word).matches(char::is_alphabetic).nth(1).is_some();
        if gap != " " {
            self.is_delimited |= gap.contains(['\t', ',', ';']);
        } else if self.phrase.is_none() && (is_text(left) || is_text(right)) {
            self.phrase = Some(left.to(right));
        }
    }

    /// A warning if spaces separate some labels of a table that has other separators.
    pub(super) fn split_phrase(&self) -> Option<Warning> {
        let warning = Warning::new("these are read as two cells, as a space separates values too");
        let warning = warning.at(self.words.source, self.phrase.filter(|_| self.is_delimited)?);
        Some(
            warning.with_hint("put a label with spaces in quotes, and delete any title or comment"),
        )
    }
}
