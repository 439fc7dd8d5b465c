//! The cells that `at` and `where` select.

use fixedbitset::FixedBitSet;

use super::Builder;
use crate::problem::eval::Subject;
use crate::syntax::ast::{Cell, Cells};
use crate::text::Result;

impl<'a> Builder<'a> {
    /// The cells that are selected for a kind, in order and without repeats.
    pub(super) fn select(&self, cells: &'a Cells, subject: Subject) -> Result<Vec<u32>> {
        let all = 0..self.cell_count() as u32;
        let mut selected = Vec::new();
        match cells {
            Cells::All => selected.extend(all),
            Cells::At(list) => {
                for cell in list {
                    selected.push(self.cell(cell)? as u32);
                }
                selected.sort_unstable();
                selected.dedup();
            }
            Cells::Where(condition) => {
                for id in all {
                    let cell = id as usize;
                    if self.evaluator.integer_on(Subject { cell, ..subject }, condition)? != 0 {
                        selected.push(id);
                    }
                }
            }
        }
        self.pace.advance(selected.len() + 1)?;
        Ok(selected)
    }

    /// The open cells among those.
    pub(super) fn open_among(&self, cells: &'a Cells, subject: Subject) -> Result<FixedBitSet> {
        let mut open = FixedBitSet::with_capacity(self.cell_count());
        for cell in self.select(cells, subject)? {
            open.set(cell as usize, self.is_open(cell));
        }
        Ok(open)
    }

    fn cell(&self, cell: &'a Cell) -> Result<usize> {
        let written = self.outline.source.slice(cell.span);
        let pair = match &cell.coordinates {
            Some([row, col]) => [self.evaluator.integer(row)?, self.evaluator.integer(col)?],
            None => {
                let (file, rank) = (written.as_bytes()[0].to_ascii_lowercase(), &written[1..]);
                let rank = rank.parse().unwrap_or(i64::MAX);
                [self.size[0] as i64 + 1 - rank, i64::from(file - b'a') + 1]
            }
        };
        cell_at(pair, 1, self.size).ok_or_else(|| {
            let (name, hint) = match cell.coordinates {
                Some(_) => (
                    format!("({}, {})", pair[0], pair[1]),
                    "a cell is (row, column), and both count from 1 at the top left",
                ),
                None => (
                    written.to_owned(),
                    "the letter is the column, and ranks count from 1 at the bottom",
                ),
            };
            let error = self.outline.error(cell.span, off_board(&name, self.size));
            error.with_hint(hint)
        })
    }
}

/// The cell in a row and column that count from `origin`, if that is on the board.
pub(super) fn cell_at(pair: [i64; 2], origin: i64, [rows, cols]: [usize; 2]) -> Option<usize> {
    let [row, col] = pair.map(|it| usize::try_from(it.checked_sub(origin)?).ok());
    Some(row.filter(|&row| row < rows)? * cols + col.filter(|&col| col < cols)?)
}

pub(super) fn off_board(cell: &str, [rows, cols]: [usize; 2]) -> String {
    format!("the cell {cell} is off the board, which is {rows} x {cols}")
}
