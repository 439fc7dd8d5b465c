//! `forbid`.

use std::sync::Arc;

use super::Builder;
use crate::problem::eval::Subject;
use crate::problem::forbid::Condition;
use crate::problem::model::{Diagram, KindId, Occupant, Pattern};
use crate::syntax::ast::{Cells, Expr, Statement};
use crate::text::Result;

/// What a window costs beside its cells and its transitions, as so many placements of a rule.
const WINDOW_SIZE: usize = 4;
/// Likewise for a step in making a diagram.
const STEP_SIZE: usize = 8;

impl<'a> Builder<'a> {
    pub(super) fn add_pattern(
        &mut self,
        expr: &'a Arc<Expr>,
        selection: &'a Cells,
        statement: &Statement,
    ) -> Result<()> {
        if self.problem.patterns.rules.is_empty() {
            self.problem.patterns.occupants = self.occupants()?;
        }
        let mut cells = self.select(selection, Subject::default())?;
        if matches!(selection, Cells::All) {
            cells.retain(|&cell| self.is_open(cell));
        }
        let mut windows = Vec::new();
        for &cell in &cells {
            let case = (self.outline, &self.problem, &self.identities[..]);
            let window = self.diagrams.window(case, &self.evaluator, expr, cell)?;
            let making = STEP_SIZE * std::mem::take(&mut self.diagrams.steps);
            let size = WINDOW_SIZE + window.reads.len() + window.diagram.size();
            self.spend(making + size, statement.span)?;
            if window.diagram.start != Diagram::ALLOWED {
                windows.push(window);
            }
        }
        let condition = Condition { expr: Arc::clone(expr), locals: self.evaluator.locals };
        let text = self.text(statement)?;
        self.problem.patterns.rules.push(Pattern { text, cells, windows, condition });
        Ok(())
    }

    /// What can stand on each cell.
    fn occupants(&self) -> Result<Vec<Vec<Occupant>>> {
        let mut by_cell = vec![Vec::new(); self.cell_count()];
        for kind in 0..self.problem.kinds.len() as KindId {
            for placement in self.problem.placements_of(kind) {
                let cells = self.problem.cells(placement);
                let occupant = Occupant { kind, size: cells.len() as u32 };
                self.pace.advance(cells.len())?;
                for cell in cells {
                    let here: &mut Vec<_> = &mut by_cell[cell as usize];
                    if let Err(index) = here.binary_search(&occupant) {
                        here.insert(index, occupant);
                    }
                }
            }
        }
        Ok(by_cell)
    }
}
