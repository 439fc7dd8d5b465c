//! What the setter prints: numbers, cages, signs and weights.

use super::canvas::{CELL, Canvas, INK, Pen, WHITE};
use crate::answer::{Cage, OPEN, Position, Run, Values, WALL};
use crate::engine::Forced;
use crate::problem::CellId;

impl Canvas<'_> {
    pub(super) fn clues(&mut self, position: &Position, overview: Option<&Values>) {
        let (layout, markings, holders) = (self.layout, &self.layout.markings, position.holders());
        let ink_on =
            |cell: CellId| if layout.terrain_at(cell as usize) == WALL { WHITE } else { INK };
        let is_covered = |cell: usize| match overview {
            Some(Values::Heat(..)) => layout.terrain_at(cell) == OPEN,
            Some(Values::Forced(cells)) if cells[cell] == Forced::Open => true,
            _ => holders[cell].is_some() && !markings.is_area,
        };
        for (cell, clue) in (0..).zip(&layout.clues) {
            // Under a piece, a clue moves to the corner.
            match (clue, is_covered(cell as usize)) {
                (None, _) => {}
                (Some(clue), false) => {
                    self.text(clue, self.middle(cell), Pen::new(22, ink_on(cell)).bold(true))
                }
                (Some(clue), true) => self.text(
                    clue,
                    self.at(cell, CELL as i32 - 8, 8),
                    Pen { room: 14, ..Pen::new(10, INK) },
                ),
            }
        }
        for (cell, label) in
            markings.labels.iter().filter(|it| layout.clue(it.0 as usize).is_none())
        {
            self.text(label, self.middle(*cell), Pen::new(20, ink_on(*cell)));
        }
        for (cell, weight) in (0..).zip(&layout.weights) {
            weight.iter().for_each(|weight| self.corner_number(cell, 0, *weight));
        }
        markings.cages.iter().for_each(|cage| self.cage(cage));
        markings.runs.iter().for_each(|run| self.run(run, ink_on(run.cell)));
        markings.signs.iter().for_each(|&[less, greater]| self.sign(less, greater));
    }

    fn corner_number(&mut self, cell: CellId, inset: i32, number: i64) {
        let ((x, y), text) = (self.at(cell, 3 + inset, 11 + inset), number.to_string());
        let size = (54 / text.len()).min(10);
        self.line(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="start">{text}</text>"#
        ));
    }

    fn cage(&mut self, cage: &Cage) {
        self.stroke(&self.outline(&cage.cells, 4), INK, 0.8, r#" stroke-dasharray="3 2""#);
        cage.cells.first().into_iter().for_each(|&first| self.corner_number(first, 3, cage.total));
    }

    /// A diagonal divides the cell: a total across stands above it, and a total down below it.
    fn run(&mut self, run: &Run, ink: &'static str) {
        let (x, y) = self.at(run.cell, 0, 0);
        self.stroke(&format!("M{x} {y}l{CELL} {CELL}"), ink, 1.0, "");
        let place = if run.is_down { (x + 12, y + 29) } else { (x + 28, y + 11) };
        self.text(&run.total.to_string(), place, Pen { room: 20, ..Pen::new(13, ink) });
    }

    /// It stands on the line between the two cells, and points at the smaller digit.
    fn sign(&mut self, less: CellId, greater: CellId) {
        let ((x, y), (to_x, to_y)) = (self.middle(less), self.middle(greater));
        let (right, down) = ((to_x - x).signum(), (to_y - y).signum());
        let (x, y) = ((x + to_x) / 2, (y + to_y) / 2);
        let arm = |side: i32| {
            format!("{} {}", x + 4 * right + 5 * side * down, y + 4 * down + 5 * side * right)
        };
        let path = format!("M{}L{} {}L{}", arm(1), x - 4 * right, y - 4 * down, arm(-1));
        self.line(format_args!(r#"<circle cx="{x}" cy="{y}" r="8" fill="{WHITE}"/>"#));
        self.stroke(&path, INK, 2.0, "");
    }

    /// Where two solutions differ.
    pub(super) fn mark(&mut self, cell: CellId) {
        self.stroke(&self.outline(&[cell], 2), "#e00000", 3.0, r#" stroke-dasharray="6 3""#);
    }
}
