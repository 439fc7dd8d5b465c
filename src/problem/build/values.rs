//! The numbers of one case, and the checks that tie its grids and lists to the board.

use fixedbitset::FixedBitSet;

use super::cells::{cell_at, off_board};
use crate::problem::eval::{Evaluator, Values};
use crate::problem::limits::{MAX_PLACEMENTS, cell_count};
use crate::problem::outline::{Meaning, Outline};
use crate::problem::read::CellList;
use crate::stop::Pace;
use crate::syntax::ast::{BoardSize, Edges, Expr, Form, Statement, Term};
use crate::text::{ErrorKind, Result, quote};

/// Gives values to the `let` names among some statements, and a size to the board.
/// A name that has a value already keeps it.
pub(in crate::problem) fn define(
    outline: &Outline,
    statements: &[Statement],
    values: &mut Values,
    pace: &Pace,
) -> Result<()> {
    for statement in statements {
        pace.advance(1)?;
        let evaluator = Evaluator::new(outline, values, pace);
        match &statement.form {
            Form::Let(name, expr) => {
                if let Meaning::Number(slot) = outline.meaning(name)
                    && values.numbers[slot].is_none()
                {
                    values.numbers[slot] = Some(evaluator.integer(expr)?);
                }
            }
            Form::Board(written, edges) => {
                values.size = size(outline, written, values, evaluator)?;
                values.joined = [matches!(edges, Edges::Torus), !matches!(edges, Edges::Apart)];
            }
            _ => {}
        }
    }
    Ok(())
}

/// Nothing if it is that of a grid that has not been read.
fn size(
    outline: &Outline,
    written: &BoardSize,
    values: &Values,
    evaluator: Evaluator,
) -> Result<Option<[usize; 2]>> {
    if let BoardSize::Like(Expr { term: Term::Name(name), .. }) = written
        && let Meaning::Grid(slot) = outline.meaning(name)
    {
        return Ok(values.grids[slot].as_ref().map(|it| [it.rows, it.cols]));
    }
    let (rows, cols) = match written {
        BoardSize::Picture(_) => return Ok(outline.picture.as_ref().map(|it| [it.rows, it.cols])),
        BoardSize::Like(side) => (side, side),
        BoardSize::Rectangle([rows, cols]) => (rows, cols),
    };
    let span = rows.span.to(cols.span);
    let rows = evaluator.at_least(0, rows, "number of rows")?;
    let cols = evaluator.at_least(0, cols, "number of columns")?;
    if cell_count(rows, cols).is_none() {
        let message =
            format!("a board of {rows} x {cols} is past the limit of {MAX_PLACEMENTS} cells");
        return Err(outline.source.error(ErrorKind::TooLarge, span, message));
    }
    Ok(Some([rows as usize, cols as usize]))
}

/// Every grid that an expression names must be the board's size.
pub(super) fn check_grids(outline: &Outline, values: &Values, size: [usize; 2]) -> Result<()> {
    for &(slot, span) in &outline.grid_uses {
        if let Some(grid) = values.grids[slot].as_ref().filter(|it| [it.rows, it.cols] != size) {
            let (name, [rows, cols]) = (quote(outline.source.slice(span)), size);
            let message = format!(
                "the grid {name} is {} x {}, but the board is {rows} x {cols}",
                grid.rows, grid.cols
            );
            let note = format!("the grid starts at {}", grid.source.file_and_line(grid.start));
            return Err(outline.error(span, message).with_note(note));
        }
    }
    Ok(())
}

pub(super) fn marks(list: &CellList, size: [usize; 2], pace: &Pace) -> Result<FixedBitSet> {
    let mut marks = FixedBitSet::with_capacity(size[0] * size[1]);
    for &(pair, span) in &list.cells {
        pace.advance(1)?;
        let Some(cell) = cell_at(pair, list.origin, size) else {
            let name = format!("({}, {})", pair[0], pair[1]);
            let error = list.source.error(ErrorKind::Data, span, off_board(&name, size));
            return Err(match list.origin {
                1 if pair.contains(&0) => {
                    error.with_hint("if the data counts from 0, write `cells from 0` in `input`")
                }
                origin => error.with_note(format!("rows and columns count from {origin}")),
            });
        };
        marks.insert(cell);
    }
    Ok(marks)
}
