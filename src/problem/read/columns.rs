//! A spreadsheet's empty cells, which must not let the rest of their row slide to the left.
//!
//! One empty cell leaves its row short. With one in every row the rows are equally long again, and
//! only the separators show that the values stand in different columns.

use super::words::Words;
use crate::text::{Error, Result, Span};

/// A value this wide, beside a narrower one, may reach past a tab stop.
const WIDE: usize = 3;

/// A row's text: from its first value to its last, and the separators on either side.
struct Row<'a> {
    before: &'a str,
    values: &'a str,
    after: &'a str,
}

impl<'a> Row<'a> {
    fn new(words: &Words<'a>, span: Span) -> Self {
        let text = words.source.text();
        let is_padding = |it: char| matches!(it, '"' | '\'') || words.is_separator(it);
        let (head, tail) = (&text[..span.start], &text[span.end..]);
        let start = head.trim_end_matches(is_padding).len();
        let starts_line = start == 0 || head[..start].ends_with(['\n', '{']);
        Self {
            before: &head[if starts_line { start } else { span.start }..],
            values: &text[span.range()],
            after: &tail[..tail.len() - tail.trim_start_matches(is_padding).len()],
        }
    }

    fn leading_commas(&self) -> usize {
        self.before.matches([',', ';']).count()
    }

    fn tabs(&self) -> [usize; 3] {
        [self.before, self.values, self.after].map(|part| part.matches('\t').count())
    }

    /// Each value but the last, with the tabs that follow it.
    fn fields(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut rest = self.values;
        std::iter::from_fn(move || {
            let (value, more) = rest.split_at(rest.find('\t')?);
            rest = more.trim_start_matches(['\t', ' ']);
            Some((value, &more[..more.len() - rest.len()]))
        })
    }
}

/// Fails unless the rows, which each hold `count` values, have them in the same columns.
pub(super) fn check_columns(words: &Words, rows: &[Span], count: usize) -> Result<()> {
    let rows = || rows.iter().map(|&span| Row::new(words, span));
    let Some(first) = rows().next() else {
        return Ok(());
    };
    let is_tabbed = count > 1 && rows().all(|row| row.fields().count() == count - 1);
    // A spreadsheet writes equally many tabs on each line, wherever its empty cells are.
    let total = |row: &Row| row.tabs().iter().sum::<usize>();
    let is_sheet = is_tabbed && rows().all(|row| total(&row) == total(&first));
    for row in rows().skip(1) {
        let ([lead, _, trail], [first_lead, _, first_trail]) = (row.tabs(), first.tabs());
        let (commas, first_commas) = (row.leading_commas(), first.leading_commas());
        if commas != first_commas || (is_sheet && lead != first_lead) {
            let longer = if (commas, lead) > (first_commas, first_lead) { &row } else { &first };
            return Err(empty_cell(words, longer.before));
        }
        let may_be_aligned = !is_sheet || trail == first_trail;
        let mut pairs = first.fields().zip(row.fields()).filter(|_| is_tabbed);
        if let Some(gap) = pairs.find_map(|(a, b)| surplus(a, b, may_be_aligned)) {
            return Err(empty_cell(words, gap));
        }
    }
    Ok(())
}

/// Of two fields of one column, the gap with more tabs than a narrower value would explain.
fn surplus<'a>(a: (&str, &'a str), b: (&str, &'a str), may_be_aligned: bool) -> Option<&'a str> {
    let tabs = |gap: &str| gap.matches('\t').count();
    let (fewer, more) = if tabs(a.1) <= tabs(b.1) { (a, b) } else { (b, a) };
    let width = |value: &str| unicode_width::UnicodeWidthStr::width(value);
    let is_aligned = || may_be_aligned && width(fewer.0) >= WIDE.max(width(more.0) + 1);
    (tabs(fewer.1) != tabs(more.1) && !is_aligned()).then_some(more.1)
}

fn empty_cell(words: &Words, gap: &str) -> Error {
    words
        .error(gap, "a cell is empty here, so the rows' values are not in the same columns")
        .with_hint("give every cell a value, such as `0` or `.`")
}
