//! Reading grids and data files.

mod columns;
mod data;
mod drawing;
mod grid;
mod labels;
mod likeness;
mod numerals;
mod pasted;
mod rows;
mod trimmings;
mod words;

pub(super) use data::{CellList, Data};
pub(super) use drawing::drawn_cells;
pub(super) use grid::Grid;
pub(super) use labels::Comparisons;
