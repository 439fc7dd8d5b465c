//! The pictures of `board { … }` and `shape { … }`.

use itertools::Itertools;

use super::Resolver;
use crate::problem::eval::Value;
use crate::problem::limits::MAX_WARNINGS;
use crate::problem::model::Terrain;
use crate::problem::outline::Picture;
use crate::problem::read::Grid;
use crate::problem::shapes::{Drawing, drawing, sketch};
use crate::text::{ErrorKind, Result, Source, Span, Warning, quote};

impl Resolver<'_> {
    /// The cells of the `shape` at `whole`.
    pub(super) fn drawing(&mut self, source: &Source, block: Span, whole: Span) -> Result<Drawing> {
        const RULE: &str = "`.` is no cell, a space is skipped, and anything else is a cell";
        let grid = Grid::from_block(source, block)?;
        let all = 0..grid.rows * grid.cols;
        let cells = all.clone().filter(|&cell| grid.value(cell) != Value::Label("."));
        let cells = drawing(cells.map(|it| [it / grid.cols, it % grid.cols].map(|it| it as i64)));
        if cells.is_empty() {
            let error = source.error(ErrorKind::Meaning, whole, "this shape has no cells");
            return Err(error.with_hint(RULE));
        }
        // Gaps that are drawn with spaces or zeros leave a full rectangle.
        let rows = source.slice(block).lines().skip(1).filter(|row| !row.trim().is_empty());
        let is_aligned = rows.map(|row| row.len() - row.trim_start().len()).all_equal();
        let is_uniform = all.clone().map(|cell| grid.value(cell)).all_equal();
        let warnings = &mut self.outline.warnings;
        if cells.len() == all.len() && !(is_aligned && is_uniform) && warnings.len() < MAX_WARNINGS
        {
            let warning =
                Warning::new(format!("this is the shape {}, with no gaps", sketch(&cells)));
            warnings.push(warning.at(source, whole).with_note(RULE));
        }
        Ok(cells)
    }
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
