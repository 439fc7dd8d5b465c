//! The pictures of `board { … }` and `shape { … }`.

use crate::problem::eval::Value;
use crate::problem::model::Terrain;
use crate::problem::outline::Picture;
use crate::problem::read::{Grid, drawn_cells};
use crate::problem::shapes::{Drawing, drawing};
use crate::text::{ErrorKind, Result, Source, Span, quote};

/// The cells of the `shape` at `whole`.
pub(super) fn shape(source: &Source, block: Span, whole: Span) -> Result<Drawing> {
    let cells = drawn_cells(source, block)?;
    if cells.is_empty() {
        let error = source.error(ErrorKind::Meaning, whole, "this shape has no cells");
        return Err(error.with_hint("draw `x` for a cell and `.` for a gap"));
    }
    Ok(drawing(cells.into_iter()))
}

pub(super) fn picture(source: &Source, block: Span) -> Result<Picture> {
    let is_stray = |character: char| !".x×#,; \t\n\"'".contains(character);
    let unknown = |cell: &str| {
        let message = format!("{} is not a cell of a board picture", quote(cell));
        let error = source.error(ErrorKind::Syntax, source.span_of(cell), message);
        error.with_hint("`.` is an open cell, `x` a blocked one and `#` a wall")
    };
    if let Some(stray) = source.slice(block).matches(is_stray).next() {
        return Err(unknown(stray));
    }
    let grid = Grid::from_block(source, block)?;
    let terrain = (0..grid.rows * grid.cols).map(|cell| match grid.value(cell) {
        Value::Label(".") => Ok(Terrain::Open),
        Value::Label("x" | "×") => Ok(Terrain::Blocked),
        Value::Label("#") => Ok(Terrain::Wall),
        Value::Label(other) => Err(unknown(other)),
        Value::Integer(_) => unreachable!("a digit is a stray character"),
    });
    Ok(Picture { rows: grid.rows, cols: grid.cols, terrain: terrain.collect::<Result<_>>()? })
}
