//! The values on the lines of a grid or a data file.

use itertools::{Either, Itertools};
use unicode_segmentation::UnicodeSegmentation;

use super::pasted::{Pasted, is_quoted, pasted};
use crate::text::{Error, ErrorKind, Result, Source, Span};

/// A cursor. It rests only at the start of a line or just after a word.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub source: &'a Source,
    /// What a mistake in this text counts as.
    kind: ErrorKind,
    rest: &'a str,
    after_word: bool,
    /// Characters that are values here, even if they are separators or quotes elsewhere.
    literal: &'a str,
    /// The comma, semicolon or tab that ends a cell of this table, so that a space need not.
    pub delimiter: Option<char>,
}

impl<'a> Words<'a> {
    pub fn new(source: &'a Source, span: Span, kind: ErrorKind) -> Self {
        Self {
            source,
            kind,
            rest: source.slice(span),
            after_word: false,
            literal: "",
            delimiter: None,
        }
    }

    /// What is not yet read.
    pub fn rest(&self) -> Span {
        self.source.span_of(self.rest)
    }

    /// Takes these characters as values from the next word on.
    pub fn keep_literal(&mut self, characters: &'a str) -> Result<()> {
        if self.after_word && !characters.is_empty() && self.peek_on_line()?.is_none() {
            self.leave_line();
        }
        self.literal = characters;
        Ok(())
    }

    pub fn is_separator(&self, character: char) -> bool {
        matches!(character, ' ' | '\t' | ',' | ';') && !self.literal.contains(character)
    }

