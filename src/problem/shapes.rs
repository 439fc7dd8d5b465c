//! Shapes in the plane, and their turns and flips.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::model::Shape;
use crate::syntax::ast::Freedom;

/// Sorted cells, as a row and a column that count from 0 at their own top and left.
pub(super) type Drawing = Vec<[u32; 2]>;

/// A `shape`, `box` or `shapes` with its values. Only a piece in play has its cells listed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Figure {
    Drawn(Arc<Drawing>, Freedom),
    Box([u64; 2], Freedom),
    Polyominoes(usize),
}

/// The images of an offset: itself, three turns clockwise, and then the four flips. Those are left
/// to right, top to bottom, in the main diagonal and in the other.
pub(super) fn images([down, right]: [i64; 2]) -> [[i64; 2]; 8] {
    let (up, left) = (-down, -right);
    [
        [down, right],
        [right, up],
        [up, left],
        [left, down],
        [down, left],
        [up, right],
        [right, down],
        [left, up],
    ]
}

impl Figure {
    /// At most how many cells it has in all its orientations. Polyominoes are few enough anyway.
    pub fn cell_count(&self) -> u64 {
        match self {
            Self::Drawn(cells, _) => 8 * cells.len() as u64,
            Self::Box([rows, cols], _) if rows == cols => rows.saturating_mul(*cols),
            Self::Box([rows, cols], _) => rows.saturating_mul(*cols).saturating_mul(2),
            Self::Polyominoes(_) => 0,
        }
    }
}

/// The shapes of some figures, from the smallest.
pub(super) fn shapes(figures: &[Figure]) -> Vec<Shape> {
    let mut classes = BTreeMap::<(usize, Drawing), BTreeSet<Drawing>>::new();
    let mut add = |class: Drawing, orientations: Vec<Drawing>| {
        classes.entry((class.len(), class)).or_default().extend(orientations);
    };
    for figure in figures {
        match figure {
            Figure::Drawn(cells, freedom) => add(canonical(cells), orientations(cells, *freedom)),
            &Figure::Box([rows, cols], freedom) => {
                let turns = freedom != Freedom::Fixed && rows != cols;
                let turned = turns.then(|| rectangle(cols, rows));
                let orientations = turned.into_iter().chain([rectangle(rows, cols)]).collect();
                add(rectangle(rows.min(cols), rows.max(cols)), orientations);
            }
            Figure::Polyominoes(size) => {
                for cells in polyominoes(*size) {
                    let orientations = orientations(&cells, Freedom::TurnsAndFlips);
                    add(cells, orientations);
                }
            }
        }
    }
    classes.into_values().map(|all| Shape { orientations: all.into_iter().collect() }).collect()
}

/// The least of a drawing's turns and flips, which stands for them all.
pub(super) fn canonical(cells: &[[u32; 2]]) -> Drawing {
    (0..8).map(|motion| image(cells, motion)).min().unwrap_or_default()
}

/// Moves cells up and left as far as they go, and sorts them.
pub(super) fn drawing(cells: impl Iterator<Item = [i64; 2]> + Clone) -> Drawing {
    let [top, left] = [0, 1].map(|axis| cells.clone().map(|it| it[axis]).min().unwrap_or(0));
    let moved = cells.map(|[row, col]| [(row - top) as u32, (col - left) as u32]);
    let mut cells: Drawing = moved.collect();
    cells.sort_unstable();
    cells
}

/// The rows and columns that a drawing spans.
pub(crate) fn extent(cells: &[[u32; 2]]) -> [u32; 2] {
    [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0))
}

/// `xx./.xx`, or `of 40 cells` where that would be long.
pub(super) fn sketch(cells: &[[u32; 2]]) -> String {
    const LARGEST: u64 = 36;
    let [rows, cols] = extent(cells);
    if u64::from(rows) * u64::from(cols) > LARGEST {
        return format!("of {} cells", cells.len());
    }
    let mark = |row, col| if cells.contains(&[row, col]) { 'x' } else { '.' };
    let row = |row| (0..cols).map(|col| mark(row, col)).collect::<String>();
    (0..rows).map(row).collect::<Vec<_>>().join("/")
}

fn image(cells: &[[u32; 2]], motion: usize) -> Drawing {
    drawing(cells.iter().map(|cell| images(cell.map(i64::from))[motion]))
}

fn orientations(cells: &[[u32; 2]], freedom: Freedom) -> Vec<Drawing> {
    let motions = match freedom {
        Freedom::Fixed => 1,
        Freedom::Turns => 4,
        Freedom::TurnsAndFlips => 8,
    };
    (0..motions).map(|motion| image(cells, motion)).collect()
}

fn rectangle(rows: u64, cols: u64) -> Drawing {
    (0..rows as u32).flat_map(|row| (0..cols as u32).map(move |col| [row, col])).collect()
}

/// The canonical drawing of each. They grow from the smaller ones, a cell at a time.
fn polyominoes(size: usize) -> BTreeSet<Drawing> {
    (1..size).fold(BTreeSet::from([vec![[0, 0]]]), |smaller, _| {
        let mut grown = BTreeSet::new();
        for cells in smaller {
            let cells: Vec<_> = cells.iter().map(|cell| cell.map(i64::from)).collect();
            let sides = |&[r, c]: &[i64; 2]| [[r - 1, c], [r + 1, c], [r, c - 1], [r, c + 1]];
            let border: BTreeSet<_> = cells.iter().flat_map(sides).collect();
            for extra in border.into_iter().filter(|it| !cells.contains(it)) {
                grown.insert(canonical(&drawing(cells.iter().copied().chain([extra]))));
            }
        }
        grown
    })
}

#[cfg(test)]
mod tests {
    use super::{Figure, Freedom, canonical, shapes};

    /// OEIS A000105 and A001168.
    #[test]
    fn polyominoes_are_as_many_as_is_known() {
        let count = |size| {
            let free = shapes(&[Figure::Polyominoes(size)]);
            (free.len(), free.iter().map(|shape| shape.orientations.len()).sum::<usize>())
        };
        assert_eq!([1, 2, 3, 5, 8].map(count), [(1, 1), (1, 2), (2, 6), (12, 63), (369, 2725)]);
    }

    #[test]
    fn a_box_is_the_same_shape_as_its_picture() {
        let upright = vec![[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]];
        let drawn = Figure::Drawn(upright.clone().into(), Freedom::Fixed);
        let both = shapes(&[drawn, Figure::Box([2, 3], Freedom::Fixed)]);
        assert_eq!(both.len(), 1);
        assert_eq!(both[0].orientations, [canonical(&upright), upright]);
    }
}
