//! The `sum` and `forbid` statements.

use super::{Position, Verdict, Violation};
use crate::problem::model::{Occupant, Scope};

impl Position<'_> {
    pub(super) fn sums(&self) -> Verdict {
        for sum in &self.problem.sums {
            for total in &sum.totals {
                let applies = match &total.scope {
                    Scope::Cells | Scope::Line(_) | Scope::AroundCell(_) => true,
                    Scope::AroundEmptyCell(cell) => !self.occupied[*cell as usize],
                    Scope::AroundPiece(pieces) => pieces.iter().any(|&piece| self.holds(piece)),
                };
                let held = total.terms.iter().filter(|&&(piece, _)| self.holds(piece));
                let found: i128 = held.map(|&(_, value)| i128::from(value)).sum();
                if applies && !total.amount.contains(found) {
                    let of = if total.name.is_empty() { "" } else { " of " };
                    return Err(Violation(format!(
                        "`{}` is broken: the total{of}{} is {found}, but must be {}",
                        sum.text, total.name, total.amount
                    )));
                }
            }
        }
        Ok(())
    }

    /// This works out each expression as it is written, and does not look at its diagram.
    pub(super) fn patterns(&self) -> Verdict {
        let (problem, patterns) = (self.problem, &self.problem.patterns);
        let Some(names) = &patterns.names else { return Ok(()) };
        let pieces = self.occupants.iter().map(|&(cell, piece)| {
            (cell, Occupant { kind: piece.kind, size: problem.cells(piece).len() as u32 })
        });
        let pieces: Vec<_> = pieces.collect();
        for rule in &patterns.rules {
            let fault = match names.first_match(&rule.condition, &rule.cells, &pieces) {
                Ok(None) => continue,
                Ok(Some(cell)) => format!("it is true on {}", problem.board.cell_name(cell)),
                Err(error) => error.message().to_owned(),
            };
            return Err(Violation(format!("`{}` is broken: {fault}", rule.text)));
        }
        Ok(())
    }
}
