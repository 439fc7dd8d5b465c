//! The values on the lines of a grid or a data file.

use itertools::Either;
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
}

impl<'a> Words<'a> {
    pub fn new(source: &'a Source, span: Span, kind: ErrorKind) -> Self {
        Self { source, kind, rest: source.slice(span), after_word: false, literal: "" }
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
        let (word, length) = self.quoted(ahead).unwrap_or_else(|| {
            let end = ahead.find(|next| next == '\n' || self.is_separator(next));
            let length = end.unwrap_or(ahead.len());
            (&ahead[..length], length)
        });
        self.rest = &ahead[length..];
        self.after_word = true;
        Ok(Some(word))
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

    /// The separators ahead. A spreadsheet may write an empty cell as `""`.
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
        let is_cell = !inside.is_empty() && inside.trim().len() == inside.len();
        (is_cell && self.ends_word(after)).then_some((inside, inside.len() + 2))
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

/// Each character of a word, as a reader sees them: with its accents and variation selectors.
pub(super) fn characters(word: &str) -> impl Iterator<Item = &str> {
    match word.is_ascii() {
        true => Either::Left(word.split_inclusive(|_| true)),
        false => Either::Right(word.graphemes(true)),
    }
}
