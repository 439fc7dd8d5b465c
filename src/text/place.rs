//! Where in a file something is, with enough of its line to show it.

use std::ops::Range;

use super::escape_controls;
use super::{Source, Span};

/// The most characters that are shown before, of and after the span.
const CONTEXT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub span: Span,
    pub line: usize,
    pub column: usize,
    /// The span's first line, cut if long, and safe to print.
    pub excerpt: String,
    /// The span within the excerpt.
    pub marked: Range<usize>,
}

impl Place {
    pub fn new(source: &Source, span: Span) -> Self {
        let text = source.text();
        let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let rest = &text[span.start..];
        let rest = &rest[..rest.find('\n').unwrap_or(rest.len())];
        let before = &text[line_start..span.start];
        let (inside, after) = rest.split_at(span.range().len().min(rest.len()));

        let mut excerpt = tail(before);
        let start = excerpt.len();
        excerpt += &head(inside);
        let marked = start..excerpt.len();
        if inside.chars().nth(CONTEXT).is_none() {
            excerpt += &head(after);
        }
        Self {
            span,
            line: source.line_of(span.start),
            column: before.chars().count() + 1,
            excerpt,
            marked,
        }
    }
}

fn head(text: &str) -> String {
    match text.char_indices().nth(CONTEXT) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(text),
    }
}

fn tail(text: &str) -> String {
    match text.char_indices().nth_back(CONTEXT) {
        Some((cut, _)) if cut > 0 => format!("...{}", printable(&text[cut..])),
        _ => printable(text),
    }
}

fn printable(text: &str) -> String {
    escape_controls(&text.replace('\t', " "))
}
