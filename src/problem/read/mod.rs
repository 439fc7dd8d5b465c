//! Reading grids and data files.

mod data;
mod grid;
mod words;

pub(super) use data::{CellList, Data};
pub(super) use grid::Grid;
