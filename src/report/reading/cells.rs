//! The cells of a board as it is drawn, before their words have a meaning.

use super::{misread, squeezed};
use crate::answer::Layout;
use crate::report::board::labels;
use crate::report::tiles::{CORNERS, TAG, neighbours};
use crate::report::words::counted;
use crate::text::{Result, Source};

pub(super) struct Cells<'a> {
    cols: usize,
    /// In reading order.
    pub words: Vec<&'a str>,
    /// Whether a line runs on the left of each cell, and above it. Empty for a board without lines.
    lines: Vec<[bool; 2]>,
}

fn is_side(character: char) -> bool {
    matches!(character, '|' | '│')
}

fn is_border(line: &str) -> bool {
    line.starts_with(['+', '┌']) && line.chars().all(|c| CORNERS.contains(&c) || "+-".contains(c))
}

/// Brackets mark the cells in which two solutions differ.
fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "[]".contains(c)).filter(|word| !word.is_empty())
}

/// Without the totals and the letters under a terminal's board.
pub(super) fn without_trimmings<'a, 'b>(
    layout: &Layout,
    mut lines: &'a [&'b str],
) -> &'a [&'b str] {
    let totals: Vec<_> = layout.col_totals.iter().flatten().map(String::as_str).collect();
    for trimming in [labels(layout).1.join(" "), totals.join(" ")] {
        match lines {
            [rest @ .., last]
                if rest.len() >= layout.rows.max(1) as usize && squeezed(last) == trimming =>
            {
                lines = rest;
            }
            _ => break,
        }
    }
    lines
}

impl<'a> Cells<'a> {
    /// `lines` are trimmed, and there is at least one. `has_ranks` says that they are known to be
    /// a terminal's.
    pub fn read(
        layout: &Layout,
        source: &Source,
        lines: &[&'a str],
        has_ranks: bool,
    ) -> Result<Self> {
        let (rows, cols) = (layout.rows as usize, layout.cols as usize);
        let is_framed = is_border(lines[0]) && lines[0].chars().count() > 2 * cols && cols > 0;
        let found = if is_framed { lines.len() / 2 } else { lines.len() };
        if found != rows {
            let rows = counted(rows as u64, "row");
            let message = format!("expected a board of {rows}, but this has {found}");
            return Err(misread(source, lines[0], message));
        }
        let mut cells = Self { cols, words: Vec::new(), lines: Vec::new() };
        for row in 0..rows {
            let line = if is_framed { lines[2 * row + 1] } else { lines[row] };
            match is_framed {
                true => cells.add_framed_row(lines[2 * row], line),
                false => cells.add_row(layout, row, line, has_ranks),
            }
            let found = cells.words.len() - row * cols;
            if found != cols {
                let cols = counted(cols as u64, "cell");
                let message = format!("expected a row of {cols}, but this has {found}");
                return Err(misread(source, line, message));
            }
        }
        Ok(cells)
    }

    fn add_row(&mut self, layout: &Layout, row: usize, line: &'a str, has_rank: bool) {
        let mut words: Vec<_> = words_of(line).collect();
        let has_total = matches!(layout.row_totals.get(row), Some(Some(_)));
        let is_number = |word: &&str| word.parse::<u32>().is_ok();
        if words.len() == 1 && self.cols > 1 {
            words = line.split_inclusive(|_| true).collect();
        } else if words.len() == self.cols + 1 + usize::from(has_total)
            && is_number(&words[0])
            && (has_rank || !words.iter().all(is_number))
        {
            // A terminal's row, after its rank.
            words = words[1..=self.cols].to_vec();
        }
        self.words.extend(words);
    }

    /// What stands outside the frame is a rank or a total.
    fn add_framed_row(&mut self, above: &str, line: &'a str) {
        let above: Vec<_> = above.chars().collect();
        let pitch = above.len().saturating_sub(1) / self.cols;
        let parts: Vec<_> = line.split(is_side).collect();
        let inside = parts.get(1..parts.len() - 1).unwrap_or_default();
        let words = inside.iter().flat_map(|part| words_of(part).enumerate());
        for (col, (place, word)) in words.enumerate() {
            self.words.push(word);
            self.lines.push([place == 0, above.get(col * pitch + pitch / 2) != Some(&' ')]);
        }
    }

    pub fn is_framed(&self) -> bool {
        !self.lines.is_empty()
    }

    /// The cells of the piece that starts here, which are then `seen`: those with the same word
    /// that no line cuts off, or all with the same word if it has a number.
    pub fn piece_from(&self, first: usize, seen: &mut [bool]) -> Vec<u32> {
        let is_alike = |&cell: &usize| self.words[cell] == self.words[first];
        let mut waiting = match self.words[first].contains(TAG) {
            true => (first..self.words.len()).filter(is_alike).collect(),
            false => vec![first],
        };
        let mut cells = Vec::new();
        while let Some(cell) = waiting.pop() {
            if !std::mem::replace(&mut seen[cell], true) {
                cells.push(cell as u32);
                let around = neighbours(cell, self.cols, self.words.len()).filter(is_alike);
                waiting.extend(around.filter(|&other| !self.has_line_between(cell, other)));
            }
        }
        cells.sort_unstable();
        cells
    }

    fn has_line_between(&self, one: usize, other: usize) -> bool {
        let is_above = one / self.cols != other / self.cols;
        self.lines.get(one.max(other)).is_some_and(|lines| lines[usize::from(is_above)])
    }
}
