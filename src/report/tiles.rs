//! Where one piece with a shape ends and the next begins.

use super::palette::{self, Paint};
use crate::answer::{Layout, Position};

/// Starts the number of a piece that is in several parts. No symbol holds it.
pub(super) const TAG: char = '\'';

/// By whether lines leave it upwards (1), downwards (2), to the left (4) and to the right (8).
pub(super) const CORNERS: [char; 16] =
    [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];

pub(super) fn ascii(corner: char) -> char {
    match corner {
        ' ' => ' ',
        '│' => '|',
        '─' => '-',
        _ => '+',
    }
}

/// The pieces of a position that have shapes.
pub(super) struct Tiling {
    rows: usize,
    cols: usize,
    /// The piece on each cell, if it has a shape.
    tiles: Vec<Option<usize>>,
    /// For each piece: a number, if lines round it would not show that its parts are one.
    tags: Vec<Option<usize>>,
    /// For each piece: a number that no earlier neighbour has.
    tones: Vec<u32>,
}

/// The cells that share a side with this one, not across the board's edges.
pub(super) fn neighbours(cell: usize, cols: usize, cells: usize) -> impl Iterator<Item = usize> {
    let left = (!cell.is_multiple_of(cols)).then(|| cell - 1);
    let right = (!(cell + 1).is_multiple_of(cols)).then_some(cell + 1);
    let down = (cell + cols < cells).then_some(cell + cols);
    [cell.checked_sub(cols), left, right, down].into_iter().flatten()
}

/// Dominoes are painted by their direction and the shade of their first square, as is usual. Like
/// ones then show where a tiling is regular.
fn domino_tone(first: u32, second: u32, cols: u32) -> u32 {
    2 * u32::from(second - first == cols) + (first / cols + first % cols) % 2
}

impl Tiling {
    /// Lines between the regions, as between a sudoku's boxes.
    pub fn of_regions(layout: &Layout) -> Self {
        let tiles: Vec<_> =
            layout.regions.iter().map(|region| region.map(|it| it as usize)).collect();
        Self {
            rows: layout.rows as usize,
            cols: layout.cols as usize,
            tiles,
            tags: Vec::new(),
            tones: Vec::new(),
        }
    }

    /// Whether any line runs across the top of this row.
    pub fn has_line_above(&self, row: usize) -> bool {
        (0..self.cols).any(|col| self.has_top(row, col))
    }
    pub fn of(position: &Position) -> Self {
        let (rows, cols) = (position.layout.rows as usize, position.layout.cols as usize);
        let mut tiles = position.holders();
        for tile in &mut tiles {
            tile.take_if(|piece| position.shape(*piece).is_empty());
        }
        let mut tiling = Self { rows, cols, tiles, tags: Vec::new(), tones: Vec::new() };
        let are_dominoes = position.shapes.iter().all(|cells| matches!(cells.len(), 0 | 2));
        let (mut seen, mut split) = (vec![false; rows * cols], 0);
        for cells in &position.shapes {
            let is_split = cells
                .first()
                .is_some_and(|&first| tiling.part_size(first as usize, &mut seen) < cells.len());
            split += usize::from(is_split);
            tiling.tags.push(is_split.then_some(split));
            let tone = match cells[..] {
                [first, second] if are_dominoes => domino_tone(first, second, cols as u32),
                _ => tiling.free_tone(cells),
            };
            tiling.tones.push(tone);
        }
        tiling
    }

    fn part_size(&self, first: usize, seen: &mut [bool]) -> usize {
        let (mut waiting, mut size) = (vec![first], 0);
        while let Some(cell) = waiting.pop() {
            if self.tiles[cell] == self.tiles[first] && !std::mem::replace(&mut seen[cell], true) {
                size += 1;
                waiting.extend(neighbours(cell, self.cols, seen.len()));
            }
        }
        size
    }

    /// The next in turn that no neighbour has so far, so that a few pieces all differ.
    fn free_tone(&self, cells: &[u32]) -> u32 {
        let around =
            cells.iter().flat_map(|&c| neighbours(c as usize, self.cols, self.tiles.len()));
        let taken = around.filter_map(|cell| self.tones.get(self.tiles[cell]?));
        let taken: Vec<_> = taken.map(|&tone| palette::region(tone)).collect();
        let next = self.tones.len() as u32;
        let mut tones = next..next + palette::REGION_COUNT;
        tones.find(|&tone| !taken.contains(&palette::region(tone))).unwrap_or(next)
    }

    /// What follows the symbol on a cell.
    pub fn tag(&self, cell: usize) -> String {
        let tag = self.tiles[cell].and_then(|piece| *self.tags.get(piece)?);
        tag.map_or(String::new(), |number| format!("{TAG}{number}"))
    }

    pub fn paint(&self, cell: usize) -> Option<Paint> {
        Some(palette::region(*self.tones.get(self.tiles[cell]?)?))
    }

    /// Whether a line runs on the left of this cell. The column may be one past the last.
    fn has_side(&self, row: usize, col: usize) -> bool {
        let cell = row * self.cols + col;
        row < self.rows
            && (col == 0 || col == self.cols || self.tiles[cell - 1] != self.tiles[cell])
    }

    /// Whether a line runs above this cell. The row may be one past the last.
    fn has_top(&self, row: usize, col: usize) -> bool {
        let cell = row * self.cols + col;
        col < self.cols
            && (row == 0 || row == self.rows || self.tiles[cell - self.cols] != self.tiles[cell])
    }

    pub fn side_before(&self, row: usize, col: usize, is_ascii: bool) -> char {
        let side = if self.has_side(row, col) { '│' } else { ' ' };
        if is_ascii { ascii(side) } else { side }
    }

    /// A whole line of text, with cells of this width between the corners.
    pub fn line_above(&self, row: usize, width: usize, is_ascii: bool, out: &mut String) {
        let drawn = |line| if is_ascii { ascii(line) } else { line };
        for col in 0..=self.cols {
            let up = row > 0 && self.has_side(row - 1, col);
            let left = col > 0 && self.has_top(row, col - 1);
            let (down, right) = (self.has_side(row, col), self.has_top(row, col));
            let arms = [right, left, down, up].into_iter();
            out.push(drawn(CORNERS[arms.fold(0, |index, arm| 2 * index + usize::from(arm))]));
            if col < self.cols {
                out.extend(std::iter::repeat_n(drawn(if right { '─' } else { ' ' }), width));
            }
        }
        out.push('\n');
    }
}