    /// The next word of this line, without its quotes.
    pub fn next_on_line(&mut self) -> Result<Option<&'a str>> {
        let (gap, ahead) = self.rest.split_at(self.gap_length());
        if ahead.is_empty() || ahead.starts_with('\n') {
            return Ok(None);
        }
        let is_missing = || gap.contains('"') || gap.matches([',', ';']).nth(1).is_some();
        if self.after_word && gap.len() > 1 && is_missing() {
            return Err(self.error(gap, "a value is missing between these separators"));
        }
        let (word, length) = match self.quoted(ahead) {
            Some(quoted) => quoted,
            None => self.bare(ahead).map(|word| (word, word.len()))?,
        };
        self.rest = &ahead[length..];
        self.after_word = true;
        Ok(Some(word))
    }

    /// The value without quotes that `ahead` starts with. In a table, `dark red` is one value.
    fn bare(&self, ahead: &'a str) -> Result<&'a str> {
        let up_to = |end: Option<usize>| &ahead[..end.unwrap_or(ahead.len())];
        let word = up_to(ahead.find(|next| next == '\n' || self.is_separator(next)));
        let Some(delimiter) = self.delimiter.filter(|_| !self.is_within_cell()) else {
            return Ok(word);
        };
        let cell =
            up_to(ahead.find([delimiter, '\n'])).trim_end_matches(|it| self.is_separator(it));
        if cell == word || !cell.contains(char::is_alphabetic) {
            Ok(word)
        } else if has_word(cell) {
            Ok(cell)
        } else {
            Err(self.error(cell, "this may be one cell, or several").with_hint(
                "if it is one, put it in quotes; if not, separate all cells in the same way",
            ))
        }
    }

    /// Whether no delimiter parts the next word from the last, as in `1 2` before a tab.
    fn is_within_cell(&self) -> bool {
        self.after_word && self.delimiter.is_some_and(|it| !self.gap().contains(it))
    }

    /// The separators ahead.
    pub fn gap(&self) -> &'a str {
        &self.rest[..self.gap_length()]
    }

    /// The whole line that a slice of the text starts on.
    pub fn line_of(&self, part: &str) -> &'a str {
        let (before, after) = self.source.text().split_at(self.source.span_of(part).start);
        let start = before.rfind(['\n', '{']).map_or(0, |end| end + 1);
        let end = before.len() + after.find(['\n', '}']).unwrap_or(after.len());
        &self.source.text()[start..end]
    }

    pub fn peek_on_line(&self) -> Result<Option<&'a str>> {
        { *self }.next_on_line()
    }

    /// Moves to the start of the next line, unless this is the last.
    pub fn leave_line(&mut self) -> bool {
        let Some((_, next)) = self.rest.split_once('\n') else {
            return false;
        };
        self.rest = next;
        self.after_word = false;
        true
    }

    /// Moves to the line of the next word, and gives that word without reading it.
    pub fn seek(&mut self) -> Result<Option<&'a str>> {
        let start = *self;
        loop {
            if let Some(word) = self.peek_on_line()? {
                return Ok(Some(word));
            }
            if !self.leave_line() {
                *self = start;
                return Ok(None);
            }
        }
    }

    /// The next word, on whichever line.
    pub fn next_word(&mut self) -> Result<Option<&'a str>> {
        self.seek()?;
        self.next_on_line()
    }

    /// Reads a list in brackets, if one comes next. See [`pasted`].
    pub fn next_list(&mut self, enough: usize) -> Result<Option<Pasted<'a>>> {
        let mut ahead = *self;
        if self.literal.contains(['[', ']', '(', ')', '{', '}']) || ahead.seek()?.is_none() {
            return Ok(None);
        }
        let list = pasted(&ahead.rest[ahead.gap_length()..], enough);
        if let Some(list) = &list {
            (self.rest, self.after_word) = (list.rest, true);
        }
        Ok(list)
    }

    /// A value of a list, without its quotes.
    pub fn unquoted(&self, value: &'a str) -> Result<&'a str> {
        let inside = if is_quoted(value) { &value[1..value.len() - 1] } else { return Ok(value) };
        match inside {
            r"\\" | r#"\""# | r"\'" => Ok(&inside[1..]),
            _ if inside.contains('\\') => Err(self
                .error(value, "an escape with `\\` cannot be read")
                .with_hint("write the characters themselves")),
            _ => Ok(inside),
        }
    }

    /// A spreadsheet may write an empty cell as `""`.
    fn gap_length(&self) -> usize {
        let mut ahead = self.rest;
        loop {
            ahead = ahead.trim_start_matches(|next| self.is_separator(next));
            match ahead.strip_prefix("\"\"") {
                Some(after) if self.ends_word(after) && !self.literal.contains('"') => {
                    ahead = after
                }
                _ => return self.rest.len() - ahead.len(),
            }
        }
    }

    /// The text between the quotes that `ahead` starts with, and its length with them.
    fn quoted(&self, ahead: &'a str) -> Option<(&'a str, usize)> {
        let is_quote = |first: &char| matches!(first, '"' | '\'') && !self.literal.contains(*first);
        let quote = ahead.chars().next().filter(is_quote)?;
        let inside = &ahead[1..][..ahead[1..].find([quote, '\n'])?];
        let after = ahead[1 + inside.len()..].strip_prefix(quote)?;
        // In the row `" . "` of a map, the quotes are cells themselves.
        let value = inside.trim();
        let is_cell =
            !value.is_empty() && (value == inside || value.contains(char::is_alphanumeric));
        (is_cell && self.ends_word(after)).then_some((value, inside.len() + 2))
    }

    fn ends_word(&self, after: &str) -> bool {
        let next = after.chars().next();
        next.is_none_or(|next| next == '\n' || self.is_separator(next))
    }

    pub fn error(&self, text: &str, message: impl Into<String>) -> Error {
        self.error_at(self.source.span_of(text), message)
    }

    pub fn error_at(&self, span: Span, message: impl Into<String>) -> Error {
        self.source.error(self.kind, span, message)
    }
}

/// Whether a text has two letters in a row, which a map of single characters with spaces has not.
pub(super) fn has_word(text: &str) -> bool {
    text.chars().tuple_windows().any(|(one, next)| one.is_alphabetic() && next.is_alphabetic())
}

/// Each character of a word, as a reader sees them: with its accents, or a whole flag.
pub(super) fn characters(word: &str) -> impl Iterator<Item = &str> {
    match word.is_ascii() {
        true => Either::Left(word.split_inclusive(|_| true)),
        false => Either::Right(word.graphemes(true)),
    }
}
